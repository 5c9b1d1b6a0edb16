"""The note files that a client may see.

Invariant: a path from a client is never opened. It only picks among the files that the library
found in the memory folders, and a link counts only if it leads to another of those.
"""

import os
from collections.abc import Iterable
from functools import cached_property

from theus.config.folders import config_dir
from theus.errors import TheusError
from theus.memory.note_store import NoteStore
from theus.memory.notes import NoteFile
from theus.text.secrets import mask_secrets
from theus.text.terminal import counted, printable
from theus.text.tokens import estimate_tokens


class MemoryFiles:
    def __init__(self, root: str, private: bool) -> None:
        self._library, self._private = NoteStore(root), private

    @property
    def notices(self) -> list[str]:
        linked = [file.place for file in self._found if file not in self._readable]
        told = [f"{place} is left out: it links out of the memory folders." for place in linked]
        return told + self.tellable(self._library.notices)

    def tellable(self, notices: Iterable[str]) -> list[str]:
        """Without those that name a private file, unless those may be shown."""
        if self._private:
            return list(notices)
        self._library.notes()
        root = os.path.join(self._library.root, "")
        elsewhere = {each for each in self._library.notices if root not in each}
        return [each for each in notices if each not in elsewhere and config_dir() not in each]

    def note_ids(self) -> list[str]:
        return [note.id for note in self._library.notes() if self._private or not note.private]

    def rows(self) -> list[str]:
        return [
            f"{file.place}  {file.scope}, {counted(len(self._library.read(file)), 'note')}"
            # A vault may have thousands of pages, which must not crowd out the others.
            for file in sorted(self._readable, key=lambda file: file.scope == "vault")
        ]

    def page(self, path: str, first: int, budget: int) -> str:
        """The file's lines from `first`, as many as fit, and where to go on."""
        file = self._named(path)
        text = self._library.text(file).lstrip("\ufeff")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not text:
            problem = next((each for each in self._library.notices if file.path in each), None)
            if problem:
                raise TheusError(problem)
            return f"{file.place} is empty.\n"
        # A file that was not written for Theus is masked as source is.
        text = text if file.writable else mask_secrets(text, file.place)
        lines = [f"{line}\n" for line in printable(text).removesuffix("\n").split("\n")]
        if first > len(lines):
            raise TheusError(f"{file.place} has {counted(len(lines), 'line')}. Lower line.")
        return _within(lines, first, budget)

    @cached_property
    def _found(self) -> list[NoteFile]:
        return [
            file
            for file in self._library.files()
            # The repository's own instructions lie outside the memory folders.
            if file.writable or file.scope == "vault"
            if self._private or not file.private
        ]

    @cached_property
    def _readable(self) -> dict[NoteFile, None]:
        real = {os.path.realpath(f.path) for f in self._found if not os.path.islink(f.path)}
        return dict.fromkeys(f for f in self._found if os.path.realpath(f.path) in real)

    def _named(self, path: str) -> NoteFile:
        """By its listed name, by the full path that `context` gives, or by its bare name."""
        files = [file for file in self._found if path in (file.place, file.path)]
        files = files or [file for file in self._found if path == os.path.basename(file.path)]
        if len(files) > 1:
            places = ", ".join(file.place for file in files[:10])
            raise TheusError(f"{len(files)} memory files have that name. Pick one: {places}")
        if not files:
            raise TheusError(
                f"{path!r:.200} is not a note file in this project's memory folders. "
                "Call read_memory_file without path to list them."
            )
        if files[0] not in self._readable:
            raise TheusError(
                f"{files[0].place} links out of the memory folders, so it is not read whole. "
                "memory_search finds its notes."
            )
        return files[0]


def _within(lines: list[str], first: int, budget: int) -> str:
    def rest_from(number: int) -> str:
        return f"Cut to fit the budget: go on with line={number} (of {len(lines)}).\n"

    spent, end = 0, first - 1
    room = budget - estimate_tokens(rest_from(len(lines)))
    for number, line in enumerate(lines[first - 1 :], start=first):
        spent += estimate_tokens(line)
        if spent > budget:
            break
        end = number if spent <= room else end
    else:
        return "".join(lines[first - 1 :])
    if end < first:
        needed = estimate_tokens(lines[end]) + budget - room
        raise TheusError(f"A budget of {budget} does not hold line {first}. Raise it to {needed}.")
    return "".join(lines[first - 1 : end]) + rest_from(end + 1)
