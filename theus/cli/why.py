"""`theus why`."""

from typing import Any

import click

from theus.cli import options, values
from theus.cli.walking import tell_answer
from theus.history.render import origins_data, render_origins


@click.command("why")
@click.argument("name", shell_complete=values.names)
@options.root
@options.budget(2000)
@options.private
@options.refresh
@options.output_format(for_llm=True)
def command(name: str, private: bool, **shared: Any) -> None:
    """Tell how a symbol or file came to be.

    Prints the commits that shaped it, with their reasons and issue numbers, the files that usually
    change with it, and its notes. NAME is what show takes. Exits 1 if it has no history.

    \b
    Examples:
      theus why Cart.total
      theus why shop/cart.py --budget 4000
      theus why shop/cart.py:14-30
    """
    tell_answer(
        lambda project: project.why(name, private=private), origins_data, render_origins, **shared
    )
