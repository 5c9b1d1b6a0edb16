"""Say which frameworks' words a text holds, in one pass over it for all of them.

Invariant: the answer is that of a search for each word and pattern in turn.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from theus.frameworks.spec import Framework

_WINDOW, _HASH_BITS = 4, 16
_MIXER = np.uint32(0x9E3779B1)
# The pass costs as much as this many searches.
_FEW_WORDS = 10
# What a pattern without alternatives at its top level must start with.
_HEAD = re.compile(r"(?:(?:\w|\\\W)(?![*?{]))*")
_INNERMOST = re.compile(r"\\.|\[[^\]\\]*\]|\([^()\[\\]*\)")

_compiled = cache(re.compile)


class Opening(NamedTuple):
    """A framework that applies, and those of its words and patterns that the text may hold."""

    framework: Framework
    words: list[str]
    patterns: list[str]


class Gates:
    def __init__(self, frameworks: Iterable[Framework]) -> None:
        self._gates = [
            (each, frozenset(each.words), [(_head(pattern), pattern) for pattern in each.patterns])
            for each in frameworks
        ]
        literals = {word for _, words, _ in self._gates for word in words}
        literals.update(head for _, _, patterns in self._gates for head, _ in patterns)
        self._sifted = sorted(word for word in literals if len(word) >= _WINDOW)
        if len(self._sifted) < _FEW_WORDS:
            self._sifted = []
        self._unsifted = literals.difference(self._sifted)
        hashes = [_hashes(word) for word in self._sifted]
        self._starts = np.cumsum([0, *map(len, hashes)])[:-1]
        self._hashes = np.concatenate([_hashes(""), *hashes])

    def opened(self, path: str, text: str) -> list[Opening]:
        likely, openings = self._likely(text), []
        for framework, words, headed in self._gates:
            if framework.path and not _compiled(framework.path).search(path):
                continue
            own = list(words & likely)
            patterns = [pattern for head, pattern in headed if head in likely]
            if (
                not (words or headed)
                or any(map(text.__contains__, own))
                or any(_compiled(pattern).search(text) for pattern in patterns)
            ):
                openings.append(Opening(framework, own, patterns))
        return openings

    def _likely(self, text: str) -> set[str]:
        """A word passes if the text has each of its runs of four bytes."""
        if not self._sifted:
            return self._unsifted
        present = np.zeros(1 << _HASH_BITS, bool)
        present[_hashes(text)] = True
        passed = np.logical_and.reduceat(present[self._hashes], self._starts).nonzero()[0]
        return self._unsifted.union(map(self._sifted.__getitem__, passed.tolist()))


def _hashes(text: str) -> NDArray[np.intp]:
    data = text.encode(errors="replace")
    hashes = np.ndarray(max(len(data) - _WINDOW + 1, 0), "<u4", data, strides=(1,)) * _MIXER
    hashes >>= np.uint32(32 - _HASH_BITS)
    indices: NDArray[np.intp] = hashes.astype(np.intp)
    return indices


def _head(pattern: str) -> str:
    """The literal that every match starts with, which may be empty."""
    top, count = pattern, 1
    while count:
        top, count = _INNERMOST.subn("", top)
    head = _HEAD.match(pattern)
    return re.sub(r"\\(.)", r"\1", head[0]) if head and "|" not in top else ""
