"""Add and remove units and their edges, inside the caller's transaction.

Invariant: after `finish` the graph depends on the units that are present, not on the order in
which they came and went.
"""

import os
import sqlite3
from collections.abc import Iterable

import msgspec

from theus.model.graph import Node
from theus.store import pieces
from theus.store.pieces import EdgePiece, Unit
from theus.store.postings.writer import PostingsWriter, create_tables
from theus.text.documents import Documents, describe

# The origin of a piece that merges those of several units.
_MERGED = 0
# Added to a unit's number, these are the origins of what is worked out for it apart.
FINDINGS, MENTIONS = 1 << 48, 2 << 48


class GraphWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        create_tables(connection)
        self._connection = connection
        self._execute = connection.execute
        self._postings = PostingsWriter(connection)
        self._touched_groups: set[str] = set()
        self._touched_entities: set[str] = set()
        # If watched: the id, type, kind and label of each node that only came, or only went.
        self.watches_nodes = False
        self.came_or_went: set[tuple[str, str, str, str]] = set()

    def add_unit(self, unit: Unit, documents: Documents) -> int:
        number = self._execute(
            "INSERT INTO units (head, size, places) VALUES (?, ?, ?)",
            (unit.head.id, len(unit.places), msgspec.msgpack.encode(unit.places)),
        ).lastrowid
        assert number is not None
        self._connection.executemany(
            "INSERT INTO node_pieces VALUES (?, ?, ?, ?)",
            ((piece.group, number, piece.lines, piece.vectors) for piece in unit.pieces),
        )
        self._postings.add(number, documents)
        self._watch(number)
        return number

    def remove_unit(self, number: int) -> None:
        self._watch(number)
        self.set_edges(number, [], [])
        self._execute("DELETE FROM node_pieces WHERE unit = ?", (number,))
        self._execute("DELETE FROM units WHERE id = ?", (number,))
        self._execute("DELETE FROM prints WHERE unit = ?", (number,))
        self._postings.remove(number)

    def scrub(self) -> None:
        """Have `finish`, and then `cache.scrub`, leave no trace of the notes that were removed."""
        self._postings.scrubbing = True
        self._execute("INSERT OR IGNORE INTO scrub_due VALUES (1)")

    def set_edges(self, origin: int, edges: Iterable[EdgePiece], entities: Iterable[Node]) -> None:
        """Replace the edges that the unit `origin` gives rise to, and the entities it names."""
        old = self._execute("SELECT id, grp FROM edge_pieces WHERE origin = ?", (origin,))
        for number, group in old.fetchall():
            self._delete_piece(number)
            self._touched_groups.add(group)
        for piece in edges:
            self._insert_piece(piece, origin)
            self._touched_groups.add(piece.group)
        self._set_claims(origin, entities)

    def flush_postings(self) -> None:
        self._postings.finish()

    def finish(self) -> None:
        for group in sorted(self._touched_groups):
            self._settle_group(group)
        for entity in sorted(self._touched_entities):
            self._settle_entity(entity)
        self._touched_groups, self._touched_entities = set(), set()
        self._postings.finish()
        self._execute("UPDATE revision SET token = ?", (os.urandom(8).hex(),))

    def _watch(self, unit: int) -> None:
        if self.watches_nodes:
            stored = self._execute("SELECT lines FROM node_pieces WHERE unit = ?", (unit,))
            for (lines,) in stored.fetchall():
                nodes = pieces.decode_nodes(pieces.unpack(lines))
                self.came_or_went ^= {(n.id, n.type, n.kind, n.label) for n in nodes}

    def _set_claims(self, origin: int, entities: Iterable[Node]) -> None:
        query = "SELECT entity, node FROM entity_claims WHERE origin = ?"
        old = set(self._execute(query, (origin,)))
        new = {(node.id, msgspec.json.encode(node)) for node in entities}
        for entity, _ in old - new:
            self._execute(
                "DELETE FROM entity_claims WHERE entity = ? AND origin = ?", (entity, origin)
            )
        for entity, node in sorted(new - old):
            self._execute(
                "INSERT OR IGNORE INTO entity_claims VALUES (?, ?, ?)", (entity, origin, node)
            )
        self._touched_entities.update(entity for entity, _ in old ^ new)

    def _settle_entity(self, entity: str) -> None:
        """Should claims differ, one that declares the entity wins, and then the least."""
        query = "SELECT DISTINCT node FROM entity_claims WHERE entity = ? ORDER BY node"
        claims = [pieces.decode_nodes(node)[0] for (node,) in self._execute(query, (entity,))]
        if row := self._execute("SELECT id FROM units WHERE head = ?", (entity,)).fetchone():
            self.remove_unit(row[0])
        if claims:
            nodes = [min(claims, key=lambda node: node.path is None)]
            documents = describe(nodes, "")
            self.add_unit(pieces.encode_unit(nodes, documents.vectors), documents)

    def _settle_group(self, group: str) -> None:
        query = "SELECT id, origin, live FROM edge_pieces WHERE grp = ?"
        rows = self._execute(query, (group,)).fetchall()
        given = [number for number, origin, _ in rows if origin != _MERGED]
        if len(given) == len(rows) == 1 and rows[0][2]:
            return
        for number, origin, _ in rows:
            if origin == _MERGED:
                self._delete_piece(number)
        self._execute("UPDATE edge_pieces SET live = ? WHERE grp = ?", (len(given) == 1, group))
        if len(given) > 1:
            stored = self._execute(
                "SELECT lines FROM edge_pieces JOIN edge_lines USING (id) WHERE grp = ?", (group,)
            )
            lines = pieces.SEPARATOR.join(pieces.unpack(data) for (data,) in stored)
            (merged,) = pieces.encode_edges(pieces.decode_edges(lines))
            self._insert_piece(merged, _MERGED)

    def _insert_piece(self, piece: EdgePiece, origin: int) -> None:
        number = self._execute(
            "INSERT INTO edge_pieces (grp, origin, size, live) VALUES (?, ?, ?, 1)",
            (piece.group, origin, piece.count),
        ).lastrowid
        self._execute("INSERT INTO edge_lines VALUES (?, ?)", (number, piece.lines))
        self._connection.executemany(
            "INSERT INTO targets VALUES (?, ?, ?)",
            ((key, number, marks) for key, marks in piece.targets.items()),
        )

    def _delete_piece(self, number: int) -> None:
        self._execute("DELETE FROM edge_pieces WHERE id = ?", (number,))
        self._execute("DELETE FROM edge_lines WHERE id = ?", (number,))
        self._execute("DELETE FROM targets WHERE piece = ?", (number,))
