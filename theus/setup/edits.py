"""Gather edits to other programs' files, make them, and remember how to take them back.

Invariant: nothing is written until every file has been read and its new text is known.
"""

import os
from collections.abc import Callable
from contextlib import suppress

from msgspec import DecodeError, Struct, json

from theus.config.editing import EditedFile
from theus.config.files import atomic_write
from theus.config.folders import config_dir, make_private_folder, upward
from theus.errors import TheusError
from theus.model.setup import FileChange


class _Undo(Struct):
    """The text that went in and what it replaced, and the file and folders that were made."""

    added: str
    replaced: str
    made: list[str]


class Edits:
    def __init__(self) -> None:
        self._record = os.path.join(config_dir(), "setup.json")
        self._undos: dict[str, _Undo] = {}
        # Without it, what was added is still found by its structure.
        with suppress(OSError, DecodeError), open(self._record, "rb") as file:
            self._undos = json.decode(file.read(), type=dict[str, _Undo])
        # By real path. None stands for a file that is to go.
        self._planned: dict[str, tuple[EditedFile, str | None, list[str]]] = {}
        self.changes: list[FileChange] = []

    def add(self, client: str, path: str, empty: str, change: Callable[[str], str]) -> None:
        """`empty` is the text to start from if there is no such file."""
        if (real := os.path.realpath(path)) in self._planned:
            return
        file = EditedFile(path)
        old = file.text if file.exists else empty
        if (new := _tried(change, old, path)) == old:
            return
        made = [each for each in upward(real) if not os.path.exists(each)]
        replaced, added = _difference(old, new)
        self._undos[real] = _Undo(added, replaced, made or self._made_for(real))
        self._plan(client, file, new, [])

    def remove(
        self,
        client: str,
        path: str,
        empty: str,
        change: Callable[[str], str],
        meaning: Callable[[str], object],
    ) -> None:
        """The very text that was added goes, if that has the `meaning` that `change` gives."""
        if (real := os.path.realpath(path)) in self._planned:
            return
        file = EditedFile(path)
        if (new := _tried(change, file.text, path)) == file.text:
            return
        made = self._made_for(real)
        if (undo := self._undos.pop(real, None)) and undo.added in file.text:
            with suppress(ValueError):
                exact = undo.replaced.join(file.text.rsplit(undo.added, 1))
                new = exact if meaning(exact) == meaning(new) else new
        self._plan(client, file, None if made and new == empty else new, made[1:])

    def save(self) -> None:
        if not self._planned:
            return
        # Folders that were made for one file may have come to hold another.
        folders = {folder for _, _, made in self._planned.values() for folder in made}
        if self._undos:
            make_private_folder(config_dir())
            with atomic_write(self._record) as record:
                record.write(json.encode(self._undos))
        for real, (file, text, _) in self._planned.items():
            if text is None:
                os.unlink(real)
            else:
                file.save(text, 0o666 if real.endswith((".md", ".mdc")) else 0o600)
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):
                os.rmdir(folder)
        if not self._undos:
            with suppress(FileNotFoundError):
                os.unlink(self._record)

    def _made_for(self, real: str) -> list[str]:
        return self._undos[real].made if real in self._undos else []

    def _plan(self, client: str, file: EditedFile, text: str | None, folders: list[str]) -> None:
        if file.exists and not os.access(file.path, os.W_OK):
            raise TheusError(f"{file.path} is read-only. Make it writable, then try again.")
        self._planned[os.path.realpath(file.path)] = file, text, folders
        action = "delete" if text is None else "edit" if file.exists else "create"
        self.changes.append(
            FileChange(client, file.path, action, *_difference(file.text, text or ""))
        )


def _tried(change: Callable[[str], str], text: str, path: str) -> str:
    try:
        return change(text)
    except (ValueError, RecursionError) as error:
        raise TheusError(
            f"{path} cannot be read: {error}. Nothing was changed. Fix the file, then try again."
        ) from None


def _difference(old: str, new: str) -> tuple[str, str]:
    """What each has between the start and the end that they share."""
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    # A run that repeats its surroundings can begin earlier, and reads best from a line's start.
    line = old.rfind("\n", 0, start)
    if (
        line >= 0
        and old[: len(old) - end].endswith(old[line:start])
        and new[: len(new) - end].endswith(old[line:start])
    ):
        start, end = line, end + start - line
    return old[start : len(old) - end], new[start : len(new) - end]


def _shared(one: str, other: str) -> int:
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071 - these are texts, not paths
