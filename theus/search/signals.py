"""Fuse keyword scores with what is known of code: names, paths, and the role of a file.

Invariant: a node's score is the sum of its named parts times its `standing`.
"""

import numpy as np

from theus.search import weights
from theus.search.keywords import KeywordScores
from theus.search.question import Question
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.text.documents import KIND_CODES
from theus.text.roles import Role

_FACTORS = {
    **dict.fromkeys(("variable", "field", "constant", "section", "package"), weights.MINOR_KIND),
    # A file of notes says nothing that its notes do not.
    "notes": 0.0,
    # It repeats the questions of a session, and would outrank their answers.
    "summary": weights.REMOTE,
}
_KIND_FACTORS = np.array([_FACTORS.get(kind, 1.0) for _, kind in KIND_CODES])


class Scores:
    """Arrays are by document. Parts are worked out again only for the results that are shown."""

    def __init__(
        self,
        index: SearchIndex,
        question: Question,
        keywords: KeywordScores,
        named: Array,
        is_primary: Array,
    ) -> None:
        self._index = index
        exact = weights.EXACT_ALONE if question.is_name else weights.EXACT_IN_TEXT
        self._node_parts = {
            "keywords": (1.0, keywords.nodes),
            "name": (weights.NAME, keywords.names),
            "exact": (exact, named),
        }
        self._named = named
        self._keywords = keywords.nodes
        self._added: dict[str, Array] = {}
        # How well a node matches by itself, whatever its file says.
        self.own = keywords.nodes + weights.NAME * keywords.names + weights.EXACT_IN_TEXT * named
        self.own *= is_primary

        matched = np.flatnonzero((keywords.nodes > 0) | (named > 0))
        units, own = index.unit_of[matched], keywords.nodes[matched]
        self._best_in_file = np.full(len(index.firsts), 1e-9)
        np.maximum.at(self._best_in_file, units, own)
        # Cubed, so that many weak matches do not pass for a few good ones.
        several = np.bincount(units, own * own * own * is_primary[matched], len(index.firsts))
        self._file_parts = {
            "file": weights.FILE * keywords.files,
            "several": weights.SEVERAL * np.sqrt(several / (several.max() or 1)),
            "path": weights.FILE_NAME * keywords.file_names + weights.FOLDER * keywords.folders,
        }
        self.relevance = np.zeros(index.size)
        self.relevance[matched] = sum(self._parts(matched).values())
        # Below 1 for tests, examples and the like, and for lesser kinds of node.
        self.standing = _standing(index, question.roles)
        self.standing[~is_primary] *= weights.RESTATING

    @property
    def totals(self) -> Array:
        totals: Array = self.relevance * self.standing
        return totals

    def add(self, part: str, documents: int | Array, amounts: float | Array) -> None:
        if part not in self._added:
            self._added[part] = np.zeros(self._index.size)
        self._added[part][documents] += amounts
        self.relevance[documents] += amounts

    def put_first(self, documents: list[int]) -> None:
        """In this order, and far enough ahead that no discount for a repeat undoes it."""
        lead = float(self.totals.max(initial=0)) or 1
        for place, document in enumerate(documents):
            self.standing[document] = 1
            total = lead * weights.OUTRIGHT * (1 + 1 / (place + 1))
            self.add("named", document, total - self.relevance[document])

    def add_to_file(self, part: str, unit: int, amount: float) -> None:
        documents = np.arange(*self._index.unit_of.searchsorted([unit, unit + 1]))
        self.add(part, documents, amount * self._share(documents))

    def explain(self, document: int) -> dict[str, float]:
        parts = {name: float(part[0]) for name, part in self._parts(np.array([document])).items()}
        parts |= {name: float(amounts[document]) for name, amounts in self._added.items()}
        parts["role"] = sum(parts.values()) * (float(self.standing[document]) - 1)
        return parts

    def _share(self, documents: Array) -> Array:
        """What a file says counts for those of its nodes that say some of it themselves."""
        best = self._best_in_file[self._index.unit_of[documents]]
        share: Array = np.sqrt(self._keywords[documents] / best)
        share[self._named[documents] > 0] = 1
        return share

    def _parts(self, documents: Array) -> dict[str, Array]:
        units, share = self._index.unit_of[documents], self._share(documents)
        parts = {
            name: weight * part[documents] for name, (weight, part) in self._node_parts.items()
        }
        return parts | {name: part[units] * share for name, part in self._file_parts.items()}


def _standing(index: SearchIndex, asked: int) -> Array:
    unasked = index.roles & (~asked & 0xFF)
    by_unit = np.where(unasked > 0, weights.SUPPORTING, 1.0)
    by_unit[unasked & (Role.HISTORY | Role.TRANSLATION) > 0] = weights.REMOTE
    standing: Array = by_unit[index.unit_of] * _KIND_FACTORS[index.kinds]
    return standing
