"""Add and remove blocks and their edges, inside the caller's transaction.

Invariant: after `finish` the graph depends on the blocks that are present, not on the order in
which they came and went.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import msgspec

from theus.model.graph import Node
from theus.store import pieces
from theus.store.pieces import EdgePiece, NodeBlock
from theus.store.postings.writer import PostingsWriter, create_tables
from theus.text.documents import Documents, describe_each

# The origin of a piece that merges those of several blocks.
_MERGED = 0
# Added to a block's number, these are the origins of what is worked out for it apart.
ENTITIES, MENTIONS = 1 << 48, 2 << 48
# How many groups or entities are settled at once. Each is a parameter of one statement.
_BATCH = 900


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

    def add_block(self, block: NodeBlock, documents: Documents) -> int:
        number = self._execute(
            "INSERT INTO blocks (head, size, places) VALUES (?, ?, ?)",
            (block.head.id, len(block.places), msgspec.msgpack.encode(block.places)),
        ).lastrowid
        assert number is not None
        self._connection.executemany(
            "INSERT INTO node_pieces VALUES (?, ?, ?, ?)",
            ((piece.group, number, piece.lines, piece.vectors) for piece in block.pieces),
        )
        self._postings.add(number, documents)
        self._watch(number)
        return number

    def remove_block(self, number: int) -> None:
        self._watch(number)
        self.set_edges(number, [], [])
        self._execute("DELETE FROM node_pieces WHERE block = ?", (number,))
        self._execute("DELETE FROM blocks WHERE id = ?", (number,))
        self._execute("DELETE FROM fingerprints WHERE block = ?", (number,))
        self._postings.remove(number)

    def scrub(self) -> None:
        """Have `finish`, and then `cache.scrub`, leave no trace of the notes that were removed."""
        self._postings.scrubbing = True
        self._execute("INSERT OR IGNORE INTO scrub_due VALUES (1)")

    def set_edges(self, origin: int, edges: Iterable[EdgePiece], entities: Iterable[Node]) -> None:
        """Replace the edges that the block `origin` gives rise to, and the entities it names."""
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
        for groups in _batches(self._touched_groups):
            self._settle_groups(groups)
        for entities in _batches(self._touched_entities):
            self._settle_entities(entities)
        self._touched_groups, self._touched_entities = set(), set()
        self._postings.finish()
        self._execute("UPDATE revision SET token = ?", (os.urandom(8).hex(),))

    def _watch(self, block: int) -> None:
        if self.watches_nodes:
            stored = self._execute("SELECT lines FROM node_pieces WHERE block = ?", (block,))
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

    def _settle_entities(self, entities: list[str]) -> None:
        """Should claims differ, one that declares the entity wins, and then the least."""
        query = f"SELECT DISTINCT entity, node FROM entity_claims WHERE entity {_among(entities)}"
        nodes = []
        for _, rows in groupby(sorted(self._execute(query, entities)), itemgetter(0)):
            claims = pieces.decode_nodes(pieces.SEPARATOR.join(node for _, node in rows))
            nodes.append(min(claims, key=lambda node: node.path is None))
        query = f"SELECT id FROM blocks WHERE head {_among(entities)}"
        for (number,) in self._execute(query, entities).fetchall():
            self.remove_block(number)
        for node, documents in zip(nodes, describe_each(nodes), strict=True):
            self.add_block(pieces.encode_block([node], documents.vectors), documents)

    def _settle_groups(self, groups: list[str]) -> None:
        unsettled = self._execute(
            f"SELECT grp FROM edge_pieces WHERE grp {_among(groups)} GROUP BY grp"
            f" HAVING count(*) > 1 OR NOT min(live) OR min(origin) = {_MERGED}",
            groups,
        )
        for (group,) in unsettled.fetchall():
            self._settle_group(group)

    def _settle_group(self, group: str) -> None:
        query = "SELECT id, origin, size, lines FROM edge_pieces JOIN edge_lines USING (id)"
        given = []
        for number, origin, size, lines in self._execute(
            f"{query} WHERE grp = ?", (group,)
        ).fetchall():
            if origin == _MERGED:
                self._delete_piece(number)
            else:
                targets = self._execute("SELECT key, marks FROM targets WHERE piece = ?", (number,))
                given.append(EdgePiece(group, size, lines, dict(targets)))
        self._execute("UPDATE edge_pieces SET live = ? WHERE grp = ?", (len(given) == 1, group))
        if len(given) > 1:
            self._insert_piece(pieces.merge_edges(given), _MERGED)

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


def _batches(ids: set[str]) -> Iterator[list[str]]:
    ordered = sorted(ids)
    return (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))


def _among(values: list[str]) -> str:
    return f"IN ({','.join('?' * len(values))})"
