"""What the cache knows of each listed file: its stamp, its digest, and what became of it."""

import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

from theus.model.paths import shown
from theus.model.results import Skipped


class FileRow(NamedTuple):
    path: str
    # None while the file's times are too recent to prove anything.
    stamp: int | None
    # None if the content was not read, or not to the end of parsing.
    digest: bytes | None
    block: int | None = None
    language: str | None = None
    # Why it was left out or parsed in part.
    reason: str = ""
    failed: bool = False
    # Kept so that printing a line needs no detection.
    encoding: str | None = None


class FileTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def stamps(self) -> dict[str, int | None]:
        return dict(self._connection.execute("SELECT path, stamp FROM files"))

    def blocks(self) -> dict[str, int]:
        """The block of each indexed file, in the order of the paths."""
        query = "SELECT path, block FROM files WHERE block IS NOT NULL ORDER BY path"
        return dict(self._connection.execute(query))

    def digests(self) -> dict[str, bytes]:
        """Of each indexed file, by its path as a node has it."""
        query = "SELECT path, digest FROM files WHERE block IS NOT NULL"
        return {shown(path): digest or b"" for path, digest in self._connection.execute(query)}

    def get(self, path: str) -> FileRow | None:
        row = self._connection.execute("SELECT * FROM files WHERE path = ?", (path,)).fetchone()
        return FileRow(*row) if row else None

    def get_shown(self, place: str) -> FileRow | None:
        """By the path as a node has it, which spells undecodable bytes with `%`."""
        if (row := self.get(place)) or "%" not in place:
            return row
        return next((self.get(path) for path in self.blocks() if shown(path) == place), None)

    def languages(self) -> dict[str, int]:
        """How many indexed files each language has, the most first."""
        return dict(
            self._connection.execute(
                "SELECT language, count(*) AS n FROM files WHERE language IS NOT NULL"
                " GROUP BY language ORDER BY n DESC, language"
            )
        )

    def recoded(self) -> list[str]:
        """The indexed files whose bytes are not their text in UTF-8."""
        query = (
            "SELECT path FROM files WHERE block IS NOT NULL"
            " AND encoding NOT IN ('ascii', 'utf-8', 'utf-8-sig')"
        )
        return [path for (path,) in self._connection.execute(query)]

    def problems(self) -> tuple[list[Skipped], list[Skipped]]:
        """What was left out or read in part, and the failures among it."""
        rows = self._connection.execute(
            "SELECT path, reason, failed FROM files WHERE reason != ''"
            " UNION ALL SELECT path, reason, failed FROM resolve_failures"
            " UNION ALL SELECT DISTINCT path, reason, failed FROM pass_problems"
        )
        found = [(Skipped(path, reason), failed) for path, reason, failed in rows]
        return [entry for entry, _ in found], [entry for entry, failed in found if failed]

    def count_problems(self, words: str) -> int:
        """How many of the losses in linking hold these words."""
        query = "SELECT count(*) FROM pass_problems WHERE instr(reason, ?)"
        return int(self._connection.execute(query, (words,)).fetchone()[0])

    def put(self, row: FileRow) -> None:
        self._connection.execute(
            "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row
        )

    def doubt_unless(self, path: str, digest: bytes) -> None:
        """A file that was seen with two contents counts as edited next time, whichever it has."""
        self._connection.execute(
            "UPDATE files SET stamp = NULL, digest = NULL WHERE path = ? AND digest != ?",
            (path, digest),
        )

    def delete(self, path: str) -> None:
        self._connection.execute("DELETE FROM files WHERE path = ?", (path,))

    def restamp(self, stamps: Mapping[str, int | None]) -> None:
        rows = ((stamp, path) for path, stamp in stamps.items())
        self._connection.executemany("UPDATE files SET stamp = ? WHERE path = ?", rows)
