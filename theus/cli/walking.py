"""What `show`, `callers`, `callees`, `path`, `usages` and `why` share: options and output."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from theus.cli import options, streams
from theus.cli.opening import asked
from theus.model.history import Origins
from theus.model.walks import Calls, Chain, Profile, Usages
from theus.render.base import Format
from theus.render.formats import FORMATS

if TYPE_CHECKING:
    from theus.api import Project

_Answer = TypeVar("_Answer", Calls, Chain, Origins, Profile, Usages)
_Command = Callable[..., Any]


def walk_options(*, depth: int | None, meaning: str) -> Callable[[_Command], _Command]:
    shared = (
        options.root,
        options.number("--depth", default=depth, least=1, meaning=meaning),
        click.option("--guesses", is_flag=True, help="Also follow calls matched by name alone."),
        options.budget(2000),
        options.private,
        options.refresh,
        options.output_format(for_llm=True),
    )

    def decorate(command: _Command) -> _Command:
        for option in reversed(shared):
            command = option(command)
        return command

    return decorate


def tell_answer(
    ask: Callable[["Project"], _Answer],
    as_data: Callable[[_Answer], dict[str, Any]],
    render: Callable[[_Answer, Format, int], str],
    *,
    root: str | None,
    refresh: bool,
    budget: int,
    format_name: str,
) -> None:
    from theus.graph.naming import AmbiguousNameError, UnknownNameError

    try:
        with asked(root, refresh=refresh) as project:
            answer = ask(project)
    except AmbiguousNameError as error:
        if format_name == "json":
            streams.write_json({"results": [], "candidates": error.candidates, "notices": []})
        raise
    except UnknownNameError as error:
        if format_name == "json":
            data = {"results": [], "suggestions": error.suggestions, "notices": [str(error)]}
            streams.write_json(data)
        streams.tell_all([str(error)])
        raise click.exceptions.Exit(1) from None
    streams.tell_all(answer.notices)
    if format_name == "json":
        streams.write_json(as_data(answer))
    else:
        streams.write(render(answer, FORMATS[format_name], budget))
    if not _has_found(answer):
        raise click.exceptions.Exit(1)


def _has_found(answer: Calls | Chain | Origins | Profile | Usages) -> bool:
    if isinstance(answer, Usages):
        return bool(answer.lines)
    if isinstance(answer, Origins):
        return bool(answer.commits)
    return isinstance(answer, Profile) or bool(answer.results)
