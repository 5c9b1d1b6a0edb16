"""`theus path`."""

from typing import Any

import click

from theus.cli import values
from theus.cli.walking import tell_answer, walk_options
from theus.navigation.render import chain_data, render_chain


@click.command("path")
@click.argument("start", metavar="A", shell_complete=values.names)
@click.argument("goal", metavar="B", shell_complete=values.names)
@walk_options(depth=None, meaning="The most steps in a chain. By default, any number.")
def command(
    start: str, goal: str, depth: int | None, guesses: bool, private: bool, **shared: Any
) -> None:
    """Print the shortest chain from A to B, with its call sites.

    A and B are names, as for `show`. Calls are preferred to other edges. Exits 1 if no chain
    leads from A to B, and then prints the one from B to A if there is one.

    \b
    Example:
      theus path checkout Database.save
    """
    tell_answer(
        lambda project: project.path(start, goal, depth=depth, guesses=guesses, private=private),
        chain_data,
        render_chain,
        **shared,
    )
