"""`theus callers`."""

from typing import Any

import click

from theus.cli import values
from theus.cli.walking import tell_answer, walk_options
from theus.navigation.render import calls_data, render_calls


@click.command("callers")
@click.argument("name", shell_complete=values.names)
@walk_options(depth=1, meaning="How many calls to follow.")
def command(name: str, depth: int, guesses: bool, private: bool, **shared: Any) -> None:
    """List what calls a function or class, with each call's line.

    NAME is an id, a path, path:line, or a bare or qualified name. Calls through a base method or
    an interface count, and so do calls to a constructor's class. Exits 1 if there are none.

    \b
    Examples:
      theus callers Cart.total
      theus callers shop/cart.py:12 --depth 3 --guesses
    """
    tell_answer(
        lambda project: project.callers(name, depth=depth, guesses=guesses, private=private),
        calls_data,
        render_calls,
        **shared,
    )
