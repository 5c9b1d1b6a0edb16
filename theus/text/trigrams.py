"""Rule out, in one pass over a text, most of the literals that it does not hold.

Invariant: a literal that the text holds, in any case, always passes. A few others may pass too.
"""

from collections.abc import Iterable
from itertools import compress

import numpy as np
from numpy.typing import NDArray

_HASH_BITS = 16
# Its zero byte shifts the fourth byte of a window out of the product.
_MIXER = np.uint32(0x9E377900)
_SHIFT = np.uint32(32 - _HASH_BITS)


def fold(text: str) -> bytes:
    """Lower-case ASCII, a byte for each character."""
    return text.encode("ascii", "replace").lower()


class TrigramFilter:
    """Passes a literal, of three characters or more, if the text has each of its triples."""

    def __init__(self, literals: Iterable[str]) -> None:
        self._literals = list(literals)
        triples = [_triples(fold(literal)) for literal in self._literals]
        self._triples = np.concatenate(triples)
        self._starts = np.cumsum([0, *map(len, triples[:-1])])

    def passed(self, folded: bytes) -> list[str]:
        is_present = np.zeros(1 << _HASH_BITS, bool)
        is_present[_triples(folded)] = True
        has_all = np.logical_and.reduceat(is_present.take(self._triples), self._starts)
        return list(compress(self._literals, has_all.tolist()))


def _triples(data: bytes) -> NDArray[np.intp]:
    """A hash of each run of three bytes."""
    windows = np.ndarray(max(len(data) - 2, 0), "<u4", data + b"\0", strides=(1,))
    hashes: NDArray[np.uint32] = windows * _MIXER
    hashes >>= _SHIFT
    return hashes.astype(np.intp)
