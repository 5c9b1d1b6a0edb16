"""What the resolver reads of each file, and what it leaves behind to tell when to run again."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping

import msgspec
import numpy as np

from theus.store.pieces import unpack

_RESULT_TABLES = ("lookups", "unresolved", "resolve_failures")
_LOOKUP_ROWS_AT_ONCE = 512


class FactTable:
    """Declarations and bodies go in as `pieces.pack` gives them, and come out unpacked."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def add(
        self,
        unit: int,
        path: str,
        declarations: bytes,
        bodies: bytes | None,
        declared: Iterable[int],
    ) -> None:
        self._connection.execute("INSERT INTO declarations VALUES (?, ?)", (unit, declarations))
        if bodies is not None:
            self._connection.execute("INSERT INTO bodies VALUES (?, ?)", (unit, bodies))
        self._connection.executemany(
            "INSERT OR IGNORE INTO declared VALUES (?, ?, ?)",
            ((key, unit, path) for key in declared),
        )

    def remove(self, unit: int) -> None:
        for table in ("declarations", "bodies", "declared", *_RESULT_TABLES):
            self._connection.execute(f"DELETE FROM {table} WHERE unit = ?", (unit,))

    def is_empty(self) -> bool:
        return self._connection.execute("SELECT 1 FROM declarations").fetchone() is None

    def declarations(self, unit: int) -> bytes:
        return self._unpacked("declarations", unit)

    def bodies(self, unit: int) -> bytes:
        return self._unpacked("bodies", unit)

    def declaring(self, key: int) -> list[str]:
        query = "SELECT path FROM declared WHERE key = ? ORDER BY path"
        return [path for (path,) in self._connection.execute(query, (key,))]

    def record_resolution(
        self, unit: int, path: str, lookups: bytes, unresolved: Mapping[str, int], failure: str
    ) -> None:
        execute = self._connection.execute
        for table in _RESULT_TABLES:
            execute(f"DELETE FROM {table} WHERE unit = ?", (unit,))
        if lookups:
            execute("INSERT INTO lookups VALUES (?, ?, ?)", (unit, path, lookups))
        if unresolved:
            data = msgspec.msgpack.encode(unresolved)
            execute("INSERT INTO unresolved VALUES (?, ?)", (unit, data))
        if failure:
            execute("INSERT INTO resolve_failures VALUES (?, ?, ?)", (unit, path, failure))

    def affected_by(self, keys: Collection[int]) -> set[str]:
        """The files that looked up one of `keys`, and those whose lookups are not known."""
        if not keys:
            return set()
        found = {path for (path,) in self._connection.execute("SELECT path FROM resolve_failures")}
        wanted = np.fromiter(keys, "<u8", len(keys))
        # Keys are hashes, so their low bits rule out nearly all at the cost of one look each.
        possible = np.zeros(1 << 16, bool)
        possible[wanted.view("<u2")[::4]] = True
        cursor = self._connection.execute("SELECT path, keys FROM lookups")
        while rows := cursor.fetchmany(_LOOKUP_ROWS_AT_ONCE):
            asked = np.frombuffer(b"".join(row[1] for row in rows), "<u8")
            ends = np.cumsum([len(row[1]) // asked.itemsize for row in rows])
            places = np.flatnonzero(possible[asked.view("<u2")[::4]])
            hits = [
                place
                for place, key in zip(places.tolist(), asked[places].tolist(), strict=True)
                if key in keys
            ]
            found.update(rows[row][0] for row in np.searchsorted(ends, hits, "right").tolist())
        return found

    def _unpacked(self, table: str, unit: int) -> bytes:
        query = f"SELECT data FROM {table} WHERE unit = ?"
        return unpack(self._connection.execute(query, (unit,)).fetchone()[0])
