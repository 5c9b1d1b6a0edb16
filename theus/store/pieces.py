"""Nodes, vectors and edges as runs of the very lines that the JSON files hold.

Invariant: a piece holds the sorted lines of one group of ids, and groups never interleave, so
pieces in the order of their groups make a sorted file. Pure, so that workers do the encoding.
"""

import sqlite3
import zlib
from binascii import b2a_base64
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import groupby

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_digest

from theus.model.graph import Edge, Node, combined

SEPARATOR = b",\n"

_ENCODER = msgspec.json.Encoder()
_encode = _ENCODER.encode
_NODES = msgspec.json.Decoder(list[Node])
_EDGES = msgspec.json.Decoder(list[Edge])


class NodePiece(Struct, array_like=True, gc=False):
    group: str
    lines: bytes
    vectors: bytes


class NodeBlock(Struct, array_like=True, gc=False):
    """Nodes that come and go together: a file with its symbols, or an entity."""

    head: Node
    # For each node in the order of the lines, its place in the order that it was given in.
    places: list[int]
    pieces: list[NodePiece]


class EdgePiece(Struct, array_like=True, gc=False):
    """The edges whose source is in `group`."""

    group: str
    count: int
    lines: bytes
    # By the `group_key` of each target: the `mark` of the target of each edge.
    targets: dict[int, bytes]


def group_of(node_id: str) -> str:
    """The symbols of a file share a group. Any other node is alone in its own."""
    if node_id.startswith("symbol:"):
        return node_id[: node_id.find("::") + 2]
    return node_id


def mark(node_id: str) -> bytes:
    return xxh3_64_digest(node_id.encode())


def group_key(node_id: str) -> int:
    return int.from_bytes(mark(group_of(node_id)), signed=True)


def pack(data: bytes) -> bytes:
    """Smaller, and with a checksum by which `unpack` notices damage."""
    return zlib.compress(data, level=1)


def unpack(data: bytes) -> bytes:
    try:
        return zlib.decompress(data)
    except zlib.error:
        raise sqlite3.DatabaseError("a part of the cache is garbled") from None


def encode_block(nodes: Sequence[Node], vectors: bytes) -> NodeBlock:
    """`nodes[0]` is the head, and `vectors` holds a row for each node."""
    if len(nodes) == 1:
        (node,) = nodes
        line, row = _encode(node), _vector_line(node.id, vectors)
        return NodeBlock(node, [0], [NodePiece(group_of(node.id), pack(line), pack(row))])
    width = len(vectors) // len(nodes)
    ids = [node.id for node in nodes]
    places = sorted(range(len(ids)), key=ids.__getitem__)
    pieces = []
    for group, run in _runs([ids[place] for place in places]):
        rows = [_vector_line(ids[at], vectors[at * width : (at + 1) * width]) for at in places[run]]
        lines = _lines([nodes[place] for place in places[run]])
        pieces.append(NodePiece(group, pack(lines), pack(SEPARATOR.join(rows))))
    return NodeBlock(nodes[0], places, pieces)


def encode_edges(edges: Iterable[Edge]) -> list[EdgePiece]:
    distinct = _distinct(list(edges))
    return [
        _edge_piece(group, distinct[run], _targets(distinct[run]))
        for group, run in _runs([edge.source for edge in distinct])
    ]


def merge_edges(given: Sequence[EdgePiece]) -> EdgePiece:
    """The pieces of one group as one."""
    edges = decode_edges(SEPARATOR.join(unpack(piece.lines) for piece in given))
    distinct = _distinct(edges)
    if len(distinct) < len(edges):
        return _edge_piece(given[0].group, distinct, _targets(distinct))
    targets: defaultdict[int, bytearray] = defaultdict(bytearray)
    for piece in given:
        for key, marks in piece.targets.items():
            targets[key] += marks
    return _edge_piece(given[0].group, distinct, {key: bytes(run) for key, run in targets.items()})


def decode_nodes(lines: bytes) -> list[Node]:
    return _NODES.decode(b"[%b]" % lines)


def decode_edges(lines: bytes) -> list[Edge]:
    return _EDGES.decode(b"[%b]" % lines)


def _vector_line(node_id: str, vector: bytes) -> bytes:
    return b'%b:"%b"' % (_encode(node_id), b2a_base64(vector, newline=False))


def _edge_piece(group: str, edges: list[Edge], targets: dict[int, bytes]) -> EdgePiece:
    return EdgePiece(group, len(edges), pack(_lines(edges)), targets)


def _targets(edges: list[Edge]) -> dict[int, bytes]:
    marks: defaultdict[int, list[bytes]] = defaultdict(list)
    for edge in edges:
        key, target = _located(edge.target)
        marks[key].append(target)
    return {key: b"".join(found) for key, found in marks.items()}


@lru_cache(maxsize=1 << 15)
def _located(node_id: str) -> tuple[int, bytes]:
    return group_key(node_id), mark(node_id)


def _lines(records: list[Node] | list[Edge]) -> bytes:
    return _ENCODER.encode_lines(records)[:-1].replace(b"\n", SEPARATOR)


def _runs(ids: list[str]) -> Iterator[tuple[str, slice]]:
    """Each group of the sorted `ids`, and where it lies."""
    start = 0
    while start < len(ids):
        group = group_of(ids[start])
        end = bisect_right(ids, group, start + 1, key=group_of)
        yield group, slice(start, end)
        start = end


def _distinct(edges: list[Edge]) -> list[Edge]:
    """Sorted. Repeats of an edge become one."""
    # Strings sort far quicker than tuples of them.
    keys = [f"{edge.source}\0{edge.target}\0{edge.type}\0{edge.kind or ''}" for edge in edges]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    if len(set(keys)) == len(keys):
        return [edges[place] for place in order]
    return [
        edges[places[0]] if len(places) == 1 else _united([edges[place] for place in places])
        for _, run in groupby(order, keys.__getitem__)
        for places in [list(run)]
    ]


def _united(repeats: list[Edge]) -> Edge:
    confidence, lines = reduce(combined, [(edge.confidence, list(edge.lines)) for edge in repeats])
    distinct = tuple(sorted(set(lines)))
    return msgspec.structs.replace(repeats[0], lines=distinct, confidence=confidence)
