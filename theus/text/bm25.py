"""BM25 over a few thousand texts that are in no index, such as commit messages."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theus.text.terms import END_OF_TEXT, term

Array = NDArray[Any]
_SATURATION, _LENGTH = 1.2, 0.75


class TermBags:
    """`packed` is what `packed_terms_of` gives for the texts."""

    def __init__(self, packed: bytes) -> None:
        terms = np.frombuffer(packed, "<u8")
        is_end = terms == END_OF_TEXT
        self.size = int(np.count_nonzero(is_end))
        self._terms, self._texts = terms[~is_end], np.cumsum(is_end)[~is_end]
        self.lengths = np.bincount(self._texts, minlength=self.size)

    def counts(self, words: Collection[str]) -> Array:
        """A row for each text, and a column for each word."""
        wanted = np.array([term(word) for word in words], "<u8")
        order, at = wanted.argsort(), np.flatnonzero(np.isin(self._terms, wanted))
        counts = np.zeros((self.size, len(words)))
        columns = order[wanted.searchsorted(self._terms[at], sorter=order)]
        np.add.at(counts, (self._texts[at], columns), 1)
        return counts

    def holders(self, terms: Collection[int]) -> dict[int, Array]:
        """For each of the terms that occurs: the number of the text of each occurrence."""
        at = np.flatnonzero(np.isin(self._terms, np.array(list(terms), "<u8")))
        at = at[self._terms[at].argsort(kind="stable")]
        found, starts = np.unique(self._terms[at], return_index=True)
        return dict(zip(found.tolist(), np.split(self._texts[at], starts[1:]), strict=False))

    def scores(self, words: Mapping[str, float]) -> Array:
        """`words` say what each weighs, apart from its rarity among these texts."""
        counts = self.counts(words)
        return bm25(counts, self.lengths, np.array(list(words.values())) * rarity(counts))


def rarity(counts: Array) -> Array:
    holders = np.count_nonzero(counts, axis=0)
    rare: Array = np.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
    return rare


def bm25(counts: Array, lengths: Array, weights: Array) -> Array:
    norms = 1 - _LENGTH + _LENGTH * lengths / max(lengths.sum() / max(len(lengths), 1), 1)
    scores: Array = counts / (counts + _SATURATION * norms[:, None]) @ weights
    return scores
