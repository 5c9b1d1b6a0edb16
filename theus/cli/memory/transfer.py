"""`theus memory import` and `export`."""

import json
import sys
from typing import TYPE_CHECKING

import click

from theus.cli import options, streams, values
from theus.cli.opening import opened
from theus.cli.saving import save
from theus.config.limits import read_input
from theus.errors import TheusError

if TYPE_CHECKING:
    from theus.memory.notes import Scope


@click.command("import")
@click.argument("path", metavar="FILE", shell_complete=values.files)
@options.root
@options.scope("Where the notes go.", default="project")
@options.output_format()
def import_notes(path: str, root: str | None, scope: "Scope", format_name: str) -> None:
    """Read notes from JSON Lines.

    Each line has text, and may have id and pinned. A later record with the same id supersedes;
    forgotten, disabled or "op": "forget" drops the note. If a line is bad, nothing is imported.
    FILE of - is standard input.

    \b
    Example:
      theus memory import notes.jsonl --scope global
    """
    with opened(root, anywhere=scope == "global") as project:
        counts = project.import_notes(_read(path), scope=scope)
    line = f"Added {counts.added}, updated {counts.updated}, forgot {counts.forgotten}"
    streams.write_result(format_name, counts, [f"{line}; {counts.unchanged} unchanged."])


@click.command("export")
@click.argument("path", metavar="[FILE]", default="-", shell_complete=values.files)
@options.root
@options.scope_filter
@options.private
@options.output_format()
def export_notes(
    path: str, root: str | None, scope: "Scope | None", private: bool, format_name: str
) -> None:
    """Write notes as JSON Lines.

    To FILE, else standard output, where --format json makes them one document. This is a
    backup: it holds your private notes unless you give --no-private.

    \b
    Example:
      theus memory export notes.jsonl --scope project
    """
    with opened(root, anywhere=scope == "global") as project:
        data = project.export_notes(scope=scope, private=private)
    records = [json.loads(line) for line in data.splitlines()]
    if path != "-":
        save(path, data, private=True)
        streams.write_result(format_name, {"path": path, "notes": len(records)}, [])
    elif format_name == "json":
        streams.write_json({"results": records})
    else:
        for record in records:
            streams.write_json(record)


def _read(path: str) -> bytes:
    way_out = "Split it between lines, and import each part."
    if path == "-":
        return read_input(sys.stdin.buffer, "Standard input", way_out)
    try:
        with open(path, "rb") as file:
            return read_input(file, path, way_out)
    except OSError as error:
        raise TheusError(f"Cannot read {path}: {error.strerror}. Name a JSONL file.") from None
