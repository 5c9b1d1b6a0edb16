"""The graph as one snapshot of the cache holds it.

Invariant: no answer depends on row numbers or on the history of updates, save the block numbers
themselves. Only the pieces that a look-up touches are decoded.
"""

import re
import sqlite3
from collections import Counter
from functools import lru_cache, partial
from struct import iter_unpack

import msgspec

from theus.model.graph import Edge, Node
from theus.store import pieces

_CACHED_PIECES = 1024
_MOST_SEARCHES, _SHORT_PIECE = 100, 20_000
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
        self._nodes_of = lru_cache(_CACHED_PIECES)(partial(read_nodes, connection))
        self._node_lines = lru_cache(_CACHED_PIECES)(self._load_node_lines)
        self._edge_lines = lru_cache(_CACHED_PIECES)(self._load_edge_lines)
        self._node = lru_cache(_CACHED_NODES)(self._load_node)
        self._edges_from = lru_cache(_CACHED_PIECES)(self._load_edges_from)
        self._users = lru_cache(_CACHED_PIECES)(self._load_users)
        self._all_users = lru_cache(_CACHED_PIECES)(self._load_all_users)
        self._searches = Counter[int]()

    def blocks(self) -> dict[int, str]:
        """The id of each block's head."""
        if self._blocks is None:
            self._blocks = dict(self.connection.execute("SELECT id, head FROM blocks"))
        return self._blocks

    def block_of(self, node_id: str) -> int | None:
        for block, lines in self._node_lines(pieces.group_of(node_id)):
            if lines.first("id", node_id, 1):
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
                lines = self._edge_lines(group).first("target", node_id, wanted)
                edges += pieces.decode_edges(lines)
        return edges

    def in_degree(self, node_id: str) -> int:
        return sum(count for _, count in self._users(node_id))

    def degree(self, node_id: str) -> int:
        """How many edges start or end at the node, without decoding any."""
        outgoing = self._lines_from(node_id)
        return self.in_degree(node_id) + (outgoing.count(b"\n") + 1 if outgoing else 0)

    def _lines_from(self, node_id: str) -> bytes:
        return self._edge_lines(pieces.group_of(node_id)).first("source", node_id)

    def _load_node(self, node_id: str) -> Node | None:
        for _, lines in self._node_lines(pieces.group_of(node_id)):
            if found := lines.first("id", node_id, 1):
                return pieces.decode_nodes(found)[0]
        return None

    def _load_edges_from(self, node_id: str) -> list[Edge]:
        return pieces.decode_edges(self._lines_from(node_id))

    def _load_users(self, node_id: str) -> list[tuple[str, int]]:
        """Each group with edges to the node, in order, and how many it has."""
        mark, key = pieces.mark(node_id), pieces.group_key(node_id)
        self._searches[key] += 1
        if self._searches[key] > _MOST_SEARCHES:
            return self._all_users(key).get(mark, [])
        rows = self.connection.execute(
            "SELECT grp, marks FROM targets JOIN edge_pieces ON id = piece"
            " WHERE key = ? AND instr(marks, ?) AND live",
            (key, mark),
        )
        return sorted((group, marks.count(mark)) for group, marks in rows)

    def _load_all_users(self, key: int) -> dict[bytes, list[tuple[str, int]]]:
        """The same for each node of a group, by its mark."""
        rows = self.connection.execute(
            "SELECT grp, marks FROM targets JOIN edge_pieces ON id = piece WHERE key = ? AND live",
            (key,),
        )
        users: dict[bytes, list[tuple[str, int]]] = {}
        for group, marks in sorted(rows):
            for (mark,), count in Counter(iter_unpack("8s", marks)).items():
                users.setdefault(mark, []).append((group, count))
        return users

    def _load_node_lines(self, group: str) -> list[tuple[int, "_Lines"]]:
        rows = self.connection.execute(
            "SELECT block, lines FROM node_pieces JOIN blocks ON blocks.id = block"
            " WHERE grp = ? ORDER BY head",
            (group,),
        )
        return [(block, _Lines(pieces.unpack(lines))) for block, lines in rows]

    def _load_edge_lines(self, group: str) -> "_Lines":
        row = self.connection.execute(
            "SELECT lines FROM edge_pieces JOIN edge_lines USING (id) WHERE grp = ? AND live",
            (group,),
        ).fetchone()
        return _Lines(pieces.unpack(row[0]) if row else b"")


def read_nodes(connection: sqlite3.Connection, block: int) -> list[Node]:
    """A block's nodes, in the order that they were given in."""
    rows = connection.execute(
        "SELECT places, lines FROM blocks JOIN node_pieces ON block = blocks.id"
        " WHERE blocks.id = ? ORDER BY grp",
        (block,),
    ).fetchall()
    if not rows:
        return []
    nodes = pieces.decode_nodes(pieces.SEPARATOR.join(pieces.unpack(row[1]) for row in rows))
    places = msgspec.msgpack.decode(rows[0][0], type=list[int])
    return [nodes[line] for line in sorted(range(len(nodes)), key=places.__getitem__)]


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


class _Lines:
    """A piece's lines. It is searched, until it has been asked so often that a table is cheaper."""

    def __init__(self, data: bytes) -> None:
        self.data, self._searches = data, 0
        self._tables: dict[str, dict[bytes, list[bytes]]] = {}

    def first(self, field: str, node_id: str, count: int | None = None) -> bytes:
        """Up to `count` lines whose `field` is `node_id`."""
        self._searches += 1
        wanted = _pair(field, node_id)
        if self._searches > _MOST_SEARCHES and len(self.data) > _SHORT_PIECE:
            return pieces.SEPARATOR.join(self._table(field).get(wanted, [])[:count])
        data, found, end = self.data, list[bytes](), 0
        while len(found) != count and (at := data.find(wanted, end)) >= 0:
            if (end := data.find(pieces.SEPARATOR, at)) < 0:
                end = len(data)
            found.append(data[data.rfind(b"\n", 0, at) + 1 : end])
        return pieces.SEPARATOR.join(found)

    def _table(self, field: str) -> dict[bytes, list[bytes]]:
        if field not in self._tables:
            table = self._tables[field] = {}
            pair = re.compile(rb'"%b":"(?:[^"\\]|\\.)*",' % field.encode())
            for line in self.data.split(pieces.SEPARATOR):
                if found := pair.search(line):
                    table.setdefault(found[0], []).append(line)
        return self._tables[field]
