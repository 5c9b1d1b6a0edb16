"""Where each client keeps its servers and its instructions, for a user and for a project."""

import os
import shutil
import sys
from collections.abc import Callable
from typing import NamedTuple


class Client(NamedTuple):
    """Each `project` path starts at a project's root."""

    program: str
    home: Callable[[], str]
    own_config: Callable[[], str]
    project_config: str
    # None if the client has no such file.
    own_instructions: Callable[[], str] | None
    project_instructions: str
    servers_key: str = "mcpServers"
    names_transport: bool = True
    # What a new file of instructions needs for the client to apply it always.
    front_matter: str = ""
    passes_environment: bool = True

    def is_found(self) -> bool:
        return os.path.isdir(self.home()) or shutil.which(self.program) is not None


def _under(variable: str, default: str, *parts: str) -> Callable[[], str]:
    """A path below the folder that a variable names, or else below `default`."""
    return lambda: os.path.abspath(
        os.path.join(os.path.expanduser(os.environ.get(variable) or default), *parts)
    )


def _vscode(*parts: str) -> Callable[[], str]:
    variable, default = {
        "win32": ("APPDATA", "~/AppData/Roaming"),
        "darwin": ("", "~/Library/Application Support"),
    }.get(sys.platform, ("XDG_CONFIG_HOME", "~/.config"))
    return _under(variable, default, "Code", "User", *parts)


def _codex_instructions() -> str:
    """Codex reads only the first of the two that has any text."""
    override = _under("CODEX_HOME", "~/.codex", "AGENTS.override.md")()
    is_used = os.path.isfile(override) and os.path.getsize(override) > 0
    return override if is_used else os.path.join(os.path.dirname(override), "AGENTS.md")


CLIENTS = {
    "claude": Client(
        "claude",
        _under("CLAUDE_CONFIG_DIR", "~/.claude"),
        _under("CLAUDE_CONFIG_DIR", "~", ".claude.json"),
        ".mcp.json",
        _under("CLAUDE_CONFIG_DIR", "~/.claude", "CLAUDE.md"),
        "CLAUDE.md",
    ),
    "codex": Client(
        "codex",
        _under("CODEX_HOME", "~/.codex"),
        _under("CODEX_HOME", "~/.codex", "config.toml"),
        ".codex/config.toml",
        _codex_instructions,
        "AGENTS.md",
        servers_key="mcp_servers",
        names_transport=False,
        passes_environment=False,
    ),
    "cursor": Client(
        "cursor",
        _under("", "~/.cursor"),
        _under("", "~/.cursor", "mcp.json"),
        ".cursor/mcp.json",
        None,
        ".cursor/rules/theus.mdc",
        front_matter="---\nalwaysApply: true\n---\n",
    ),
    "vscode": Client(
        "code",
        _vscode(),
        _vscode("mcp.json"),
        ".vscode/mcp.json",
        _under("", "~/.copilot", "instructions", "theus.instructions.md"),
        ".github/instructions/theus.instructions.md",
        servers_key="servers",
        front_matter='---\napplyTo: "**"\n---\n',
    ),
    "gemini": Client(
        "gemini",
        _under("GEMINI_CLI_HOME", "~", ".gemini"),
        _under("GEMINI_CLI_HOME", "~", ".gemini", "settings.json"),
        ".gemini/settings.json",
        _under("GEMINI_CLI_HOME", "~", ".gemini", "GEMINI.md"),
        "GEMINI.md",
        names_transport=False,
    ),
}
