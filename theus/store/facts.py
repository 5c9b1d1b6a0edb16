"""What the resolver reads of each file, and what it leaves behind to tell when to run again."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping

import msgspec

from theus.store.dependencies import DependencyTable
from theus.store.pieces import unpack

_RESULT_TABLES = ("unresolved", "resolve_failures")


class FactTable:
    """Declarations and bodies go in as `pieces.pack` gives them, and come out unpacked."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._questions = connection, DependencyTable(connection)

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
        self._questions.remove(unit)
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
        self._questions.record(unit, path, lookups)
        if unresolved:
            data = msgspec.msgpack.encode(unresolved)
            execute("INSERT INTO unresolved VALUES (?, ?)", (unit, data))
        if failure:
            execute("INSERT INTO resolve_failures VALUES (?, ?, ?, 1)", (unit, path, failure))

    def give_up(self, unit: int) -> None:
        """Leave a failed file alone until it is edited, or it would hold up every update."""
        self._connection.execute("UPDATE resolve_failures SET retry = 0 WHERE unit = ?", (unit,))

    def affected_by(self, keys: Collection[int]) -> set[str]:
        """The files that looked up one of `keys`, and those whose lookups are not known."""
        if not keys:
            return set()
        query = "SELECT path FROM resolve_failures WHERE retry"
        found = {path for (path,) in self._connection.execute(query)}
        return found.union(self._questions.asking(keys))

    def finish(self) -> None:
        self._questions.finish()

    def _unpacked(self, table: str, unit: int) -> bytes:
        query = f"SELECT data FROM {table} WHERE unit = ?"
        return unpack(self._connection.execute(query, (unit,)).fetchone()[0])
