"""Add blocks to the search index and remove them, inside the caller's transaction.

Invariant: a block is live in one segment at most. An edit writes a small segment and marks the
old copy dead; segments of like size are merged, so there are few and memory stays bounded.
"""

import sqlite3
from collections import defaultdict

import numpy as np

from theus.store.postings.segment import Segment, read_segments, write_segment
from theus.text.documents import KIND_CODES, POSTING, Documents

# Postings in a full segment. Writing one takes about 60 bytes of memory for each.
FULL_SEGMENT = 1_000_000

_NOTE_KINDS = [code for pair, code in KIND_CODES.items() if {"memory", "notes"} & set(pair)]
_TABLES = (
    "search_segments (number INTEGER PRIMARY KEY, size INTEGER NOT NULL, dead BLOB NOT NULL)",
    "search_blobs (key INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL)",
    "search_blocks (block INTEGER PRIMARY KEY, segment INTEGER NOT NULL, place INTEGER NOT NULL)",
)


def create_tables(connection: sqlite3.Connection) -> None:
    for table in _TABLES:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")


class PostingsWriter:
    """Nothing is complete until `finish`. A changed block is removed, then added again."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._pending: dict[int, Documents] = {}
        self._pending_size = 0
        self._newly_dead: dict[int, list[int]] = defaultdict(list)
        # Whether to rewrite each segment that holds a dead note.
        self.scrubbing = False

    def add(self, block: int, documents: Documents) -> None:
        self._pending[block] = documents
        self._pending_size += _size(documents)
        if self._pending_size >= FULL_SEGMENT:
            self._flush()

    def remove(self, block: int) -> None:
        if block in self._pending:
            self._pending_size -= _size(self._pending.pop(block))
            return
        execute = self._connection.execute
        row = execute(
            "SELECT segment, place FROM search_blocks WHERE block = ?", (block,)
        ).fetchone()
        if row is not None:
            self._newly_dead[row[0]].append(row[1])
            execute("DELETE FROM search_blocks WHERE block = ?", (block,))

    def finish(self) -> None:
        if self._pending or self._newly_dead:
            self._record_dead()
            self._merge()
            self._flush()

    def _record_dead(self) -> None:
        for segment in read_segments(self._connection):
            if places := self._newly_dead.pop(segment.number, None):
                dead = segment.dead.tobytes() + np.array(places, "<u4").tobytes()
                self._connection.execute(
                    "UPDATE search_segments SET dead = ? WHERE number = ?", (dead, segment.number)
                )

    def _merge(self) -> None:
        """Take back into the pending blocks each segment that is as small, or mostly dead."""
        segments = sorted(read_segments(self._connection), key=lambda each: -each.size)
        while segments:
            segment = segments.pop()
            sizes = segment.blocks["size"]
            mostly_dead = 2 * sizes[segment.dead].sum() > sizes.sum()
            is_small = segment.size <= min(2 * self._pending_size, FULL_SEGMENT // 4)
            if mostly_dead or is_small or (self.scrubbing and _has_dead_notes(segment)):
                live = list(segment.live_documents()) if segment.live_blocks.any() else []
                segment.drop()
                for block, documents in live:
                    self.add(block, documents)

    def _flush(self) -> None:
        if self._pending:
            number = write_segment(self._connection, self._pending)
            self._connection.executemany(
                "INSERT OR REPLACE INTO search_blocks VALUES (?, ?, ?)",
                ((block, number, place) for place, block in enumerate(self._pending)),
            )
        self._pending, self._pending_size = {}, 0


def _has_dead_notes(segment: Segment) -> bool:
    dead = np.repeat(~segment.live_blocks, segment.blocks["size"])
    return bool(np.isin(segment.rows["kind"][dead], _NOTE_KINDS).any())


def _size(documents: Documents) -> int:
    return len(documents.postings) // POSTING.itemsize
