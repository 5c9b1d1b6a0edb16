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
        self._connection, self._dependencies = connection, DependencyTable(connection)

    def add(
        self,
        block: int,
        path: str,
        declarations: bytes,
        bodies: bytes | None,
        declared: Iterable[int],
    ) -> None:
        self._connection.execute("INSERT INTO declarations VALUES (?, ?)", (block, declarations))
        if bodies is not None:
            self._connection.execute("INSERT INTO bodies VALUES (?, ?)", (block, bodies))
        self._connection.executemany(
            "INSERT OR IGNORE INTO declared VALUES (?, ?, ?)",
            ((key, block, path) for key in declared),
        )

    def remove(self, block: int) -> None:
        self._dependencies.remove(block)
        for table in ("declarations", "bodies", "declared", *_RESULT_TABLES):
            self._connection.execute(f"DELETE FROM {table} WHERE block = ?", (block,))

    def is_empty(self) -> bool:
        return self._connection.execute("SELECT 1 FROM declarations").fetchone() is None

    def declarations(self, block: int) -> bytes:
        return self._unpacked("declarations", block)

    def bodies(self, block: int) -> bytes:
        return self._unpacked("bodies", block)

    def declaring(self, key: int) -> list[str]:
        query = "SELECT path FROM declared WHERE key = ? ORDER BY path"
        return [path for (path,) in self._connection.execute(query, (key,))]

    def record_resolution(
        self,
        block: int,
        path: str,
        lookups: bytes,
        unresolved: Mapping[str, list[int]],
        failure: str,
        problem: str = "",
    ) -> None:
        """After a `failure` the lookups are not known. A file with a `problem` has them all."""
        execute = self._connection.execute
        for table in _RESULT_TABLES:
            execute(f"DELETE FROM {table} WHERE block = ?", (block,))
        self._dependencies.record(block, path, lookups)
        if unresolved:
            data = msgspec.msgpack.encode(unresolved)
            execute("INSERT INTO unresolved VALUES (?, ?)", (block, data))
        if failure or problem:
            row = (block, path, failure or problem, bool(failure), bool(failure))
            execute("INSERT INTO resolve_failures VALUES (?, ?, ?, ?, ?)", row)

    def give_up(self, block: int) -> None:
        """Leave a failed file alone until it is edited, or it would hold up every update."""
        self._connection.execute("UPDATE resolve_failures SET retry = 0 WHERE block = ?", (block,))

    def affected_by(self, keys: Collection[int]) -> set[str]:
        """The files that looked up one of `keys`, and those whose lookups are not known."""
        if not keys:
            return set()
        query = "SELECT path FROM resolve_failures WHERE retry"
        found = {path for (path,) in self._connection.execute(query)}
        return found.union(self._dependencies.dependents(keys))

    def finish(self) -> None:
        self._dependencies.finish()

    def _unpacked(self, table: str, block: int) -> bytes:
        query = f"SELECT data FROM {table} WHERE block = ?"
        return unpack(self._connection.execute(query, (block,)).fetchone()[0])
