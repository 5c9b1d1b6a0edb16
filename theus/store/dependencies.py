"""Which files made which look-ups when they were last resolved.

Invariant: `dependents` may name a file too many but never one too few, and reads only the share of
the entries that its keys fall into. An entry is a key's upper half beside the number of one
resolution of one file; it is dead once that number has left the `resolutions` table.
"""

import sqlite3
from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray

_ENTRY = np.dtype("<u8")
_HALF, _LOWER = np.uint64(32), np.uint64((1 << 32) - 1)
_BUCKET_SHIFT = np.uint64(55)
_BUCKET_STARTS = np.arange(512, dtype=_ENTRY) << _BUCKET_SHIFT
# Up to this many entries wait in a bucket of their own, so that an edit writes one row.
MOST_LOOSE = 16_000
_LOOSE = -1
_MOST_HELD = 1_000_000

_Entries = NDArray[np.uint64]


class DependencyTable:
    """Nothing is complete until `finish`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute
        self._held: list[_Entries] = []
        self._held_size = 0

    def record(self, block: int, path: str, keys: bytes) -> None:
        self.remove(block)
        looked_up = np.frombuffer(keys, _ENTRY)
        query = "INSERT INTO resolutions (block, path, size) VALUES (?, ?, ?)"
        number = self._execute(query, (block, path, len(looked_up))).lastrowid
        assert number is not None
        self._held.append(looked_up & ~_LOWER | np.uint64(number))
        self._held_size += len(looked_up)
        if self._held_size > _MOST_HELD:
            self.finish()

    def remove(self, block: int) -> None:
        self._execute("DELETE FROM resolutions WHERE block = ?", (block,))

    def finish(self) -> None:
        if not self._held:
            return
        entries = np.concatenate([self._take(_LOOSE), *self._held])
        self._held, self._held_size = [], 0
        if len(entries) <= MOST_LOOSE:
            self._put(_LOOSE, entries)
            return
        entries.sort()
        for bucket, run in enumerate(np.split(entries, entries.searchsorted(_BUCKET_STARTS[1:]))):
            self._put(bucket, run)
        self._drop_dead()

    def dependents(self, keys: Collection[int]) -> Iterator[str]:
        wanted = np.fromiter(keys, _ENTRY, len(keys))
        by_bucket: dict[int, list[int]] = {_LOOSE: (wanted >> _HALF).tolist()}
        for bucket, half in zip((wanted >> _BUCKET_SHIFT).tolist(), by_bucket[_LOOSE], strict=True):
            by_bucket.setdefault(bucket, []).append(half)
        numbers: set[int] = set()
        for bucket, halves in by_bucket.items():
            entries, known = self._read(bucket), np.sort(np.array(halves, _ENTRY))
            nearest = known.take(known.searchsorted(entries >> _HALF), mode="clip")
            numbers.update((entries[nearest == entries >> _HALF] & _LOWER).tolist())
        for number in numbers:
            for (path,) in self._execute("SELECT path FROM resolutions WHERE id = ?", (number,)):
                yield path

    def _drop_dead(self) -> None:
        """Only once they are the most, which spreads the cost over the updates that left them."""
        (size,) = self._execute("SELECT total(length(entries)) FROM lookups").fetchone()
        (live,) = self._execute("SELECT total(size) FROM resolutions").fetchone()
        if size > 2 * live * _ENTRY.itemsize:
            numbers = np.array(self._execute("SELECT id FROM resolutions").fetchall(), _ENTRY)
            for bucket in range(len(_BUCKET_STARTS)):
                entries = self._take(bucket)
                self._put(bucket, entries[np.isin(entries & _LOWER, numbers)])

    def _read(self, bucket: int) -> _Entries:
        rows = self._execute("SELECT entries FROM lookups WHERE bucket = ?", (bucket,))
        return np.frombuffer(b"".join(data for (data,) in rows), _ENTRY)

    def _take(self, bucket: int) -> _Entries:
        entries = self._read(bucket)
        self._execute("DELETE FROM lookups WHERE bucket = ?", (bucket,))
        return entries

    def _put(self, bucket: int, entries: _Entries) -> None:
        if len(entries):
            data = entries.astype(_ENTRY, copy=False).tobytes()
            self._execute("INSERT INTO lookups VALUES (?, ?)", (bucket, data))
