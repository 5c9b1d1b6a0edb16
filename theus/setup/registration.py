"""Register the server with clients, for the user or for one project, and take that back.

Invariant: an entry that someone else wrote is never changed, nor what the user added to ours.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

from theus.config.editing import EditedFile
from theus.config.folders import config_dir, find_root
from theus.errors import TheusError
from theus.model.setup import KnownClient, Setup
from theus.setup import json_config, toml_config
from theus.setup.clients import CLIENTS
from theus.setup.edits import Edits
from theus.setup.instructions import with_instructions, without_instructions
from theus.source.git import checkout_top

_NAME, _STORE = "theus", "THEUS_CONFIG_DIR"
# -P keeps a repository's own `theus` folder from being run in place of ours.
_ARGUMENTS = ["-P", "-m", "theus", "mcp"]


def set_up(names: Sequence[str], root: str | None, *, remove: bool, dry_run: bool) -> Setup:
    if unknown := [name for name in names if name not in CLIENTS]:
        raise TheusError(f"There is no client {unknown[0]!r:.60}. Use: {', '.join(CLIENTS)}.")
    if remove and not names:
        raise TheusError(f"--remove needs the clients to remove Theus from: {', '.join(CLIENTS)}.")
    edits, notices = Edits(), list[str]()
    chosen = [_Registration(name, root, notices) for name in dict.fromkeys(names or CLIENTS)]
    for each in chosen if names else ():
        (each.remove if remove else each.add)(edits)
    if not dry_run:
        edits.save()
    if root and edits.changes and not remove:
        notices.append("The entry has this machine's paths, so keep its file out of git.")
    return Setup([each.state() for each in chosen], edits.changes, list(dict.fromkeys(notices)))


class _Registration:
    def __init__(self, name: str, root: str | None, notices: list[str]) -> None:
        self._name, self._root, self._notices = name, root, notices
        client = self._client = CLIENTS[name]
        self._config = _inside(root, client.project_config) if root else client.own_config()
        self._syntax: ModuleType = toml_config if self._config.endswith(".toml") else json_config
        self._key = client.servers_key

    def state(self) -> KnownClient:
        try:
            entry = self._entry(EditedFile(self._config).text)
        except (TheusError, OSError, ValueError, RecursionError) as error:
            entry = None
            self._notices.append(f"{self._config} cannot be read: {error}")
        return KnownClient(self._name, self._client.is_found(), entry is not None, self._config)

    def add(self, edits: Edits) -> None:
        edits.add(self._name, self._config, self._syntax.EMPTY, self._with_entry)
        if path := self._instructions():
            edits.add(self._name, path, self._client.front_matter, with_instructions)
        else:
            self._notices.append(
                f"{self._name} has files of instructions only in projects. Run this in each."
            )
        if self._root and self._name in ("claude", "codex", "gemini"):
            self._notices.append(f"{self._name} starts a project's servers once you trust it.")

    def remove(self, edits: Edits) -> None:
        edits.remove(
            self._name, self._config, self._syntax.EMPTY, self._without_entry, self._meaning
        )
        if path := self._instructions():
            edits.remove(
                self._name, path, self._client.front_matter, without_instructions, str.split
            )

    def _instructions(self) -> str | None:
        if self._client.own_instructions and not self._root:
            return self._client.own_instructions()
        root = self._root
        if root is None:
            with suppress(TheusError):
                root = find_root()
            if root is None or checkout_top(root) != root:
                return None
        return _inside(root, self._client.project_instructions)

    def _entry(self, text: str) -> Any:
        settings = self._syntax.parse(text)
        if not isinstance(settings, dict) or not isinstance(settings.get(self._key, {}), dict):
            raise ValueError(f"it should hold a table in which `{self._key}` is a table")
        return settings.get(self._key, {}).get(_NAME, None)

    def _meaning(self, text: str) -> object:
        return {self._key: {}} | self._syntax.parse(text)

    def _with_entry(self, text: str) -> str:
        old = self._entry(text)
        if old is not None and not self._is_ours(old):
            return text
        pinned = ["--root", self._root] if self._root else []
        entry: dict[str, Any] = {"type": "stdio"} if self._client.names_transport else {}
        entry = entry | {"command": "", "args": _ARGUMENTS + pinned} | (old or {})
        # Not its real path, which lies outside a virtual environment.
        entry["command"] = sys.executable
        if pinned and "--root" in entry["args"][:-1]:
            at = entry["args"].index("--root")
            entry["args"] = [*entry["args"][:at], *pinned, *entry["args"][at + 2 :]]
        if os.environ.get(_STORE) or not self._client.passes_environment:
            entry["env"] = entry.get("env", {}) | {_STORE: config_dir()}
        if entry == old:
            return text
        text = text if old is None else self._without_entry(text)
        return str(self._syntax.with_server(text, self._key, _NAME, entry))

    def _without_entry(self, text: str) -> str:
        if (entry := self._entry(text)) is None or not self._is_ours(entry):
            return text
        return str(self._syntax.without_server(text, self._key, _NAME))

    def _is_ours(self, entry: Any) -> bool:
        arguments = entry.get("args") if isinstance(entry, dict) else None
        if isinstance(arguments, list) and arguments[: len(_ARGUMENTS)] == _ARGUMENTS:
            return isinstance(entry.get("env", {}), dict)
        self._notices.append(
            f"{self._config} has a server `{_NAME}` that setup did not write, so it stays as it is."
        )
        return False


def _inside(root: str, path: str) -> str:
    """A repository's link must not lead a write to a file of the user's."""
    path = os.path.join(root, *path.split("/"))
    if not os.path.realpath(path).startswith(os.path.join(root, "")):
        raise TheusError(f"{path} leads out of the project. Nothing was changed. Remove the link.")
    return path
