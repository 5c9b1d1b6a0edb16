"""Work each thing out once, and remember which questions it rested on.

Invariant: a result never depends on which files were resolved before, or an update would
differ from a rebuild. So a result that met a cycle is kept for the current file alone, and a
remembered result counts as deep as it was when first worked out.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")
_MAX_DEPTH = 60


class TooDeepError(Exception):
    """A chain of definitions is too long to follow."""


class Memo:
    def __init__(self) -> None:
        # The keys of the questions asked so far, for the innermost result being worked out.
        self.lookups: set[int] = set()
        self._shared: dict[Hashable, tuple[Any, set[int], int]] = {}
        self._own: dict[Hashable, tuple[Any, set[int], int]] = {}
        self._active: set[Hashable] = set()
        self._height = 0
        self._met_cycle = False

    def start_file(self) -> None:
        self.lookups, self._own = set(), {}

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
        value: T
        value, lookups, height = entry
        self.lookups |= lookups
        if height > self._height:
            self._height = height
        if len(self._active) + height > _MAX_DEPTH:
            raise TooDeepError
        return value

    def _work_out(self, key: Hashable, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        if len(self._active) >= _MAX_DEPTH:
            raise TooDeepError
        lookups, height, met_cycle = self.lookups, self._height, self._met_cycle
        self.lookups, self._height, self._met_cycle = set(), 0, False
        self._active.add(key)
        try:
            value = function(*arguments)
            kept = self._own if self._met_cycle else self._shared
            kept[key] = (value, self.lookups, self._height + 1)
            return value
        finally:
            self._active.discard(key)
            lookups |= self.lookups
            self.lookups = lookups
            self._height = max(height, self._height + 1)
            self._met_cycle |= met_cycle
