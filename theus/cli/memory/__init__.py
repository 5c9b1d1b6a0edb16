"""`theus memory`: one file for each family of subcommands."""

import click

from theus.cli import options
from theus.cli.memory import editing, reading, transfer, upkeep


@click.group("memory", invoke_without_command=True)
@options.root
@options.output_format()
@click.pass_context
def command(context: click.Context, root: str | None, format_name: str) -> None:
    """Edit, inspect and look after notes.

    Alone, it lets you pick a memory file and opens it in your editor.

    \b
    Example:
      theus memory list --scope team
    """
    options.hand_down(context, editing.edit)


for _subcommand in (
    *(editing.edit, reading.list_notes, reading.show, reading.check),
    *(upkeep.confirm, upkeep.prune, upkeep.restore, transfer.import_notes, transfer.export_notes),
):
    command.add_command(_subcommand)
