"""`theus projects`."""

from collections.abc import Sequence

import click

from theus.api import Project
from theus.cli import options, streams, values
from theus.cli.opening import opened
from theus.memory.projects import KnownProject
from theus.text.terminal import counted


@click.group("projects", invoke_without_command=True)
@options.output_format()
@click.pass_context
def command(context: click.Context, format_name: str) -> None:
    """List known projects, free indexes, carry notes over.

    Alone, it does the same as 'theus projects list'.

    \b
    Example:
      theus projects --format json
    """
    options.hand_down(context, list_projects)


@command.command("list")
@options.output_format()
def list_projects(format_name: str) -> None:
    """List the projects that have an index or notes.

    \b
    Example:
      theus projects list --format json
    """
    projects = Project.projects()
    _write(projects, format_name)
    gone = [project for project in projects if project.root and not project.exists]
    if not projects:
        streams.tell("No project is known yet. Run 'theus index' in one.")
    if any(project.store for project in gone):
        streams.tell("To delete the indexes of those that are gone: theus projects free")
    if any(project.notes for project in gone):
        streams.tell("If one has moved, run this in its new place: theus projects carry OLD_PATH")


@command.command("free")
@click.option("--dry-run", is_flag=True, help="Only list what would be freed.")
@options.output_format()
def free(dry_run: bool, format_name: str) -> None:
    """Delete the indexes of projects that are gone.

    Their notes are kept.

    \b
    Example:
      theus projects free --dry-run
    """
    projects = Project.free_projects(dry_run=dry_run)
    _write(projects, format_name)
    size = _megabytes(sum(project.index_bytes for project in projects))
    verb = "Would free" if dry_run else "Freed"
    streams.tell(f"{verb} {size} of {counted(len(projects), 'project')}.")


@command.command("carry")
@click.argument("old", metavar="OLD_PATH", shell_complete=values.folders)
@options.root
@options.output_format()
def carry(old: str, root: str | None, format_name: str) -> None:
    """Move a former checkout's private notes to this one.

    OLD_PATH is where the checkout was, or its hash. Notes that are already here stay.

    \b
    Example:
      theus projects carry ~/old/shop --root ~/code/shop
    """
    with opened(root) as project:
        count = project.carry_notes(old)
    line = f"Carried {counted(count, 'note')} over to {project.root}."
    streams.write_result(format_name, {"carried": count, "root": project.root}, [line])


def _write(projects: Sequence[KnownProject], format_name: str) -> None:
    rows = [
        (
            project.hash,
            _megabytes(project.index_bytes) if project.store else "no index",
            counted(project.notes, "note"),
            f"{project.root or 'unknown folder'}{'' if project.exists else ' (gone)'}",
        )
        for project in projects
    ]
    streams.write_result(format_name, {"results": projects}, streams.columns(rows))


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
