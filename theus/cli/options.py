"""The options that commands share, so that each is spelled and explained once."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from theus.cli import values
from theus.model.graph import TYPES_AND_KINDS

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
_MOST = 1_000_000_000

root = click.option(
    "--root",
    metavar="DIR",
    shell_complete=values.folders,
    help="The project's folder. By default, the nearest one upward that holds .git.",
)

refresh = click.option(
    "--no-refresh",
    "refresh",
    flag_value=False,
    default=True,
    help="Answer from the index as it is, without looking for changes.",
)

paths = click.option(
    "--path",
    "paths",
    metavar="GLOB",
    shell_complete=values.paths,
    multiple=True,
    help="Only these paths. Repeatable.",
)

types = click.option(
    "--type",
    "types",
    type=click.Choice(TYPES_AND_KINDS, case_sensitive=False),
    metavar="TYPE",
    multiple=True,
    help="Only nodes of this type or kind, such as file, symbol, class or env. Repeatable.",
)

private = click.option(
    "--no-private",
    "private",
    flag_value=False,
    default=True,
    help="Leave out private notes, so that the output is safe to share.",
)

SCOPES = ("project", "team", "global")


def scope(
    meaning: str, *, default: str | None = None, choices: Sequence[str] = SCOPES
) -> _Decorator:
    return click.option(
        "--scope", type=click.Choice(choices), default=default, show_default=True, help=meaning
    )


scope_filter = scope("Only the notes of this scope.", choices=(*SCOPES, "vault"))


def hand_down(context: click.Context, default: click.Command) -> None:
    """Give a group's options to its subcommand, or to `default` if it was given none."""
    if context.invoked_subcommand is None:
        context.forward(default)
    else:
        context.default_map = {context.invoked_subcommand: context.params}


def about(meaning: str) -> _Decorator:
    return click.option(
        "--about",
        metavar="NAME",
        shell_complete=values.names,
        multiple=True,
        help=f"{meaning} Repeatable.",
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
    def check(_: click.Context, __: click.Parameter, value: int | None) -> int | None:
        if value is not None and not least <= value <= _MOST:
            raise click.BadParameter(f"{value} is not from {least} to {_MOST}.")
        return value

    return click.option(
        name,
        type=int,
        callback=check,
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


force = click.option(
    "--force", is_flag=True, help="Let --output replace a file that git tracks or Theus indexes."
)
