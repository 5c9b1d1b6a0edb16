"""Who wrote a note, when, at which commit and with which program.

Invariant: what goes into a team file names no e-mail address and no path of this machine.
"""

import os
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from theus.memory.comments import KNOWN_KEYS
from theus.source.git import GitUnavailableError, run_git

_ADDRESS = re.compile(r"\S*@\S*")
_FOLDERS = re.compile(r".*[/\\]")


def provenance(root: str, program: str, *, private: bool) -> dict[str, Any]:
    login = os.environ.get("USER") or os.environ.get("USERNAME") or ""
    values = {
        # Microseconds keep the order of notes written in one second.
        "time": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}",
        "author": _git(root, "config", "user.name") or (login if private else ""),
        "commit": _git(root, "rev-parse", "--verify", "--quiet", "HEAD")[:12],
        "program": program,
    }
    return {key: value.encode(errors="replace").decode() for key, value in values.items() if value}


def shareable(values: Mapping[str, Any]) -> dict[str, Any]:
    """What of `values` may stand in a team file. Unknown keys could hold anything."""
    kept = {key: value for key, value in values.items() if key in KNOWN_KEYS}
    kept |= {"rule": True} if values.get("rule") is True else {}
    for key in ("author", "program"):
        if isinstance(value := kept.pop(key, None), str):
            kept[key] = _ADDRESS.sub("", _FOLDERS.sub("", value)).strip() or None
    return kept


def _git(root: str, *arguments: str) -> str:
    try:
        done = run_git(root, *arguments)
    except GitUnavailableError:
        return ""
    return done.output.decode(errors="replace").strip() if done.code == 0 else ""
