"""Fuse keyword scores with what is known of code: names, paths, and the role of a file.

Invariant: a node's score is the sum of its named parts times its `priors`.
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
        priors: Array,
    ) -> None:
        self._index = index
        exact = weights.EXACT_ALONE if question.is_name else weights.EXACT_IN_TEXT
        self._node_parts = {
            "keywords": (1.0, keywords.nodes),
            "name": (weights.NAME, keywords.names),
            "exact": (exact, named),
        }
        self._named = named
        self.keywords = keywords.nodes
        self._added: dict[str, dict[int, float]] = {}

        self.matched = matched = np.flatnonzero((keywords.nodes > 0) | (named > 0))
        # How well each of `matched` matches by itself, whatever its file says.
        self.own = (
            keywords.nodes[matched]
            + weights.NAME * keywords.names[matched]
            + weights.EXACT_IN_TEXT * named[matched]
        ) * is_primary[matched]
        # Documents that match no word, yet were given a score.
        self._others: set[int] = set()

        blocks, own = index.block_of[matched], keywords.nodes[matched]
        self._matched_blocks = blocks
        self._best_in_file = np.full(len(index.firsts), 1e-9)
        np.maximum.at(self._best_in_file, blocks, own)
        # Cubed, so that many weak matches do not pass for a few good ones.
        several = np.bincount(blocks, own * own * own * is_primary[matched], len(index.firsts))
        self.file_parts = {
            "file": weights.FILE * keywords.files,
            "several": weights.SEVERAL * np.sqrt(several / (several.max() or 1)),
            "path": weights.FILE_NAME * keywords.file_names + weights.FOLDER * keywords.folders,
        }
        self.relevance = np.zeros(index.size)
        self.relevance[matched] = sum(self._parts(matched).values())
        self.priors = priors.copy()

    def best(self, allowed: Array, count: int) -> list[int]:
        documents = self._scored()
        documents = documents[allowed[documents]]
        return self._index.best(self.total(documents), count, documents)

    def total(self, documents: int | Array) -> Array:
        totals: Array = self.relevance[documents] * self.priors[documents]
        return totals

    def add(self, part: str, document: int, amount: float) -> None:
        added = self._added.setdefault(part, {})
        added[document] = added.get(document, 0.0) + amount
        self.relevance[document] += amount
        if not (self.keywords[document] > 0 or self._named[document] > 0):
            self._others.add(document)

    def put_first(self, documents: list[int]) -> None:
        """In this order, and far enough ahead that no discount for a repeat undoes it."""
        if not documents:
            return
        lead = float(self.total(self._scored()).max(initial=0)) or 1
        for place, document in enumerate(documents):
            self.priors[document] = 1
            total = lead * weights.OUTRIGHT * (1 + 1 / (place + 1))
            self.add("named", document, total - float(self.relevance[document]))

    def add_to_files(self, part: str, amounts: dict[int, float]) -> None:
        """`amounts` are by block. This comes before any other addition to the part."""
        if not amounts:
            return
        by_block = np.zeros(len(self._index.firsts))
        by_block[list(amounts)] = list(amounts.values())
        documents = self.matched[by_block[self._matched_blocks] != 0]
        shares = by_block[self._index.block_of[documents]] * self._share(documents)
        self._added[part] = dict(zip(documents.tolist(), shares.tolist(), strict=True))
        self.relevance[documents] += shares

    def explain(self, documents: list[int]) -> list[dict[str, float]]:
        own = {name: part.tolist() for name, part in self.parts(np.array(documents, int)).items()}
        explained = []
        for at, document in enumerate(documents):
            parts = {name: part[at] for name, part in own.items()}
            parts["role"] = sum(parts.values()) * (float(self.priors[document]) - 1)
            explained.append(parts)
        return explained

    def parts(self, documents: Array) -> dict[str, Array]:
        listed = documents.tolist()
        return self._parts(documents) | {
            name: np.array([added.get(document, 0.0) for document in listed])
            for name, added in self._added.items()
        }

    def _scored(self) -> Array:
        return np.append(self.matched, np.array(list(self._others), np.intp))

    def _share(self, documents: Array) -> Array:
        """What a file says counts for those of its nodes that say some of it themselves."""
        best = self._best_in_file[self._index.block_of[documents]]
        share: Array = np.sqrt(self.keywords[documents] / best)
        share[self._named[documents] > 0] = 1
        return share

    def _parts(self, documents: Array) -> dict[str, Array]:
        blocks, share = self._index.block_of[documents], self._share(documents)
        parts = {
            name: weight * part[documents] for name, (weight, part) in self._node_parts.items()
        }
        return parts | {name: part[blocks] * share for name, part in self.file_parts.items()}


def priors_of(index: SearchIndex, is_primary: Array, asked: int) -> Array:
    """Below 1 for tests, examples and the like, and for lesser kinds of node."""
    unasked = index.roles & (~asked & 0xFF)
    by_block = np.where(unasked > 0, weights.SUPPORTING, 1.0)
    by_block[unasked & (Role.HISTORY | Role.TRANSLATION) > 0] = weights.REMOTE
    priors: Array = by_block[index.block_of] * _KIND_FACTORS[index.kinds]
    priors[~is_primary] *= weights.RESTATING
    return priors
