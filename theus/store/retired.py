"""Keep the facts of a file that changes or goes, since a switch of branch may bring it back.

Invariant: they are found only by the path and the digest, which alone decide them.
"""

import sqlite3

from msgspec import Struct, msgpack

from theus.model.facts import Citations
from theus.model.graph import Node
from theus.store.citations import CitationTable
from theus.store.files import FileRow
from theus.store.pieces import pack, unpack
from theus.store.reader import read_nodes

MOST_BYTES = 32 << 20


class Extracted(Struct, array_like=True, gc=False):
    """All that parsing a file gave. `declarations` and `bodies` are packed."""

    reason: str
    nodes: list[Node]
    declarations: bytes
    declared: list[int]
    bodies: bytes
    citations: Citations


class RetiredFacts:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._execute, self._citations = connection.execute, CitationTable(connection)
        self._paths = {path for (path,) in self._execute("SELECT path FROM retired")}
        self._has_grown = False

    def keep(self, row: FileRow) -> None:
        """Call before the file's block is removed. Text with no code costs little to read again."""
        query = (
            "SELECT declarations.data, bodies.data FROM declarations"
            " JOIN bodies USING (block) WHERE block = ?"
        )
        if row.block is None or row.digest is None or row.failed:
            return
        if (found := self._execute(query, (row.block,)).fetchone()) is None:
            return
        keys = self._execute("SELECT key FROM declared WHERE block = ? ORDER BY key", (row.block,))
        declared, nodes = [key for (key,) in keys], read_nodes(self._connection, row.block)
        citations = self._citations.cited_by(row.block)
        facts = Extracted(row.reason, nodes, found[0], declared, found[1], citations)
        data = pack(msgpack.encode(facts))
        self._execute(
            "INSERT OR REPLACE INTO retired VALUES (NULL, ?, ?, ?, ?)",
            (row.path, row.digest, len(data), data),
        )
        self._has_grown = True

    def knows(self, path: str) -> bool:
        """Whether the path had any when this update began."""
        return path in self._paths

    def get(self, path: str, digest: bytes) -> bytes:
        """An encoded `Extracted`, or nothing."""
        query = "SELECT data FROM retired WHERE path = ? AND digest = ?"
        found = self._execute(query, (path, digest)).fetchone()
        return unpack(found[0]) if found else b""

    def finish(self) -> None:
        if self._has_grown:
            self._execute(
                "DELETE FROM retired WHERE id IN (SELECT id FROM"
                " (SELECT id, sum(size) OVER (ORDER BY id DESC) AS newer FROM retired)"
                " WHERE newer > ?)",
                (MOST_BYTES,),
            )
