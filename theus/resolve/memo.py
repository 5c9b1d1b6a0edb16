"""Work each thing out once, and remember which questions it rested on and how many steps it took.

Invariant: neither a result nor a file's count of steps depends on which files were resolved
before, or an update would differ from a rebuild. A remembered result is used only where working
it out again would go the same way, and it costs each file what it cost the first.

Cycles are found as in Tarjan's algorithm. A result that leads back to one still being worked out
is provisional: it lasts until the head of its strongly connected component is done. The head's
result is shared, except with the members of its component when one of them is asked for first.
"""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeVar

from msgspec import Struct

T = TypeVar("T")
_MAX_DEPTH = 60
# About 150 MB. Forgetting them changes no result.
_MOST_KEPT = 300_000
_TOO_DEEP = f"a chain of more than {_MAX_DEPTH} definitions is not followed"


class LimitError(Exception):
    """A limit was reached, and the message says which. With none, the file used up its steps."""


class _Entry(Struct):
    """A result, the questions that it asked itself, and the results that it was made from."""

    lookups: list[int]
    parts: list["_Entry"]
    # The number of the last file that was charged for it.
    charged: int
    # The lowest place on Tarjan's stack that it leads back to, or else its own.
    lowlink: int = 0
    value: Any = None
    height: int = 0
    # Its own steps, without those of its parts.
    steps: int = 0
    # A bit for each key that was provisional anywhere below it.
    cyclic: int = 0


@cache
def _unfinished(index: int) -> _Entry:
    """What is found at a place on the stack while its result is being worked out."""
    return _Entry([], [], 0, index)


class Memo:
    def __init__(self, max_steps: int) -> None:
        self._max_steps = max_steps
        self._shared: dict[Hashable, _Entry] = {}
        # Tarjan's stack: what is being worked out, and what is provisional.
        self._open: dict[Hashable, _Entry] = {}
        self._bits: dict[Hashable, int] = {}
        self._open_bits = self._file = 0
        # How much longer the chain of what is being worked out may grow.
        self._room = _MAX_DEPTH
        self.start_file()

    def start_file(self) -> None:
        if len(self._shared) > _MOST_KEPT:
            self._shared, self._bits = {}, {}
        self._file += 1
        self._entry = _Entry([], [], self._file)
        # The keys of the questions asked so far, for the innermost result being worked out.
        self.lookups = self._entry.lookups
        self._asked: set[int] = set()
        self.steps = 0

    def finish_file(self) -> set[int]:
        """The keys of all the questions that the file's results rest on."""
        self._asked.update(self.lookups)
        return self._asked

    def spend(self, steps: int) -> None:
        """Count work that grows with the repository, and asks no question for each step."""
        self._entry.steps += steps
        self.steps += steps
        if self.steps > self._max_steps:
            raise LimitError

    def recall(self, function: Callable[..., T], *arguments: Hashable) -> T | None:
        """`function(*arguments)`, or None if that is what is being worked out."""
        key, asker = (function, *arguments), self._entry
        asker.steps += 1
        self.steps += 1
        entry = self._shared.get(key)
        if entry is None or entry.cyclic & self._open_bits or entry.height > self._room:
            entry = self._open.get(key) or self._work_out(key, function, arguments)
            if entry.lowlink < asker.lowlink:
                asker.lowlink = entry.lowlink
        elif entry.charged != self._file:
            self._charge(entry)
        if self.steps > self._max_steps:
            raise LimitError
        if entry.height > self._room:
            raise LimitError(_TOO_DEEP)
        asker.parts.append(entry)
        if entry.height > asker.height:
            asker.height = entry.height
        if entry.cyclic:
            asker.cyclic |= entry.cyclic
        value: T = entry.value
        return value

    def _work_out(
        self, key: Hashable, function: Callable[..., Any], arguments: tuple[Any, ...]
    ) -> _Entry:
        if self.steps > self._max_steps:
            raise LimitError
        if not self._room:
            raise LimitError(_TOO_DEEP)
        asker, stack, open_bits = self._entry, self._open, self._open_bits
        index = len(stack)
        stack[key] = _unfinished(index)
        entry = self._entry = _Entry([], [], self._file, index)
        self.lookups = entry.lookups
        self._open_bits |= self._bits.get(key, 0)
        self._room -= 1
        try:
            entry.value = function(*arguments)
        except LimitError:
            entry.lowlink = index
            raise
        finally:
            self._room += 1
            self._entry, self.lookups = asker, asker.lookups
            self._asked.update(entry.lookups)
            entry.height += 1
            entry.steps += len(entry.lookups)
            self.steps += len(entry.lookups)
            if entry.lowlink == index:
                self._open_bits = open_bits
                while len(stack) > index:
                    stack.popitem()
        if entry.lowlink == index:
            self._shared[key] = entry
        else:
            stack[key] = entry
            bit = self._bits.setdefault(key, 1 << len(self._bits))
            entry.cyclic |= bit
            self._open_bits |= bit
        return entry

    def _charge(self, first: _Entry) -> None:
        """Take on the steps and questions of a result from another file, and of its parts."""
        entries, file, ask, steps = [first], self._file, self._asked.update, 0
        for entry in entries:
            if entry.charged != file:
                entry.charged = file
                steps += entry.steps
                ask(entry.lookups)
                entries += entry.parts
        self.steps += steps
