"""Hashed vectors of a name's character pairs and triples: names spelled alike lie close.

Invariant: a vector depends on the name alone, through integer arithmetic and exactly rounded
operations, so it is the same on every platform.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from theus.text.terms import spellings

MODEL = "theus-char-ngrams-1"
DIM = 256
# The length of every vector that is not zero, up to rounding.
SCALE = 127

_LONGEST_NAME = 200
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CODE_POINT_BITS = np.uint64(21)
_HALF, _SLOT_SHIFT = np.uint64(32), np.uint64(55)
# A hash picks one of these slots: a dimension and a sign.
_DIMENSIONS = np.arange(2 * DIM) >> 1
_SIGNS = 1.0 - 2 * (np.arange(2 * DIM) & 1)
_BATCH = 4096


def embed(names: Sequence[str]) -> NDArray[np.int8]:
    """One row for each name."""
    vectors = np.zeros((len(names), DIM), np.int8)
    for start in range(0, len(names), _BATCH):
        _fill(vectors[start : start + _BATCH].ravel(), names[start : start + _BATCH])
    return vectors


def _fill(vectors: NDArray[np.int8], names: Sequence[str]) -> None:
    """Most coordinates stay zero, so the work is done for each gram and not for each of them."""
    spelled = spellings([name[:_LONGEST_NAME] for name in names])
    letters = np.frombuffer("".join(spelled).encode("utf-32-le"), "<u4").astype(np.uint64)
    pairs = letters[:-1] << _CODE_POINT_BITS | letters[1:]
    grams = np.concatenate([pairs, pairs[:-1] << _CODE_POINT_BITS | letters[2:]]) * _MIXER
    slots = ((grams ^ grams >> _HALF) * _MIXER >> _SLOT_SHIFT).view(np.int64)
    letter_rows = np.arange(len(names)).repeat(list(map(len, spelled)))
    rows = np.concatenate([letter_rows[:-1], letter_rows[:-2]])
    within_name = rows == np.concatenate([letter_rows[1:], letter_rows[2:]])
    signs = _SIGNS[slots] * within_name
    cells = rows * DIM + _DIMENSIONS[slots]
    sums = np.bincount(cells, signs)[cells]
    # The signs of a cell's grams add up to its sum, so this adds up the cells' squares.
    lengths = np.sqrt(np.maximum(np.bincount(rows, sums * signs), 1))
    vectors[cells] = np.rint(sums * (SCALE / lengths)[rows])
