"""Hashed vectors of a name's character pairs and triples: names spelled alike lie close.

Invariant: a vector depends on the name alone, through integer arithmetic and exactly rounded
operations, so it is the same on every platform.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from theus.text.terms import words

MODEL = "theus-char-ngrams-1"
DIM = 256
# The length of every vector that is not zero, up to rounding.
SCALE = 127

_LONGEST_NAME = 200
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CODE_POINT_BITS = np.uint64(21)
_BATCH = 4096


def embed(names: Sequence[str]) -> NDArray[np.int8]:
    """One row for each name."""
    vectors = np.empty((len(names), DIM), np.int8)
    for start in range(0, len(names), _BATCH):
        vectors[start : start + _BATCH] = _embed_batch(names[start : start + _BATCH])
    return vectors


def _embed_batch(names: Sequence[str]) -> NDArray[np.int8]:
    spelled = [f" {' '.join(words(name[:_LONGEST_NAME]))} " for name in names]
    letters = np.frombuffer("".join(spelled).encode("utf-32-le"), "<u4").astype(np.uint64)
    rows = np.repeat(np.arange(len(names)), [len(name) for name in spelled])
    pairs = letters[:-1] << _CODE_POINT_BITS | letters[1:]
    triples = pairs[:-1] << _CODE_POINT_BITS | letters[2:]
    grams = np.concatenate([pairs, triples]) * _MIXER
    grams = ((grams ^ grams >> np.uint64(32)) * _MIXER >> np.uint64(55)).astype(np.intp)
    first_rows = np.concatenate([rows[:-1], rows[:-2]])
    within_name = first_rows == np.concatenate([rows[1:], rows[2:]])
    signs = (1 - 2 * (grams & 1)) * within_name
    sums = np.bincount(first_rows * DIM + (grams >> 1), signs, len(names) * DIM).reshape(-1, DIM)
    lengths = np.sqrt(np.maximum(np.einsum("ij,ij->i", sums, sums), 1))
    scaled: NDArray[np.int8] = np.rint(sums * (SCALE / lengths)[:, None]).astype(np.int8)
    return scaled
