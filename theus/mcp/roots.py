"""Choose the project that a call is about.

Invariant: a model reaches only folders that the user or the client has opened to it.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from theus.config.folders import find_root, holds_git, is_too_wide
from theus.errors import TheusError


class Projects:
    """`started` is the project that the server began in, if any. `--root` makes it the only one."""

    def __init__(self, started: str | None, *, pinned: bool = False) -> None:
        self.started, self.is_pinned = started, pinned
        self.folder = started or find_root(os.curdir)

    def choose(self, named: str, offered: Sequence[str] = ()) -> str:
        """`named` is the call's `root`, and `offered` are the client's roots."""
        roots = [] if self.is_pinned else _existing(offered)
        usual = self._usual(roots)
        if not named:
            if len(usual) == 1:
                return usual[0]
            choices = f"one of {', '.join(usual)}" if usual else "the project's folder, in full"
            raise TheusError(f"It is not known which project is meant. Give root: {choices}.")
        bounds = list(dict.fromkeys([*usual, *roots])) or [self.folder]
        path = os.path.realpath(os.path.join(bounds[0], os.path.expanduser(named)))
        # Whether a folder outside them exists is not told either.
        folder = find_root(path) if any(_is_within(path, each) for each in bounds) else None
        if folder is None:
            raise TheusError(f"root must be within {', '.join(bounds)}.")
        is_opened = any(_is_within(folder, each) for each in bounds if not is_too_wide(each))
        if is_too_wide(folder) or not (is_opened or holds_git(folder)):
            raise TheusError(f"{folder} is not the top of a git repository. Give that as root.")
        return folder

    def _usual(self, roots: list[str]) -> list[str]:
        """The start folder counts, unless the client says that the user works elsewhere."""
        narrow, started = [root for root in roots if not is_too_wide(root)], self.started
        if started and (
            not narrow
            or any(_is_within(started, root) for root in narrow)
            or (holds_git(started) and any(_is_within(root, started) for root in narrow))
        ):
            return [started]
        return narrow


def _existing(paths: Sequence[str]) -> list[str]:
    found = []
    for path in paths:
        # A root may be a file, or lie on another machine.
        with suppress(TheusError):
            found.append(find_root(path))
    return list(dict.fromkeys(found))


def _is_within(path: str, folder: str) -> bool:
    return Path(path).is_relative_to(folder)
