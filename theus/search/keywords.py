"""Score every node by the question's words: BM25 over nodes and over files, and name coverage.

Invariant: a score is summed word by word in the question's order, from whole-number statistics
of the live documents, so it does not depend on how the index is laid out.
"""

import math

import numpy as np
from msgspec import Struct

from theus.search import weights
from theus.search.declared import restating
from theus.search.vocabulary import QueryTerm
from theus.store.postings.index import Matches, SearchIndex
from theus.store.postings.segment import Array
from theus.text.documents import DOC, NAME, OWNER, SIGNATURE


class KeywordScores(Struct, frozen=True):
    """Each runs from 0 to 1. `nodes` and `names` are by document, the rest by block."""

    nodes: Array
    names: Array
    files: Array
    file_names: Array
    folders: Array
    # How telling each of the question's words is.
    words: dict[str, float]


class Keywords:
    def __init__(self, index: SearchIndex) -> None:
        self._index = index
        self._blocks = len(index.firsts)
        self.is_primary = ~restating(index)
        self._size = int(np.count_nonzero(self.is_primary))
        self._is_primary_block = self.is_primary[index.firsts]
        self._primary_blocks = int(np.count_nonzero(self._is_primary_block))
        self._node_norms = _length_norms(index.lengths, weights.LENGTH)
        file_lengths = np.bincount(index.block_of, index.lengths, self._blocks)
        self._file_norms = _length_norms(file_lengths, weights.FILE_LENGTH)
        bits = np.arange(256)
        by_field = {
            NAME: weights.IN_NAME,
            OWNER: weights.IN_OWNER,
            SIGNATURE: weights.IN_SIGNATURE,
            DOC: weights.IN_DOC,
        }
        self._field_worth = np.sum(
            [(bits & bit > 0) * worth for bit, worth in by_field.items()], axis=0
        )

    def score(self, query_terms: list[QueryTerm]) -> KeywordScores:
        index = self._index
        nodes, names, name_words = np.zeros((3, index.size))
        files, folders = np.zeros((2, self._blocks))
        words = {}
        total = 0.0
        for query_term in query_terms:
            (documents, counts, fields), strength = _with_abbreviations(query_term)
            if not len(documents):
                continue
            blocks = index.block_of[documents]
            named = fields & NAME > 0
            in_files = np.bincount(blocks, counts + weights.FILE_IN_NAME * named, self._blocks)
            rarity = _rarity(self.is_primary[documents], self._size) * query_term.word.weight
            file_rarity = (
                _rarity(in_files * self._is_primary_block, self._primary_blocks)
                * query_term.word.weight
            )
            words[query_term.word.text] = rarity
            total += rarity

            worth = counts / self._node_norms[documents] + self._field_worth[fields]
            nodes[documents] += rarity * strength * worth / (worth + weights.SATURATION)
            worth = in_files / self._file_norms
            files += file_rarity * worth / (worth + weights.FILE_SATURATION)
            names[documents[named]] += rarity * strength[named]
            name_words[documents[named]] += strength[named]
            in_folder = (fields & OWNER > 0) & (index.firsts[blocks] == documents)
            folders[blocks[in_folder]] += rarity
        total = total or 1.0
        # A name fits as far as it covers the question, and the question covers it.
        fitting = np.flatnonzero(names > 0)
        covered = np.minimum(name_words[fitting] / np.maximum(index.name_lengths[fitting], 1), 1)
        names[fitting] = np.cbrt(names[fitting] / total) * (0.2 + 0.8 * covered)
        return KeywordScores(
            _relative(nodes, self.is_primary),
            names,
            _relative(files, self._is_primary_block),
            names[index.firsts],
            np.sqrt(folders / total),
            words,
        )


def _with_abbreviations(query_term: QueryTerm) -> tuple[Matches, Array]:
    """The word's matches and its abbreviations' as one list, with what each counts for."""
    if not query_term.short:
        return query_term.matches, np.ones(len(query_term.matches.documents))
    columns = [
        np.concatenate(each)
        for each in zip(query_term.matches, *query_term.short.values(), strict=True)
    ]
    documents, first, inverse = np.unique(columns[0], return_index=True, return_inverse=True)
    fields = np.zeros(len(documents), np.uint8)
    np.bitwise_or.at(fields, inverse, columns[2])
    spelled_out = first < len(query_term.matches.documents)
    return Matches(documents, columns[1][first], fields), np.where(
        spelled_out, 1, weights.ABBREVIATION
    )


def _length_norms(lengths: Array, share: float) -> Array:
    average = max(int(lengths.sum()), 1) / max(int(np.count_nonzero(lengths)), 1)
    norms: Array = 1 - share + lengths * (share / average)
    return norms


def _rarity(holding: Array, among: int) -> float:
    holders = int(np.count_nonzero(holding))
    return math.log(1 + (among - holders + 0.5) / (holders + 0.5))


def _relative(scores: Array, is_primary: Array) -> Array:
    best = (scores * is_primary).max(initial=0) or scores.max(initial=0)
    relative: Array = np.minimum(scores / (best or 1), 1)
    return relative
