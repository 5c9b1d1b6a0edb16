"""`theus mcp`."""

from importlib.util import find_spec

import click

from theus.cli import options, streams
from theus.errors import TheusError

_INSTALL = (
    "Install Theus again with its extra 'mcp'. In a checkout of Theus: "
    "python -m pip install '.[mcp]'"
)


@click.command("mcp")
@options.root
@options.private
def command(root: str | None, private: bool) -> None:
    """Serve the project to an LLM client over MCP.

    \b
    Example:
      claude mcp add theus -- theus mcp
    """
    if find_spec("mcp") is None:
        raise TheusError(f"theus mcp needs the MCP SDK. {_INSTALL}")
    streams.tell("The server is not in this build.")
    raise click.exceptions.Exit(2)
