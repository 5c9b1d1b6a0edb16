"""The options that commands share, so that each is spelled and explained once."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
_MOST = 1_000_000_000

root = click.option(
    "--root",
    metavar="DIR",
    help="The project's folder. By default, the nearest one upward that holds .git.",
)

refresh = click.option(
    "--no-refresh",
    "refresh",
    flag_value=False,
    default=True,
    help="Answer from the index as it is, without looking for changes.",
)


def output_format(*, for_llm: bool = False) -> _Decorator:
    names = ["text", "json", "markdown", "xml"] if for_llm else ["text", "json"]
    return click.option(
        "--format",
        "format_name",
        type=click.Choice(names),
        default="text",
        show_default=True,
        help="How to print the result.",
    )


def number(name: str, *, default: int | None, least: int, meaning: str) -> _Decorator:
    return click.option(
        name,
        type=_WholeNumber(least),
        metavar="N",
        default=default,
        show_default=True,
        help=meaning,
    )


def budget(default: int) -> _Decorator:
    meaning = "The most tokens to print. JSON is never cut."
    return number("--budget", default=default, least=1, meaning=meaning)


def depth(default: int) -> _Decorator:
    return number("--depth", default=default, least=0, meaning="How many edges to follow.")


class _WholeNumber(click.ParamType):
    name = "whole number"

    def __init__(self, least: int) -> None:
        self._least = least

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        with suppress(ValueError):
            if self._least <= int(value) <= _MOST:
                return int(value)
        self.fail(f"{value!r} is not a whole number from {self._least} to {_MOST}.", param, ctx)
