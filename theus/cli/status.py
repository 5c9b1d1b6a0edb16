"""`theus status`."""

from collections.abc import Iterator

import click

from theus.cli import options, streams
from theus.cli.opening import head_start
from theus.model.results import Status
from theus.text.terminal import counted

_CHANGES_NAMED = 5


@click.command("status")
@options.root
@click.option("--skipped", is_flag=True, help="List what was left out or parsed in part, and why.")
@options.output_format()
def command(root: str | None, skipped: bool, format_name: str) -> None:
    """Say what is indexed and whether it is fresh.

    Only looks: it never builds or changes the index, and exits 0 even if that is stale.

    \b
    Example:
      theus status --skipped
    """
    with head_start(root):
        from theus.api import Project

        status = Project(root).status(ignored=skipped)
    streams.tell_all(status.notices)
    lines = [f"{name:<10} {value}" for name, value in _rows(status, skipped)]
    if skipped:
        lines += (f"  {entry.path}: {entry.reason}" for entry in status.skipped)
    streams.write_result(format_name, status, lines)


def _rows(status: Status, lists_skipped: bool) -> Iterator[tuple[str, str]]:
    yield "Root", status.root
    yield "Store", status.store
    yield "Index", _freshness(status)
    if status.indexed:
        counts = {"file": status.files, "node": status.nodes, "edge": status.edges}
        yield "Holds", ", ".join(counted(count, noun) for noun, count in counts.items())
    if status.languages:
        by_size = sorted(status.languages.items(), key=lambda entry: (-entry[1], entry[0]))
        yield "Languages", ", ".join(f"{language} {count:,}" for language, count in by_size)
    if status.skipped or lists_skipped:
        hint = "" if lists_skipped else " (list them with --skipped)"
        yield "Skipped", counted(len(status.skipped), "path") + hint


def _freshness(status: Status) -> str:
    if not status.indexed:
        return "not built; 'theus index' or any query builds it"
    if not status.stale:
        return "fresh"
    if not status.changed:
        return "stale"
    names = ", ".join(status.changed[:_CHANGES_NAMED])
    rest = ", ..." if len(status.changed) > _CHANGES_NAMED else ""
    return f"stale; {counted(len(status.changed), 'file')} changed: {names}{rest}"
