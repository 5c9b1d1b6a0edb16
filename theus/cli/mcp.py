"""`theus mcp`."""

import os
import sys
from importlib import metadata

import click

from theus.cli import options, streams
from theus.cli.group import explain
from theus.config.folders import config_dir, find_root, holds_git
from theus.errors import TheusError

_SDK_MAJOR = "2"


@click.command("mcp")
@options.root
@options.private
def command(root: str | None, private: bool) -> None:
    """Serve the project to an LLM client over MCP.

    The client starts this command, and talks to it on standard input and output; 'theus setup'
    registers it. It serves the project that it starts in or that the client has open, or with
    --root that one alone. mcp.disabled_tools in your config.toml switches tools off. Needs the
    extra 'mcp'.

    \b
    Examples:
      theus mcp --root ~/src/shop --no-private
      claude mcp add theus -- theus mcp
    """
    check_sdk()
    from theus.mcp.roots import Projects
    from theus.mcp.server import serve
    from theus.mcp.toolbox import Toolbox

    try:
        folder = find_root(root)
    except TheusError:
        if root is not None:
            raise
        folder = None
    # A client set up for all projects starts in any folder, and not each is worth an index.
    is_project = root is not None or (folder is not None and holds_git(folder))
    toolbox = Toolbox(Projects(folder, pinned=root is not None), private=private, explain=explain)
    streams.tell_all(toolbox.notices)
    if sys.stdin.isatty():
        streams.tell("Waiting for an MCP client on standard input. Ctrl-C ends it.")
    # Each call changes to its project's folder.
    os.environ["THEUS_CONFIG_DIR"] = os.path.abspath(config_dir())
    serve(toolbox, index_early=is_project)


def check_sdk() -> None:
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
