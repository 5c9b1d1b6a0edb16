"""`theus setup`."""

from collections.abc import Iterator

import click

from theus.cli import options, streams
from theus.cli.mcp import check_sdk
from theus.errors import TheusError
from theus.model.setup import Setup
from theus.setup.clients import CLIENTS

_DONE = {"create": "Created", "edit": "Edited", "delete": "Deleted"}


@click.command("setup")
@click.argument(
    "clients",
    metavar="[CLIENT]...",
    nargs=-1,
    type=click.Choice(list(CLIENTS), case_sensitive=False),
)
@click.option(
    "--root",
    metavar="DIR",
    type=click.Path(),
    help="Set up this project alone, in its own files. By default, all your projects.",
)
@click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
@click.option("--remove", is_flag=True, help="Take out what setup added.")
@options.refresh
@options.output_format()
def command(
    clients: tuple[str, ...],
    root: str | None,
    dry_run: bool,
    remove: bool,
    refresh: bool,
    format_name: str,
) -> None:
    """Register the MCP server with coding agents.

    CLIENT is claude, codex, cursor, vscode or gemini. Each also gets a few lines on when to use
    which tool. All else in their files is kept. With no CLIENT, it lists those that it finds and
    changes nothing.

    \b
    Examples:
      theus setup
      theus setup claude codex --dry-run
      theus setup cursor --remove
    """
    from theus.api import Project

    done = Project.setup(clients, root=root, remove=remove, dry_run=dry_run)
    if clients and not remove:
        try:
            check_sdk()
        except TheusError as error:
            done.notices.append(str(error))
    streams.tell_all(done.notices)
    lines = _changes(done, dry_run) if clients else _found(done)
    streams.write_result(format_name, done, lines)


def _found(done: Setup) -> Iterator[str]:
    found = [client for client in done.clients if client.found or client.registered]
    for client in found:
        state = "set up" if client.registered else "not set up"
        yield f"{client.name:7} {state:11} {client.config}"
    if waiting := [client.name for client in found if not client.registered]:
        yield f"To set up: theus setup {' '.join(waiting)}"
    elif not found:
        yield f"No client was found. Name one all the same: {', '.join(CLIENTS)}."


def _changes(done: Setup, dry_run: bool) -> Iterator[str]:
    for change in done.changes:
        yield f"{f'Would {change.action}' if dry_run else _DONE[change.action]} {change.path}"
        for sign, text in (("-", change.removed), ("+", change.added)) if dry_run else ():
            yield from (f"{sign} {line}".rstrip() for line in text.strip("\n").splitlines())
    if not done.changes:
        yield "Nothing to change."
    elif not dry_run:
        yield "Restart the client for this to take effect."
