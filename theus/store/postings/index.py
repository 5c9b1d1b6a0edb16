"""All segments seen as one index of the live documents.

Invariant: nothing here shows a dead document. Documents and blocks are numbered by where they
happen to be stored, so a ranking may use those numbers to look things up but never to break a tie.
"""

import sqlite3
from bisect import bisect_right
from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress
from typing import NamedTuple

import numpy as np

from theus.store.postings.segment import BLOCK_ROW, Array, Segment, read_segments
from theus.text.documents import NODE_ROW

_CACHED_TERMS = 2048
_CACHED_DIMENSIONS = 1024
_LOW_BITS = 0xFFFF


class Matches(NamedTuple):
    """The documents that hold a term, in rising order, with how often and in which fields."""

    documents: Array
    counts: Array
    fields: Array


_NO_MATCHES = Matches(np.empty(0, np.intp), np.empty(0, np.uint8), np.empty(0, np.uint8))


class SearchIndex:
    """A snapshot: make a new one after the store has changed. `hidden` blocks count as dead."""

    def __init__(self, connection: sqlite3.Connection, hidden: Collection[int] = ()) -> None:
        self._segments = read_segments(connection)
        self._starts = [0, *accumulate(len(each.rows) for each in self._segments)]
        self._live_blocks = _joined([each.live_blocks for each in self._segments], np.dtype(bool))
        blocks = _joined([each.blocks for each in self._segments], BLOCK_ROW)
        if hidden:
            self._live_blocks = self._live_blocks & ~np.isin(blocks["block"], list(hidden))
        self._live = np.repeat(self._live_blocks, blocks["size"])
        self.size = int(np.count_nonzero(self._live))
        self._matches = lru_cache(_CACHED_TERMS)(self._load_matches)
        self._dimension = lru_cache(_CACHED_DIMENSIONS)(Segment.dimension)

        # For each document.
        self.keys = self._column("key")
        self.lengths = self._column("length")
        self.name_lengths = self._column("name_length")
        self.kinds = self._column("kind")
        stored_firsts = np.cumsum(blocks["size"], dtype=np.intp) - blocks["size"]
        blocks = blocks[self._live_blocks]
        self.block_of = np.repeat(np.arange(len(blocks)), blocks["size"])
        # For each block.
        self.block_numbers = blocks["block"]
        self.roles = blocks["role"]
        self.firsts = np.cumsum(blocks["size"], dtype=np.intp) - blocks["size"]
        # For each block, how many dead documents are stored before it.
        self._dead_before = stored_firsts[self._live_blocks] - self.firsts

    @cached_property
    def places(self) -> list[tuple[str | None, str | None]]:
        """The path and language of each block."""
        stored = chain.from_iterable(segment.places for segment in self._segments)
        return list(compress(stored, self._live_blocks.tolist()))

    def matches(self, term: int, field: int = 0) -> Matches:
        """Where `term` stands; with a `field`, only the documents that have it there.

        The arrays are shared, and must not be changed.
        """
        return self._matches(term, field)

    def label(self, document: int) -> str:
        stored = document + self._dead_before.item(self.block_of.item(document))
        at = bisect_right(self._starts, stored) - 1
        return self._segments[at].label(stored - self._starts[at])

    def address(self, document: int) -> tuple[int, int]:
        """The store's number for the document's block, and its position among the block's nodes."""
        block = self.block_of[document]
        return int(self.block_numbers[block]), document - int(self.firsts[block])

    def documents_of(self, keys: list[int]) -> list[int]:
        """The document with each node key, or -1."""
        # One pass over the keys' low bits, which is far cheaper than sorting them.
        is_wanted = np.zeros(_LOW_BITS + 1, bool)
        is_wanted[[key & _LOW_BITS for key in keys]] = True
        near = np.flatnonzero(is_wanted.take(self._low_keys))
        found = dict(zip(self.keys[near].tolist(), near.tolist(), strict=True))
        return [found.get(key, -1) for key in keys]

    def dot(self, vector: Array) -> Array:
        """The product of `vector` with each document's, reading only the dimensions it uses."""
        # Two vectors of length 127 cannot overflow 16 bits.
        products = np.zeros(len(self._live), np.int16)
        used = np.flatnonzero(vector).tolist()
        for segment, start in zip(self._segments, self._starts, strict=False):
            own = products[start : start + len(segment.rows)]
            for number in used:
                own += self._dimension(segment, number) * np.int16(vector[number])
        live: Array = products[self._live]
        return live

    def best(self, scores: Array, count: int, among: Array | None = None) -> list[int]:
        """Up to `count` documents with a score above 0, best first, ties by node key.

        `scores` are those of the documents `among`, or of all.
        """
        chosen = np.flatnonzero(scores > 0)
        if len(chosen) > count:
            kept = scores[chosen]
            chosen = chosen[kept >= np.partition(kept, -count)[-count]]
        documents = chosen if among is None else among[chosen]
        order = np.lexsort((self.keys[documents], -scores[chosen]))
        best: list[int] = documents[order[:count]].tolist()
        return best

    def _load_matches(self, term: int, field: int) -> Matches:
        parts = []
        for segment, start in zip(self._segments, self._starts, strict=False):
            if len(stored := segment.matches(term)):
                documents = np.add(stored["document"], start, dtype=np.intp)
                parts.append((documents, stored["count"], stored["fields"]))
        if not parts:
            return _NO_MATCHES
        found = Matches(*map(np.concatenate, zip(*parts, strict=True)))
        if field:
            found = _only(found, found.fields & field > 0)
        if self.size < len(self._live):
            found = _only(found, self._live[found.documents])
            found = found._replace(documents=self._renumbered[found.documents])
        return found

    @cached_property
    def _renumbered(self) -> Array:
        numbers: Array = np.cumsum(self._live) - 1
        return numbers

    @cached_property
    def _low_keys(self) -> Array:
        return self.keys.astype(np.uint16)

    def _column(self, name: str) -> Array:
        columns = [each.rows[name] for each in self._segments]
        column: Array = np.concatenate(columns) if columns else np.empty(0, NODE_ROW[name])
        return column if self.size == len(column) else column[self._live]


def _only(matches: Matches, kept: Array) -> Matches:
    return Matches(*(column[kept] for column in matches))


def _joined(arrays: list[Array], dtype: np.dtype[np.generic]) -> Array:
    if len(arrays) == 1:
        return arrays[0]
    return np.frombuffer(b"".join(each.tobytes() for each in arrays), dtype)
