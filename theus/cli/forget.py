"""`theus forget`."""

import click

from theus.cli import options, streams, values
from theus.cli.opening import opened


@click.command("forget")
@click.argument("ids", metavar="ID...", nargs=-1, required=True, shell_complete=values.note_ids)
@options.root
@click.option(
    "--purge", is_flag=True, help="Remove its words from snapshots and transcripts too. No undo."
)
@options.output_format()
def command(ids: tuple[str, ...], root: str | None, purge: bool, format_name: str) -> None:
    """Remove a note.

    It leaves its file, the cache, graph.json and embeddings.json. Without --purge,
    'theus memory restore' brings it back.

    \b
    Example:
      theus forget 3f9a1c07be42 --purge
    """
    with opened(root, anywhere=True) as project:
        forgotten = project.forget(*ids, purge=purge)
    streams.tell_all(forgotten.notices)
    if purge and not all(note.private for note in forgotten.notes):
        streams.tell("A team note that was committed stays in git's history.")
    data = {"forgotten": forgotten.ids, "purged": purge, "notices": forgotten.notices}
    lines = (f"{'Purged' if purge else 'Forgot'} {each}" for each in forgotten.ids)
    streams.write_result(format_name, data, lines)
