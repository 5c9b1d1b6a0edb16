"""`theus mcp`."""

import os
import sys
from importlib import metadata

import click

from theus.cli import options, streams
from theus.cli.group import explain
from theus.config.folders import config_dir, find_root
from theus.errors import TheusError

_SDK_MAJOR = "2"


@click.command("mcp")
@options.root
@options.private
def command(root: str | None, private: bool) -> None:
    """Serve the project to an LLM client over MCP.

    The client starts this command, and talks to it on standard input and output. The tools are
    query, context, show, callers, impact, map, remember, forget, memory_search and
    read_memory_file; mcp.disabled_tools in your config.toml switches some off. Needs the extra
    'mcp'.

    \b
    Examples:
      theus mcp --root ~/src/shop --no-private
      claude mcp add theus -- theus mcp
    """
    _check_sdk()
    folder = find_root(root)
    # A client set up for all projects starts in any folder, and not each is worth an index.
    is_project = root is not None or os.path.exists(os.path.join(folder, ".git"))
    from theus.mcp.server import serve
    from theus.mcp.toolbox import Toolbox

    toolbox = Toolbox(folder, private=private, explain=explain)
    streams.tell_all(toolbox.notices)
    if sys.stdin.isatty():
        streams.tell("Waiting for an MCP client on standard input. Ctrl-C ends it.")
    # A model knows paths from the root alone, wherever its client started us.
    os.environ["THEUS_CONFIG_DIR"] = os.path.abspath(config_dir())
    os.chdir(folder)
    serve(toolbox, index_early=is_project)


def _check_sdk() -> None:
    try:
        version = metadata.version("mcp")
    except metadata.PackageNotFoundError:
        found = "it is not installed"
    else:
        if version.partition(".")[0] == _SDK_MAJOR:
            return
        found = f"{version} is installed"
    raise TheusError(
        f"The server needs version {_SDK_MAJOR} of the MCP SDK, and {found}. "
        'Install Theus again with its extra "mcp". In a checkout of Theus, run one of:\n'
        f'  {sys.executable} -m pip install ".[mcp]"\n'
        '  uv tool install --force ".[mcp]"\n'
        '  pipx install --force ".[mcp]"'
    )
