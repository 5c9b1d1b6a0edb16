"""Work each thing out once, and remember which questions it rested on.

Invariant: a result never depends on which files were resolved before, or an update would
differ from a rebuild. So a result that met a cycle is kept for the current file alone, and a
remembered result counts as deep as it was when first worked out.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from msgspec import Struct

T = TypeVar("T")
_MAX_DEPTH = 60


class TooDeepError(Exception):
    """A chain of definitions is too long to follow."""


class _Entry(Struct):
    """A result, the questions that it asked itself, and the results that it was made from."""

    lookups: list[int]
    parts: list["_Entry"]
    value: Any = None
    height: int = 0
    # The number of the last file whose questions were gathered from it.
    gathered: int = 0


class Memo:
    def __init__(self) -> None:
        # The keys of the questions asked so far, for the innermost result being worked out.
        self.lookups: list[int] = []
        self._parts: list[_Entry] = []
        self._shared: dict[Hashable, _Entry] = {}
        self._own: dict[Hashable, _Entry] = {}
        self._active: set[Hashable] = set()
        self._height = self._file = 0
        self._met_cycle = False

    def start_file(self) -> None:
        self.lookups, self._parts, self._own = [], [], {}
        self._file += 1

    def finish_file(self) -> set[int]:
        """The keys of all the questions that the file's results rest on."""
        keys, entries, file = self.lookups, self._parts, self._file
        for entry in entries:
            if entry.gathered != file:
                entry.gathered = file
                keys += entry.lookups
                entries += entry.parts
        return set(keys)

    def recall(self, function: Callable[..., T], *arguments: Hashable) -> T | None:
        """`function(*arguments)`, or None if that is what is being worked out."""
        key = (function, *arguments)
        entry = self._shared.get(key)
        if entry is None:
            entry = self._own.get(key)
            if entry is None and key not in self._active:
                return self._work_out(key, function, arguments)
            self._met_cycle = True
            if entry is None:
                return None
        self._parts.append(entry)
        height = entry.height
        if height > self._height:
            self._height = height
        if len(self._active) + height > _MAX_DEPTH:
            raise TooDeepError
        value: T = entry.value
        return value

    def _work_out(self, key: Hashable, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        active = self._active
        if len(active) >= _MAX_DEPTH:
            raise TooDeepError
        lookups, parts, height, met_cycle = self.lookups, self._parts, self._height, self._met_cycle
        entry = _Entry([], [])
        parts.append(entry)
        self.lookups, self._parts = entry.lookups, entry.parts
        self._height, self._met_cycle = 0, False
        active.add(key)
        try:
            value = entry.value = function(*arguments)
            (self._own if self._met_cycle else self._shared)[key] = entry
            return value
        finally:
            active.remove(key)
            self.lookups, self._parts = lookups, parts
            entry.height = self._height + 1
            self._height = height if height > entry.height else entry.height
            self._met_cycle |= met_cycle
