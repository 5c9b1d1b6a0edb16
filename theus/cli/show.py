"""`theus show`."""

from typing import Any

import click

from theus.cli import values
from theus.cli.walking import tell_answer, walk_options
from theus.navigation.render import profile_data, render_profile


@click.command("show")
@click.argument("name", shell_complete=values.names)
@walk_options(depth=1, meaning="How many calls to follow.")
def command(name: str, depth: int, guesses: bool, private: bool, **shared: Any) -> None:
    """Print one card: source, callers, callees, tests and notes.

    NAME is an id, a path, path:line, or a bare or qualified name. A route goes by its path or by
    a URL that it serves. A class has its members, bases and subclasses too, a file its outline and
    importers, and a folder its files. path:A-B prints those lines under their signatures. Exits 1
    if nothing has the name.

    \b
    Examples:
      theus show Cart.total
      theus show "GET /carts/{id}"
      theus show shop/cart.py:14-30
      theus show shop/cart.py --format markdown
    """
    tell_answer(
        lambda project: project.show(name, depth=depth, guesses=guesses, private=private),
        profile_data,
        render_profile,
        **shared,
    )
