"""`theus index`."""

import time
from typing import Any

import click

from theus.cli import options, streams, values
from theus.cli.opening import head_start
from theus.cli.progress import shown_progress
from theus.text.terminal import counted

_FAILURES_TOLD = 10


@click.command("index")
@click.argument("path", required=False, shell_complete=values.folders)
@options.root
@click.option("--full", is_flag=True, help="Rebuild from nothing.")
@click.option(
    "--from",
    "from_store",
    metavar="STORE",
    shell_complete=values.folders,
    help="Start from the index of another checkout, named by its root or its knowledge folder.",
)
@options.number(
    "--jobs", default=None, least=1, meaning="Worker processes. By default, one for each core."
)
@click.option("--strict", is_flag=True, help="Exit 1 if a file could not be indexed.")
@options.output_format()
def command(path: str | None, root: str | None, strict: bool, format_name: str, **how: Any) -> None:
    """Build or update the index.

    Also writes graph.json and embeddings.json. PATH means the same as --root. A syntax error
    costs only the broken part of its file, and does not fail --strict.

    \b
    Examples:
      theus index ~/code/shop --strict
      theus index ~/code/shop-fix --from ~/code/shop
    """
    if path is not None and root is not None and path != root:
        raise click.UsageError("PATH and --root both name the project's folder. Give one.")
    began = time.monotonic()
    root = root if path is None else path
    with head_start(root), shown_progress(delay=0) as progress:
        from theus.api import Project

        project = Project(root, progress=progress)
        report = project.index(**how)
    streams.tell_all(report.notices)
    told = report.failed if strict else report.failed[:_FAILURES_TOLD]
    streams.tell_all(f"Not indexed: {failure.path}: {failure.reason}" for failure in told)
    if untold := len(report.failed) - len(told):
        streams.tell(f"Not indexed: {untold:,} more.")
    lines = [
        f"Indexed {counted(report.files, 'file')} in {time.monotonic() - began:.1f} s "
        f"({report.parsed:,} parsed, {report.removed:,} removed): "
        f"{counted(report.nodes, 'node')}, {counted(report.edges, 'edge')}.",
        f"Store: {report.store}",
    ]
    if report.skipped:
        skipped = counted(len(report.skipped), "path")
        lines.append(f"{skipped} left out or parsed in part: see 'theus status --skipped'.")
    streams.write_result(format_name, report, lines)
    if strict and report.failed:
        raise click.exceptions.Exit(1)
