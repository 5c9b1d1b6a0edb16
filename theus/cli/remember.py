"""`theus remember`."""

from typing import Any

import click

from theus.cli import options, streams, values
from theus.cli.opening import opened
from theus.model.ids import memory_id
from theus.render.cards import subject_name


@click.command("remember")
@click.argument("words", metavar="TEXT", nargs=-1)
@options.root
@options.about("The symbol, file, folder or entity that the note is about.")
@click.option("--pin/--no-pin", "pinned", default=None, help="Put the note first in every recall.")
@click.option("--rule/--no-rule", default=None, help="It does not go stale when its code changes.")
@options.scope(
    "project (the default) is private, team is written into the repository, and global is "
    "private and seen in all your projects."
)
@click.option(
    "--replaces",
    metavar="ID",
    shell_complete=values.note_ids,
    help="Remove that note. The new one takes its scope, pin and subjects, unless you give them.",
)
@options.output_format()
def command(words: tuple[str, ...], root: str | None, format_name: str, **how: Any) -> None:
    """Write a note, and print its id.

    A note about code comes back with that code, follows it through renames, and is marked when
    it changes. An unambiguous name in backticks counts as --about. NAME is an id, a path,
    path:line, or a bare or qualified name. TEXT of - reads standard input. A text that the
    scope has already adds no note.

    \b
    Examples:
      theus remember "Rounds half up, as the tax office does" --about vat_rate
      theus remember 'Call `Cart.total` only after `reprice`' --scope team --pin
    """
    if not words:
        raise click.UsageError('There is no note. Try: theus remember "Prices are in cents"')
    text = streams.read_text(words)
    anywhere = how["scope"] == "global" and not (how["about"] or how["replaces"])
    with opened(root, anywhere=anywhere) as project:
        remembered = project.remember(text, program="theus", **how)
    note, subjects = remembered.note, [anchor.subject for anchor in remembered.note.anchors]
    streams.tell_all(remembered.notices)
    if format_name == "json":
        data = {"id": note.id, "node": memory_id(note.id), "scope": note.scope, "file": note.file}
        streams.write_json(data | {"about": subjects, "notices": remembered.notices})
        return
    streams.tell_all(f"About {subject_name(subject)}" for subject in subjects)
    if not note.private:
        streams.tell_all([f"Wrote {note.place}. Commit it to share the note."])
    streams.write_lines([note.id])
