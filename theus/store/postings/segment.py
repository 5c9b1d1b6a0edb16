"""The stored form of a segment: the documents of some blocks, laid out for look-up by term.

Invariant: a segment's blobs never change. Only its list of dead blocks grows, until the writer
moves the live ones to a new segment.
"""

import sqlite3
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from theus.text.documents import NODE_ROW, POSITION_BITS, POSITION_MASK, POSTING, Documents
from theus.text.terms import TERM_BITS
from theus.text.vectors import DIM

Array = NDArray[Any]

BLOCK_ROW = np.dtype([("block", "<i8"), ("size", "<u4"), ("role", "u1")])
MATCH = np.dtype([("document", "<u4"), ("count", "u1"), ("fields", "u1")])
_DIRECTORY = np.dtype([("term", "<u8"), ("size", "<u4")])

# A blob's key is its segment's number above one of these.
_BLOCKS, _ROWS, _PLACES, _LABELS, _LABEL_ENDS = range(5)
_FIRST_DIMENSION = 16
_FIRST_BUCKET = _FIRST_DIMENSION + DIM
_PART_BITS = 24
_POSTINGS_PER_BUCKET = 1024
# Below this many documents, a blob for each dimension would be mostly overhead.
_FEW_DOCUMENTS = 1024


class Segment:
    """Documents are numbered from 0 in the order of their blocks; `dead` holds blocks' places."""

    def __init__(self, connection: sqlite3.Connection, number: int, size: int, dead: bytes) -> None:
        self._connection = connection
        self.number = number
        # How many postings it holds.
        self.size = size
        self.dead = np.frombuffer(dead, "<u4")

    @cached_property
    def blocks(self) -> Array:
        return np.frombuffer(self._blob(_BLOCKS), BLOCK_ROW)

    @cached_property
    def rows(self) -> Array:
        return np.frombuffer(self._blob(_ROWS), NODE_ROW)

    @cached_property
    def live_blocks(self) -> Array:
        live = np.ones(len(self.blocks), bool)
        live[self.dead] = False
        return live

    @cached_property
    def places(self) -> list[tuple[str | None, str | None]]:
        """The path and language of each block."""
        return msgspec.msgpack.decode(self._blob(_PLACES), type=list[tuple[str | None, str | None]])

    def label(self, document: int) -> str:
        text, ends = self.labels
        return text[ends[document] : ends[document + 1]].decode()

    def matches(self, term: int) -> Array:
        """A MATCH for each document that holds `term`, dead ones too."""
        directory, matches = self._bucket(term >> _bucket_shift(self.size))
        at = int(directory["term"].searchsorted(np.uint64(term)))
        if at == len(directory) or directory["term"][at] != term:
            return matches[:0]
        start = int(directory["size"][:at].sum())
        return matches[start : start + int(directory["size"][at])]

    def dimension(self, number: int) -> Array:
        """One coordinate of every document's vector."""
        if len(self.rows) < _FEW_DOCUMENTS:
            return self._all_dimensions[number]  # type: ignore[no-any-return]
        return np.frombuffer(self._blob(_FIRST_DIMENSION + number), np.int8)

    def live_documents(self) -> Iterator[tuple[int, Documents]]:
        """What was written, for each block that is still live."""
        buckets = [self._bucket(number) for number in range(_bucket_count(self.size))]
        terms = np.concatenate([np.repeat(each["term"], each["size"]) for each, _ in buckets])
        matches = np.concatenate([each for _, each in buckets])
        order = np.argsort(matches["document"])
        terms, matches = terms[order], matches[order]
        vectors = np.stack([self.dimension(number) for number in range(DIM)], axis=1)
        bounds = np.concatenate([[0], np.cumsum(self.blocks["size"], dtype=np.int64)])
        cuts = matches["document"].searchsorted(bounds)
        for place in np.flatnonzero(self.live_blocks).tolist():
            first, last = bounds[place : place + 2].tolist()
            own = slice(cuts[place], cuts[place + 1])
            postings = np.empty(own.stop - own.start, POSTING)
            postings["entry"] = terms[own] << POSITION_BITS | matches["document"][own] - first
            postings["count"], postings["fields"] = matches["count"][own], matches["fields"][own]
            block, _, role = self.blocks[place].tolist()
            labels = [self.label(document) for document in range(first, last)]
            blobs = (
                self.rows[first:last].tobytes(),
                postings.tobytes(),
                vectors[first:last].tobytes(),
            )
            yield block, Documents(*self.places[place], role, labels, *blobs)

    def drop(self) -> None:
        first = self.number << _PART_BITS
        self._connection.execute(
            "DELETE FROM search_blobs WHERE key >= ? AND key < ?",
            (first, first + (1 << _PART_BITS)),
        )
        self._connection.execute("DELETE FROM search_segments WHERE number = ?", (self.number,))

    @cached_property
    def labels(self) -> tuple[bytes, Array]:
        return self._blob(_LABELS), np.frombuffer(self._blob(_LABEL_ENDS), "<u4")

    @cached_property
    def _all_dimensions(self) -> Array:
        return np.frombuffer(self._blob(_FIRST_DIMENSION), np.int8).reshape(DIM, -1)

    def _bucket(self, number: int) -> tuple[Array, Array]:
        blob = self._blob(_FIRST_BUCKET + number)
        directory = np.frombuffer(blob, _DIRECTORY, int.from_bytes(blob[:4], "little"), 4)
        return directory, np.frombuffer(blob, MATCH, offset=4 + directory.nbytes)

    def _blob(self, part: int) -> bytes:
        key = self.number << _PART_BITS | part
        query = "SELECT CAST(data AS BLOB), checksum FROM search_blobs WHERE key = ?"
        row = self._connection.execute(query, (key,)).fetchone()
        if row is None or xxh32_intdigest(row[0]) != row[1]:
            raise sqlite3.DatabaseError("a part of the search index is missing or garbled")
        data: bytes = row[0]
        return data


