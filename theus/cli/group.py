"""Find the command, run it, and turn what goes wrong into a message and an exit code.

To add a command, write `theus/cli/<name>.py` with a click command called `command`, and name it
in `COMMANDS`. Only the module of the command that runs is imported.
"""

import os
from collections.abc import Sequence
from importlib import import_module

import click

from theus.cli import streams
from theus.errors import TheusError
from theus.version import __version__

COMMANDS = (
    "index",
    "query",
    "context",
    "impact",
    "check",
    "map",
    "status",
    "show",
    "callers",
    "callees",
    "usages",
    "path",
    "why",
    "remember",
    "recall",
    "forget",
    "memory",
    "session",
    "model",
    "shell",
    "mcp",
    "setup",
    "view",
    "export",
    "completion",
    "projects",
)

_ERROR = 2


def command_named(name: str) -> click.Command:
    command: click.Command = import_module(f"theus.cli.{name}").command
    return command


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command_named(cmd_name) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS:
            from difflib import get_close_matches

            close = get_close_matches(args[0], COMMANDS, n=1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            ctx.fail(f"No such command {args[0]!r}.{hint}")
        return super().resolve_command(ctx, args)


@click.group("theus", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="theus %(version)s")
def group() -> None:
    """Ask questions of a repository, offline.

    Exits 0 when done, 1 when nothing was found or a check failed, and 2 on an error.

    \b
    Example:
      theus query "how is the session cookie signed"
    """


def run(arguments: Sequence[str]) -> int:
    streams.prepare()
    try:
        with group.make_context("theus", list(arguments)) as context:
            group.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        streams.tell(error.format_message())
        return _ERROR
    except BrokenPipeError:
        streams.abandon_output()
    except Exception as error:
        if os.environ.get("THEUS_DEBUG"):
            raise
        streams.abandon_output()
        streams.tell(f"Error: {explain(error)}")
        return _ERROR
    return 0


def explain(error: Exception) -> str:
    if isinstance(error, TheusError):
        return str(error)
    if isinstance(error, click.NoSuchOption) and " " in error.option_name:
        return "Text that starts with a dash is read as an option. Put it last, after ' -- '."
    if isinstance(error, click.UsageError):
        command = error.ctx.command_path if error.ctx else "theus"
        return f"{error.format_message()}\nSee '{command} --help'."
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}. Check permissions and free space, then retry."
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return f"{cause:.300}\nThis is a bug in Theus. Set THEUS_DEBUG=1 to see where it happened."
