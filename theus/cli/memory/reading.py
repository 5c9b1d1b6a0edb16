"""`theus memory list`, `show` and `check`."""

from typing import Any

import click

from theus.cli import options, streams, values
from theus.cli.memory.listing import in_full, write_list
from theus.cli.opening import opened
from theus.notes.render import memories_data
from theus.notes.results import Memories
from theus.text.terminal import counted


@click.command("list")
@options.root
@options.scope_filter
@options.private
@options.refresh
@options.output_format()
def list_notes(root: str | None, refresh: bool, format_name: str, **which: Any) -> None:
    """List every note, one a line.

    \b
    Example:
      theus memory list --scope team
    """
    with opened(root, refresh=refresh) as project:
        memories = project.notes(**which)
    write_list(memories, format_name)
    if not memories.results:
        streams.tell("No notes. Add one with 'theus remember'.")


@click.command("show")
@click.argument("note_id", metavar="ID", shell_complete=values.note_ids)
@options.root
@options.refresh
@options.output_format()
def show(note_id: str, root: str | None, refresh: bool, format_name: str) -> None:
    """Print a note with its subjects and provenance.

    \b
    Example:
      theus memory show 3f9a1c07be42
    """
    with opened(root, refresh=refresh) as project:
        memory = project.note(note_id)
    streams.write_result(format_name, memories_data(Memories([memory], [])), in_full(memory))


@click.command("check")
@options.root
@options.scope_filter
@options.private
@options.refresh
@options.output_format()
def check(root: str | None, refresh: bool, format_name: str, **which: Any) -> None:
    """Exit 1 if a note's code has changed or is gone.

    Lists those notes. One that was followed to a new name or place passes.

    \b
    Example:
      theus memory check --scope team
    """
    with opened(root, refresh=refresh) as project:
        stale = project.stale_notes(**which)
    write_list(stale, format_name, subjects=True)
    if not stale.results:
        streams.tell("No note is stale.")
        return
    streams.tell(
        f"{counted(len(stale.results), 'stale note')}. If one still holds: theus memory confirm ID"
        "\nIf not: theus remember TEXT --replaces ID, or theus forget ID"
    )
    raise click.exceptions.Exit(1)
