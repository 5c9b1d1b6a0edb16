"""`theus usages`."""

from typing import Any

import click

from theus.cli import options, values
from theus.cli.walking import tell_answer
from theus.navigation.render_usages import render_usages, usages_data


@click.command("usages")
@click.argument("name", required=False, shell_complete=values.names)
@click.option("--literal", metavar="TEXT", help="Find this exact text, in place of a NAME.")
@options.root
@options.paths
@options.budget(4000)
@options.refresh
@options.output_format(for_llm=True)
def command(name: str | None, literal: str | None, paths: tuple[str, ...], **shared: Any) -> None:
    """List every line to look at before you rename or remove something.

    Prints its definitions, the references that were resolved, and every other line of any text
    file that has the name as a whole word. Lines that can only mean a namesake are counted and left
    out. Exits 1 if there is no line.

    \b
    Examples:
      theus usages Cart.total
      theus usages DATABASE_URL --path deploy
      theus usages --literal "Your cart is empty"
    """
    if (name is None) == (literal is None):
        raise click.UsageError("Give either a NAME or --literal TEXT.")
    text = literal if name is None else name
    tell_answer(
        lambda project: project.usages(text or "", literal=name is None, paths=paths),
        usages_data,
        render_usages,
        **shared,
    )
