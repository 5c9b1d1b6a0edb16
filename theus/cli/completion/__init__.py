"""`theus completion`."""

import click
from click.shell_completion import get_completion_class

from theus.cli import streams


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete in your shell.

    \b
    Example:
      eval "$(theus completion bash)"
    """
    kind = get_completion_class(shell)
    assert kind
    streams.write(kind(context.find_root().command, {}, "theus", "_THEUS_COMPLETE").source())
