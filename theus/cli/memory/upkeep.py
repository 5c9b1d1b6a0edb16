"""`theus memory confirm`, `prune` and `restore`."""

import click

from theus.cli import options, prompts, streams, values
from theus.cli.memory.listing import write_list
from theus.cli.opening import opened
from theus.memory.anchors import MOVED
from theus.notes.render import memories_data
from theus.text.terminal import counted


@click.command("confirm")
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=values.note_ids)
@options.root
@options.about("Tie the note to this, in place of its present subjects.")
@click.option("--moved", is_flag=True, help="Confirm every note whose code has only moved.")
@options.output_format()
def confirm(
    ids: tuple[str, ...], root: str | None, about: tuple[str, ...], moved: bool, format_name: str
) -> None:
    """Accept a note's code as it now is.

    Rewrites the note's anchors, so that it is fresh again. A subject that is gone is dropped.

    \b
    Examples:
      theus memory confirm 3f9a1c07be42
      theus memory confirm 3f9a1c07be42 --about shop/tax.py::vat_rate
    """
    if not ids and not moved:
        raise click.UsageError("Give a note's ID, or --moved. 'theus memory check' shows ids.")
    if about and moved:
        raise click.UsageError("--about is for the notes that you name. Leave --moved out.")
    with opened(root) as project:
        notes = project.notes().results if moved else []
        followed = (m.note.id for m in notes if m.node.state == MOVED and m.note.writable)
        confirmed = project.confirm(*ids, *followed, about=about)
    write_list(confirmed, format_name, subjects=True)
    streams.tell(f"Confirmed {counted(len(confirmed.results), 'note')}.")


@click.command("prune")
@options.root
@click.option("--changed", is_flag=True, help="Also take the notes whose code has changed.")
@click.option("--yes", "-y", is_flag=True, help="Remove them without asking.")
@click.option("--dry-run", is_flag=True, help="Only list them, even at a terminal.")
@options.output_format()
def prune(root: str | None, changed: bool, yes: bool, dry_run: bool, format_name: str) -> None:
    """Remove orphaned notes and old log entries.

    Lists them, then asks. Without a terminal or --yes it removes nothing. Pinned and global
    notes stay. A log entry is old after memory.log_days.

    \b
    Example:
      theus memory prune --changed --yes
    """
    with opened(root) as project:
        doomed = project.prunable(changed=changed)
    ids, is_text = [memory.note.id for memory in doomed.results], format_name == "text"
    notes = counted(len(ids), "note")
    if is_text:
        write_list(doomed, format_name, subjects=True)
    removes = bool(ids) and not dry_run
    if removes and not yes:
        removes = is_text and prompts.has_terminal() and prompts.confirm(f"Remove {notes}?")
    if removes:
        with opened(root) as project:
            streams.tell_all(project.forget(*ids).notices)
        streams.tell(f"Removed {notes}. 'theus memory restore --list' shows the snapshots.")
    else:
        streams.tell(f"Would remove {notes}. Add --yes to do so." if ids else "Nothing to prune.")
    if not is_text:
        streams.write_json(memories_data(doomed) | {"removed": removes})


@click.command("restore")
@click.argument(
    "snapshot_id", metavar="[SNAPSHOT]", required=False, shell_complete=values.snapshot_ids
)
@options.root
@click.option("--list", "only_list", is_flag=True, help="List the snapshots, the newest first.")
@options.output_format()
def restore(snapshot_id: str | None, root: str | None, only_list: bool, format_name: str) -> None:
    """Put a note file back as a snapshot has it.

    By default, the newest. The whole file goes back, so notes added to it since then leave it.
    What it held becomes a snapshot in turn: restoring again undoes a restore.

    \b
    Example:
      theus memory restore --list
    """
    with opened(root, anywhere=True) as project:
        snapshots = project.note_snapshots() if only_list else [project.restore_notes(snapshot_id)]
    if format_name == "json":
        rows = [
            {"id": s.id, "time": s.time, "path": s.path, "file": s.file.path} for s in snapshots
        ]
        streams.write_json({"results": rows})
    elif only_list:
        streams.write_lines(streams.columns([(each.id, each.file.place) for each in snapshots]))
        if not snapshots:
            streams.tell("There is no snapshot yet. One is taken before each rewrite.")
    else:
        streams.write_lines(f"Restored {each.file.path} as of {each.time}." for each in snapshots)
