"""Each file's clues to entities, and what each topic last made of them."""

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
            " FROM testimonies WHERE path = ?1"
        )
        row = self._execute(query, (path,)).fetchone()
        former, is_same_language = (unpack(row[0]), row[1]) if row else (b"", True)
        if former == data and is_same_language:
            return None
        if data:
            query = "REPLACE INTO testimonies SELECT path, language, ? FROM files WHERE path = ?"
            self._execute(query, (pack(data), path))
        else:
            self._execute("DELETE FROM testimonies WHERE path = ?", (path,))
        return former

    def all(self) -> Iterator[tuple[str, str | None, bytes]]:
        """Each file's path, language and testimony."""
        rows = self._execute("SELECT path, language, data FROM testimonies")
        return ((path, language, unpack(data)) for path, language, data in rows)

    def shares_of(self, path: str) -> list[bytes]:
        rows = self._execute("SELECT data FROM shares WHERE path = ? ORDER BY topic", (path,))
        return [unpack(data) for (data,) in rows]

    def set_shares(self, topic: str, shares: dict[str, bytes]) -> set[str]:
        """Returns the paths whose share changed."""
        old = dict(self._execute("SELECT path, data FROM shares WHERE topic = ?", (topic,)))
        packed = ((path, pack(data)) for path, data in shares.items())
        new = {path: data for path, data in packed if old.pop(path, None) != data}
        self._execute_many(
            "DELETE FROM shares WHERE path = ? AND topic = ?", ((path, topic) for path in old)
        )
        self._execute_many(
            "REPLACE INTO shares VALUES (?, ?, ?)", ((path, topic, new[path]) for path in new)
        )
        return old.keys() | new.keys()

    def consulted(self) -> dict[str, list[str]]:
        """What each topic's findings rest on."""
        rows = self._execute("SELECT topic, consulted FROM topics")
        return {topic: msgpack.decode(unpack(data), type=list[str]) for topic, data in rows}

    def set_outcome(
        self,
        topic: str,
        consulted: set[str],
        failures: list[str],
        losses: Iterable[tuple[str, str]],
    ) -> None:
        """`losses` are paths, each with what a limit cost it."""
        data = pack(msgpack.encode(sorted(consulted)))
        self._execute("REPLACE INTO topics VALUES (?, ?)", (topic, data))
        self._execute("DELETE FROM compose_problems WHERE topic = ?", (topic,))
        rows = [(topic, "./", reason, True) for reason in failures]
        rows += [(topic, path, reason, False) for path, reason in sorted(losses)]
        self._execute_many("INSERT INTO compose_problems VALUES (?, ?, ?, ?)", rows)
