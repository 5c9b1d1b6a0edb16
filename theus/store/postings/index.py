"""All segments seen as one index of the live documents.

Invariant: nothing here shows a dead document. Documents and units are numbered by where they
happen to be stored, so a ranking may use those numbers to look things up but never to break a tie.
"""

import sqlite3
from bisect import bisect_right
from collections.abc import Collection
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from theus.store.postings.segment import MATCH, UNIT_ROW, Array, read_segments
from theus.text.documents import NODE_ROW


class Matches(NamedTuple):
    """The documents that hold a term, in rising order, with how often and in which fields."""

    documents: Array
    counts: Array
    fields: Array


_NO_MATCHES = Matches(np.empty(0, np.intp), np.empty(0, np.uint8), np.empty(0, np.uint8))


class SearchIndex:
    """A snapshot: make a new one after the store has changed. `hidden` units count as dead."""

    def __init__(self, connection: sqlite3.Connection, hidden: Collection[int] = ()) -> None:
        self._segments = read_segments(connection)
        self._starts = [0, *accumulate(len(each.rows) for each in self._segments)]
        self._live_units = _joined([each.live_units for each in self._segments], np.dtype(bool))
        units = _joined([each.units for each in self._segments], UNIT_ROW)
        if hidden:
            self._live_units = self._live_units & ~np.isin(units["unit"], list(hidden))
        self._live = np.repeat(self._live_units, units["size"])
        self._stored_at = np.flatnonzero(self._live)
        self._renumbered = np.cumsum(self._live) - 1
        self.size = len(self._stored_at)

        # For each document.
        self.keys = self._column("key")
        self.lengths = self._column("length")
        self.name_lengths = self._column("name_length")
        self.kinds = self._column("kind")
        units = units[self._live_units]
        self.unit_of = np.repeat(np.arange(len(units)), units["size"])
        # For each unit.
        self.unit_numbers = units["unit"]
        self.roles = units["role"]
        self.firsts = np.cumsum(units["size"], dtype=np.intp) - units["size"]

    @cached_property
    def places(self) -> list[tuple[str | None, str | None]]:
        """The path and language of each unit."""
        stored = (place for segment in self._segments for place in segment.places)
        return [place for place, live in zip(stored, self._live_units, strict=True) if live]

    def matches(self, term: int, field: int = 0) -> Matches:
        """Where `term` stands; with a `field`, only the documents that have it there."""
        found = [segment.matches(term) for segment in self._segments]
        if not any(map(len, found)):
            return _NO_MATCHES
        stored = _joined(found, MATCH)
        starts = np.repeat(np.array(self._starts[:-1], np.intp), [len(each) for each in found])
        documents = stored["document"] + starts
        live = self._live[documents]
        if field:
            live &= stored["fields"] & field > 0
        return Matches(
            self._renumbered[documents[live]], stored["count"][live], stored["fields"][live]
        )

    def label(self, document: int) -> str:
        stored = int(self._stored_at[document])
        at = bisect_right(self._starts, stored) - 1
        return self._segments[at].label(stored - self._starts[at])

    def labels(self) -> list[str]:
        """The label of each document."""
        stored: list[bytes] = []
        for text, ends in (segment.labels for segment in self._segments):
            stored += (text[start:end] for start, end in pairwise(ends.tolist()))
        return [stored[at].decode() for at in self._stored_at.tolist()]

    def address(self, document: int) -> tuple[int, int]:
        """The store's number for the document's unit, and its position among that unit's nodes."""
        unit = self.unit_of[document]
        return int(self.unit_numbers[unit]), document - int(self.firsts[unit])

    def documents_of(self, keys: list[int]) -> list[int]:
        """The document with each node key, or -1."""
        wanted = np.array(keys, np.uint64)
        order, ordered = self._by_key
        at = np.minimum(ordered.searchsorted(wanted), self.size - 1)
        found: list[int] = np.where(ordered[at] == wanted, order[at], -1).tolist()
        return found

    def dot(self, vector: Array) -> Array:
        """The product of `vector` with each document's, reading only the dimensions it uses."""
        # Two vectors of length 127 cannot overflow 16 bits.
        products = np.zeros(len(self._live), np.int16)
        for segment, start in zip(self._segments, self._starts, strict=False):
            own = products[start : start + len(segment.rows)]
            for number in np.flatnonzero(vector).tolist():
                own += segment.dimension(number) * np.int16(vector[number])
        live: Array = products[self._live]
        return live

    def best(self, scores: Array, count: int) -> list[int]:
        """Up to `count` documents with a score above 0, best first, ties by node key."""
        chosen = np.flatnonzero(scores > 0)
        if len(chosen) > count:
            kept = scores[chosen]
            chosen = chosen[kept >= np.partition(kept, -count)[-count]]
        order = np.lexsort((self.keys[chosen], -scores[chosen]))
        best: list[int] = chosen[order[:count]].tolist()
        return best

    @cached_property
    def _by_key(self) -> tuple[Array, Array]:
        order = np.argsort(self.keys)
        return order, self.keys[order]

    def _column(self, name: str) -> Array:
        column = _joined([each.rows[name] for each in self._segments], NODE_ROW[name])
        live: Array = column[self._live]
        return live


def _joined(arrays: list[Array], dtype: np.dtype[np.generic]) -> Array:
    if len(arrays) == 1:
        return arrays[0]
    return np.frombuffer(b"".join(each.tobytes() for each in arrays), dtype)
