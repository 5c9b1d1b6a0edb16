"""The note files that a program other than the user's own shell may see.

Invariant: a file is listed only if it was found in the memory folders, and a link counts only if
it leads to another of those. Without `private`, no private file is named.
"""

import os
from collections.abc import Iterable
from functools import cached_property

from theus.config.folders import config_dir
from theus.errors import TheusError
from theus.memory.note_store import NoteStore
from theus.memory.notes import NoteFile
from theus.text.secrets import mask_secrets


class VisibleFiles:
    def __init__(self, root: str, private: bool) -> None:
        self._store, self._private = NoteStore(root), private

    @property
    def notices(self) -> list[str]:
        linked = [file.place for file in self.found if file not in self.readable]
        told = [f"{place} is left out: it links out of the memory folders." for place in linked]
        return told + self.tellable(self._store.notices)

    def tellable(self, notices: Iterable[str]) -> list[str]:
        """Without those that name a private file, unless those may be shown."""
        if self._private:
            return list(notices)
        self._store.notes()
        root = os.path.join(self._store.root, "")
        elsewhere = {each for each in self._store.notices if root not in each}
        return [each for each in notices if each not in elsewhere and config_dir() not in each]

    def note_ids(self) -> list[str]:
        return [note.id for note in self._store.notes() if self._private or not note.private]

    def count(self, file: NoteFile) -> int:
        return len(self._store.read(file))

    def text(self, file: NoteFile) -> str:
        text = self._store.text(file).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        if not text and (problems := [each for each in self._store.notices if file.path in each]):
            raise TheusError(problems[0])
        # A file that was not written for Theus is masked as source is.
        return text if file.writable else mask_secrets(text, file.place)

    @cached_property
    def found(self) -> list[NoteFile]:
        return [
            file
            for file in self._store.files()
            # The repository's own instructions lie outside the memory folders.
            if file.writable or file.scope == "vault"
            if self._private or not file.private
        ]

    @cached_property
    def readable(self) -> dict[NoteFile, None]:
        real = {os.path.realpath(f.path) for f in self.found if not os.path.islink(f.path)}
        return dict.fromkeys(f for f in self.found if os.path.realpath(f.path) in real)
