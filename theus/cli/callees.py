"""`theus callees`."""

from typing import Any

import click

from theus.cli import values
from theus.cli.walking import tell_answer, walk_options
from theus.navigation.render import calls_data, render_calls


@click.command("callees")
@click.argument("name", shell_complete=values.names)
@walk_options(depth=1, meaning="How many calls to follow.")
def command(name: str, depth: int, guesses: bool, private: bool, **shared: Any) -> None:
    """List what a function or class calls, with each call's line.

    NAME is an id, a path, path:line, or a bare or qualified name. Overrides of a called method and
    constructors of a called class are listed too. Exits 1 if there are none.

    \b
    Examples:
      theus callees Cart.total
      theus callees checkout --depth 2 --format json
    """
    tell_answer(
        lambda project: project.callees(name, depth=depth, guesses=guesses, private=private),
        calls_data,
        render_calls,
        **shared,
    )
