"""Cut the difference between two texts of a file into small edits."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

# A longer run of added lines is several edits, so that a budget can hold a part of it.
_MOST_LINES = 12
# Of a longer run of removed lines, the rest is counted.
_MOST_REMOVED = 60


class Edit(NamedTuple):
    """`removed` stood before the line `at` of the new text, and `added` stand from there on."""

    at: int
    removed: list[str]
    added: range


def edits_between(old: str, new: list[str]) -> Iterator[Edit]:
    before = [line.rstrip() for line in old.split("\n")]
    for tag, start, end, first, last in SequenceMatcher(None, before, new).get_opcodes():
        removed, added = list(filter(None, before[start:end])), range(first + 1, last + 1)
        for at in range(0, max(len(added), bool(removed)) if tag != "equal" else 0, _MOST_LINES):
            yield Edit(first + 1, [] if at else _opening(removed), added[at : at + _MOST_LINES])


def _opening(removed: list[str]) -> list[str]:
    rest = len(removed) - _MOST_REMOVED
    return [*removed[:_MOST_REMOVED], f"… and {rest:,} more removed lines"] if rest > 1 else removed
