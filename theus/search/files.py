"""A search's scores by file, for choosing lines inside the best files."""

import numpy as np
from msgspec import Struct

from theus.model.graph import Node
from theus.search.question import Question
from theus.search.signals import Scores
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.store.reader import Reader
from theus.text.documents import KIND_CODES

_CODE_FILES = [
    code for (type_, kind), code in KIND_CODES.items() if type_ == "file" and kind != "notes"
]


class FileMatch(Struct, frozen=True):
    """`nodes` are the file and its symbols. `parts` are those of `--explain`, for each of them."""

    nodes: list[Node]
    parts: dict[str, Array]
    # The parts that are the whole file's.
    file_parts: dict[str, float]
    # As bits. Main code has none.
    roles: int


class FileRanking:
    """`words` say how telling each word of the question is."""

    def __init__(
        self,
        reader: Reader,
        index: SearchIndex,
        scores: Scores,
        allowed: Array,
        question: Question,
        words: dict[str, float],
    ) -> None:
        self._reader, self._index, self._scores = reader, index, scores
        self.question, self.words = question, words
        best = np.maximum.reduceat(scores.relevance * scores.priors * allowed, index.firsts)
        blocks = np.flatnonzero(
            allowed[index.firsts] & np.isin(index.kinds[index.firsts], _CODE_FILES)
        )
        blocks = blocks[np.lexsort((index.keys[index.firsts[blocks]], -best[blocks]))]
        self._blocks = {index.places[block][0] or "": block for block in blocks.tolist()}
        # The files that match at all, best first.
        self.paths = list(self._blocks)[: np.count_nonzero(best[blocks] > 0)]
        worded = np.maximum.reduceat(scores.keywords * scores.priors * allowed, index.firsts)[
            blocks
        ]
        # The same by the words of their best symbol alone, whatever they are called.
        order = np.argsort(-worded, kind="stable")[: np.count_nonzero(worded > 0)]
        self.by_words = [self.paths[at] for at in order.tolist()]

    def roles_of(self, path: str) -> int | None:
        """None if the file is not indexed, or does not pass the filters."""
        return int(self._index.roles[self._blocks[path]]) if path in self._blocks else None

    def match(self, path: str) -> FileMatch:
        block, index = self._blocks[path], self._index
        nodes = self._reader.nodes_of(int(index.block_numbers[block]))
        documents = np.arange(len(nodes)) + index.firsts[block]
        parts = self._scores.parts(documents) | {"total": self._scores.total(documents)}
        file_parts = {name: float(part[block]) for name, part in self._scores.file_parts.items()}
        return FileMatch(nodes, parts, file_parts, int(index.roles[block]))
