"""Each file's resolved entity facts, and what each pass last made of them."""

import sqlite3
from collections.abc import Iterable, Iterator

from msgspec import msgpack

from theus.store.pieces import pack, unpack


class EntityFactTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute, self._execute_many = connection.execute, connection.executemany

    def put(self, path: str, data: bytes) -> bytes | None:
        """Empty `data` deletes. Returns the former data, or None if nothing changed.

        It is a change too if the file is now taken to be in another language.
        """
        query = (
            "SELECT data, language IS (SELECT language FROM files WHERE path = ?1)"
            " FROM resolved_facts WHERE path = ?1"
        )
        row = self._execute(query, (path,)).fetchone()
        former, is_same_language = (unpack(row[0]), row[1]) if row else (b"", True)
        if former == data and is_same_language:
            return None
        if data:
            query = "REPLACE INTO resolved_facts SELECT path, language, ? FROM files WHERE path = ?"
            self._execute(query, (pack(data), path))
        else:
            self._execute("DELETE FROM resolved_facts WHERE path = ?", (path,))
        return former

    def all(self) -> Iterator[tuple[str, str | None, bytes]]:
        """Each file's path, language and resolved facts."""
        rows = self._execute("SELECT path, language, data FROM resolved_facts")
        return ((path, language, unpack(data)) for path, language, data in rows)

    def contributions_of(self, path: str) -> list[bytes]:
        rows = self._execute("SELECT data FROM contributions WHERE path = ? ORDER BY pass", (path,))
        return [unpack(data) for (data,) in rows]

    def set_contributions(self, pass_name: str, contributions: dict[str, bytes]) -> set[str]:
        """Returns the paths whose contribution changed."""
        old = dict(
            self._execute("SELECT path, data FROM contributions WHERE pass = ?", (pass_name,))
        )
        packed = ((path, pack(data)) for path, data in contributions.items())
        new = {path: data for path, data in packed if old.pop(path, None) != data}
        self._execute_many(
            "DELETE FROM contributions WHERE path = ? AND pass = ?",
            ((path, pass_name) for path in old),
        )
        self._execute_many(
            "REPLACE INTO contributions VALUES (?, ?, ?)",
            ((path, pass_name, new[path]) for path in new),
        )
        return old.keys() | new.keys()

    def consulted(self) -> dict[str, list[str]]:
        """What each pass's result depends on."""
        rows = self._execute("SELECT name, consulted FROM passes")
        return {pass_name: msgpack.decode(unpack(data), type=list[str]) for pass_name, data in rows}

    def set_outcome(
        self,
        pass_name: str,
        consulted: set[str],
        failures: list[str],
        losses: Iterable[tuple[str, str]],
    ) -> None:
        """`losses` are paths, each with what a limit cost it."""
        data = pack(msgpack.encode(sorted(consulted)))
        self._execute("REPLACE INTO passes VALUES (?, ?)", (pass_name, data))
        self._execute("DELETE FROM pass_problems WHERE pass = ?", (pass_name,))
        rows = [(pass_name, "./", reason, True) for reason in failures]
        rows += [(pass_name, path, reason, False) for path, reason in sorted(losses)]
        self._execute_many("INSERT INTO pass_problems VALUES (?, ?, ?, ?)", rows)
