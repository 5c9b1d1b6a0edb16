"""Fuse keyword scores with what is known of code: names, paths, and the role of a file.

Invariant: a node's score is the sum of its named parts times its `standing`.
"""

from dataclasses import dataclass

import numpy as np

from theus.search import weights
from theus.search.keywords import KeywordScores
from theus.search.question import Question
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.text.documents import KIND_CODES
from theus.text.roles import Role

_MINOR_KINDS = ("variable", "field", "constant", "section", "package")
_KIND_FACTORS = np.array(
    [weights.MINOR_KIND if kind in _MINOR_KINDS else 1.0 for _, kind in KIND_CODES]
)


@dataclass
class Scores:
    """Each array is by document."""

    parts: dict[str, Array]
    # Below 1 for tests, examples and the like, and for lesser kinds of node.
    standing: Array

    def relevance(self) -> Array:
        return sum(self.parts.values(), np.zeros(len(self.standing)))

    def explain(self, document: int) -> dict[str, float]:
        parts = {name: float(part[document]) for name, part in self.parts.items()}
        parts["role"] = sum(parts.values()) * (float(self.standing[document]) - 1)
        return parts


def fuse(index: SearchIndex, question: Question, keywords: KeywordScores, named: Array) -> Scores:
    # What a file says counts for those of its nodes that say some of it themselves.
    best_in_file = np.maximum.reduceat(keywords.nodes, index.firsts)
    share = keywords.nodes / np.maximum(best_in_file, 1e-9)[index.unit_of]
    share = np.maximum(np.sqrt(share), named > 0)
    # Cubed, so that many weak matches do not pass for a few good ones.
    several = np.add.reduceat(keywords.nodes * keywords.nodes * keywords.nodes, index.firsts)
    several = np.sqrt(several / (several.max() or 1))
    path = weights.FILE_NAME * keywords.file_names + weights.FOLDER * keywords.folders
    parts = {
        "keywords": keywords.nodes,
        "name": weights.NAME * keywords.names,
        "exact": (weights.EXACT_ALONE if question.is_name else weights.EXACT_IN_TEXT) * named,
        "file": weights.FILE * keywords.files[index.unit_of] * share,
        "path": path[index.unit_of] * share,
        "several": weights.SEVERAL * several[index.unit_of] * share,
    }
    return Scores(parts, _standing(index, question))


def _standing(index: SearchIndex, question: Question) -> Array:
    unasked = index.roles & (~question.roles & 0xFF)
    by_unit = np.where(unasked > 0, weights.SUPPORTING, 1.0)
    by_unit[unasked & (Role.HISTORY | Role.TRANSLATION) > 0] = weights.REMOTE
    standing: Array = by_unit[index.unit_of] * _KIND_FACTORS[index.kinds]
    return standing
