"""What each document cites, and the labels that decide what that means."""

import sqlite3
from collections.abc import Collection

from msgspec import msgpack

from theus.model.facts import Citations
from theus.store.pieces import pack, unpack

# For so few, searching a document's labels is quicker than splitting them.
_FEW_LABELS = 8


class CitationTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def add(self, block: int, path: str, citations: Citations, labels: Collection[str]) -> None:
        listed, data = "\n".join(["", *sorted(labels), ""]), pack(msgpack.encode(citations))
        self._execute("INSERT INTO citations VALUES (?, ?, ?, ?)", (block, path, listed, data))

    def remove(self, block: int) -> bool:
        return self._execute("DELETE FROM citations WHERE block = ?", (block,)).rowcount > 0

    def is_empty(self) -> bool:
        return self._execute("SELECT 1 FROM citations").fetchone() is None

    def of(self, block: int) -> tuple[str, list[str], Citations]:
        """The document's path, labels and citations."""
        query = "SELECT path, labels, data FROM citations WHERE block = ?"
        path, listed, data = self._execute(query, (block,)).fetchone()
        return path, listed.split("\n")[1:-1], msgpack.decode(unpack(data), type=Citations)

    def cited_by(self, block: int) -> Citations:
        row = self._execute("SELECT data FROM citations WHERE block = ?", (block,)).fetchone()
        return msgpack.decode(unpack(row[0]), type=Citations) if row else {}

    def citing(self, labels: set[str]) -> set[int]:
        if not labels:
            return set()
        rows = self._execute("SELECT block, labels FROM citations")
        if len(labels) > _FEW_LABELS:
            return {block for block, listed in rows if not labels.isdisjoint(listed.split("\n"))}
        lines = [f"\n{label}\n" for label in labels]
        return {block for block, listed in rows for line in lines if line in listed}