def read_segments(connection: sqlite3.Connection) -> list[Segment]:
    rows = connection.execute("SELECT number, size, dead FROM search_segments ORDER BY number")
    return [Segment(connection, *row) for row in rows.fetchall()]


def write_segment(connection: sqlite3.Connection, blocks: dict[int, Documents]) -> int:
    """Store `blocks` as a new segment, and return its number."""
    size = sum(len(each.postings) for each in blocks.values()) // POSTING.itemsize
    cursor = connection.execute("INSERT INTO search_segments (size, dead) VALUES (?, x'')", (size,))
    number = cursor.lastrowid or 0
    for parts in _columns(blocks), _dimensions(blocks), _buckets(blocks, size):
        connection.executemany(
            "INSERT INTO search_blobs VALUES (?, ?, ?)",
            ((number << _PART_BITS | part, xxh32_intdigest(data), data) for part, data in parts),
        )
    return number


def _columns(blocks: dict[int, Documents]) -> Iterator[tuple[int, bytes]]:
    rows = [(block, len(each.labels), each.role) for block, each in blocks.items()]
    yield _BLOCKS, np.array(rows, BLOCK_ROW).tobytes()
    yield _ROWS, b"".join(each.rows for each in blocks.values())
    yield _PLACES, msgspec.msgpack.encode([(each.path, each.language) for each in blocks.values()])
    labels = [label.encode() for each in blocks.values() for label in each.labels]
    yield _LABELS, b"".join(labels)
    yield _LABEL_ENDS, np.cumsum([0, *map(len, labels)]).astype("<u4").tobytes()


def _dimensions(blocks: dict[int, Documents]) -> Iterator[tuple[int, bytes]]:
    vectors = np.frombuffer(b"".join(each.vectors for each in blocks.values()), np.int8)
    vectors = vectors.reshape(-1, DIM)
    if len(vectors) < _FEW_DOCUMENTS:
        yield _FIRST_DIMENSION, vectors.T.tobytes()
        return
    # Turned a chunk at a time, to stay within the processor's cache.
    columns = np.empty((DIM, len(vectors)), np.int8)
    for start in range(0, len(vectors), 128):
        columns[:, start : start + 128] = vectors[start : start + 128].T
    for number in range(DIM):
        yield _FIRST_DIMENSION + number, columns[number].tobytes()


def _buckets(blocks: dict[int, Documents], size: int) -> Iterator[tuple[int, bytes]]:
    postings = np.frombuffer(b"".join(each.postings for each in blocks.values()), POSTING)
    entries = postings["entry"].copy()
    firsts = np.cumsum([0, *(len(each.labels) for each in blocks.values())], dtype=np.uint64)
    sizes = [len(each.postings) // POSTING.itemsize for each in blocks.values()]
    unsorted = np.empty(size, MATCH)
    unsorted["document"] = (entries & POSITION_MASK) + np.repeat(firsts[:-1], sizes)
    unsorted["count"], unsorted["fields"] = postings["count"], postings["fields"]
    # Each term's documents already come in order.
    entries &= ~np.uint64(POSITION_MASK)
    matches = unsorted.take(_sort_terms(entries))
    entries >>= POSITION_BITS
    starts = np.flatnonzero(np.concatenate([[True], entries[1:] != entries[:-1], [True]]))
    directory = np.empty(len(starts) - 1, _DIRECTORY)
    directory["term"], directory["size"] = entries[starts[:-1]], np.diff(starts)
    lowest_terms = np.arange(_bucket_count(size) + 1, dtype=np.uint64) << _bucket_shift(size)
    cuts = directory["term"].searchsorted(lowest_terms).tolist()
    for number, (first, last) in enumerate(pairwise(cuts)):
        head = (last - first).to_bytes(4, "little") + directory[first:last].tobytes()
        yield _FIRST_BUCKET + number, head + matches[starts[first] : starts[last]].tobytes()


def _sort_terms(entries: Array) -> Array:
    """Sort entries whose positions are zero, in place and stably. Returns where each came from."""
    if len(entries) > POSITION_MASK:
        order = np.argsort(entries, kind="stable")
        entries[:] = entries[order]
        return order
    # With its index in place of its position, a plain sort does; that is far quicker than argsort.
    entries |= np.arange(len(entries), dtype=np.uint64)
    entries.sort()
    return (entries & POSITION_MASK).view(np.int64)


def _bucket_shift(size: int) -> int:
    return TERM_BITS - (size // _POSTINGS_PER_BUCKET).bit_length()


def _bucket_count(size: int) -> int:
    return 1 << TERM_BITS - _bucket_shift(size)
