"""The graph as one snapshot of the cache holds it.

Invariant: no answer depends on row numbers or on the history of updates, save the block numbers
themselves. Only the pieces that a look-up touches are decoded.
"""

import sqlite3
from functools import lru_cache

import msgspec

from theus.model.graph import Edge, Node
from theus.store import pieces

_CACHED_PIECES = 1024
_CACHED_NODES = 4096
_CACHED_PAGES_KIB = 32 * 1024


class Reader:
    """`connection` is inside a read transaction for as long as this is used."""

    # Blocks that this reader acts as if it did not have.
    hidden_blocks: frozenset[int] = frozenset()

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        connection.execute(f"PRAGMA cache_size = -{_CACHED_PAGES_KIB}")
        self._blocks: dict[int, str] | None = None
        self._nodes_of = lru_cache(_CACHED_PIECES)(self._load_nodes)
        self._node_lines = lru_cache(_CACHED_PIECES)(self._load_node_lines)
        self._edge_lines = lru_cache(_CACHED_PIECES)(self._load_edge_lines)
        self._node = lru_cache(_CACHED_NODES)(self._load_node)
        self._edges_from = lru_cache(_CACHED_PIECES)(self._load_edges_from)
        self._users = lru_cache(_CACHED_PIECES)(self._load_users)

    def blocks(self) -> dict[int, str]:
        """The id of each block's head."""
        if self._blocks is None:
            self._blocks = dict(self.connection.execute("SELECT id, head FROM blocks"))
        return self._blocks

    def block_of(self, node_id: str) -> int | None:
        for block, lines in self._node_lines(pieces.group_of(node_id)):
            if _first_lines(lines, "id", node_id, 1):
                return block
        return None

    def blocks_in(self, group: str) -> list[int]:
        """The blocks that have nodes in a `pieces.group_of`."""
        return [block for block, _ in self._node_lines(group)]

    def nodes_of(self, block: int) -> list[Node]:
        """The head, then its members in source order."""
        return self._nodes_of(block)

    def node(self, node_id: str) -> Node | None:
        return self._node(node_id)

    def edges_from(self, node_id: str) -> list[Edge]:
        """Sorted by target, type and kind."""
        return self._edges_from(node_id).copy()

    def edges_to(self, node_id: str, limit: int | None = None, sources: str = "") -> list[Edge]:
        """Sorted by source, type and kind. With a `limit`, a hub costs no more than others.

        `sources` is how the ids of the sources begin: a type and its colon.
        """
        edges: list[Edge] = []
        for group, count in self._users(node_id):
            if limit is not None and len(edges) >= limit:
                break
            if group.startswith(sources):
                wanted = count if limit is None else min(count, limit - len(edges))
                lines = _first_lines(self._edge_lines(group), "target", node_id, wanted)
                edges += pieces.decode_edges(lines)
        return edges

    def in_degree(self, node_id: str) -> int:
        return sum(count for _, count in self._users(node_id))

    def degree(self, node_id: str) -> int:
        """How many edges start or end at the node, without decoding any."""
        outgoing = self._lines_from(node_id)
        return self.in_degree(node_id) + (outgoing.count(b"\n") + 1 if outgoing else 0)

    def _lines_from(self, node_id: str) -> bytes:
        """A piece is sorted by source, so these lines stand together."""
        lines, key = self._edge_lines(pieces.group_of(node_id)), _pair("source", node_id)
        if (start := lines.find(b"{" + key)) < 0:
            return b""
        end = lines.find(pieces.SEPARATOR, start)
        while end >= 0 and lines.startswith(key, end + len(pieces.SEPARATOR) + 1):
            end = lines.find(pieces.SEPARATOR, end + 1)
        return lines[start:end] if end >= 0 else lines[start:]

    def _load_node(self, node_id: str) -> Node | None:
        for _, lines in self._node_lines(pieces.group_of(node_id)):
            if found := _first_lines(lines, "id", node_id, 1):
                return pieces.decode_nodes(found)[0]
        return None

    def _load_edges_from(self, node_id: str) -> list[Edge]:
        return pieces.decode_edges(self._lines_from(node_id))

    def _load_users(self, node_id: str) -> list[tuple[str, int]]:
        """Each group with edges to the node, in order, and how many it has."""
        mark = pieces.mark(node_id)
        rows = self.connection.execute(
            "SELECT grp, marks FROM targets JOIN edge_pieces ON id = piece"
            " WHERE key = ? AND instr(marks, ?) AND live",
            (pieces.group_key(node_id), mark),
        )
        return sorted((group, marks.count(mark)) for group, marks in rows)

    def _load_nodes(self, block: int) -> list[Node]:
        rows = self.connection.execute(
            "SELECT places, lines FROM blocks JOIN node_pieces ON block = blocks.id"
            " WHERE blocks.id = ? ORDER BY grp",
            (block,),
        ).fetchall()
        if not rows:
            return []
        nodes = pieces.decode_nodes(pieces.SEPARATOR.join(pieces.unpack(row[1]) for row in rows))
        places = msgspec.msgpack.decode(rows[0][0], type=list[int])
        return [nodes[line] for line in sorted(range(len(nodes)), key=places.__getitem__)]

    def _load_node_lines(self, group: str) -> list[tuple[int, bytes]]:
        rows = self.connection.execute(
            "SELECT block, lines FROM node_pieces JOIN blocks ON blocks.id = block"
            " WHERE grp = ? ORDER BY head",
            (group,),
        )
        return [(block, pieces.unpack(lines)) for block, lines in rows]

    def _load_edge_lines(self, group: str) -> bytes:
        row = self.connection.execute(
            "SELECT lines FROM edge_pieces JOIN edge_lines USING (id) WHERE grp = ? AND live",
            (group,),
        ).fetchone()
        return pieces.unpack(row[0]) if row else b""


def graph_size(connection: sqlite3.Connection) -> tuple[int, int, int]:
    """How many files, nodes and edges there are."""
    files, nodes, edges = connection.execute(
        "SELECT (SELECT count(block) FROM files), (SELECT total(size) FROM blocks),"
        " (SELECT total(size) FROM edge_pieces WHERE live)"
    ).fetchone()
    return files, int(nodes), int(edges)


def _pair(field: str, node_id: str) -> bytes:
    """A field as a line spells it. Quotes in strings are escaped, so no string fakes it."""
    return b'"%b":%b,' % (field.encode(), msgspec.json.encode(node_id))


def _first_lines(lines: bytes, field: str, node_id: str, count: int) -> bytes:
    """Up to `count` lines whose `field` is `node_id`."""
    wanted, end = _pair(field, node_id), 0
    found: list[bytes] = []
    while len(found) < count and (at := lines.find(wanted, end)) >= 0:
        if (end := lines.find(pieces.SEPARATOR, at)) < 0:
            end = len(lines)
        found.append(lines[lines.rfind(b"\n", 0, at) + 1 : end])
    return pieces.SEPARATOR.join(found)
