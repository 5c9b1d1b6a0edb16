"""Each file's clues to entities, and what was last made of them."""

import sqlite3
from collections.abc import Iterator

from theus.store.pieces import pack, unpack


class TestimonyTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def put(self, path: str, data: bytes) -> bool:
        """Empty `data` deletes. Says whether anything changed."""
        if not data:
            return self._execute("DELETE FROM testimonies WHERE path = ?", (path,)).rowcount > 0
        query = (
            "INSERT INTO testimonies VALUES (?1, ?2)"
            " ON CONFLICT (path) DO UPDATE SET data = ?2 WHERE data != ?2"
        )
        return self._execute(query, (path, pack(data))).rowcount > 0

    def all(self) -> Iterator[tuple[str, str | None, bytes]]:
        """Each file's path, language and testimony."""
        rows = self._execute("SELECT path, language, data FROM testimonies JOIN files USING (path)")
        return ((path, language, unpack(data)) for path, language, data in rows)

    def digests(self) -> dict[int, bytes]:
        return dict(self._execute("SELECT unit, digest FROM findings"))

    def set_digest(self, unit: int, digest: bytes | None) -> bool:
        """Says whether the unit had one."""
        had = self._execute("DELETE FROM findings WHERE unit = ?", (unit,)).rowcount > 0
        if digest:
            self._execute("INSERT INTO findings VALUES (?, ?)", (unit, digest))
        return had

    def set_failures(self, reasons: list[str]) -> None:
        self._execute("DELETE FROM compose_failures")
        for reason in reasons:
            self._execute("INSERT INTO compose_failures VALUES (?)", (reason,))
