"""Nodes, vectors and edges as runs of the very lines that the JSON files hold.

Invariant: a piece holds the sorted lines of one group of ids, and groups never interleave, so
pieces in the order of their groups make a sorted file. Pure, so that workers do the encoding.
"""

import zlib
from binascii import b2a_base64
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_digest

from theus.model.graph import EXACT, GUESS, INFERRED, Edge, Node

SEPARATOR = b",\n"

_encode = msgspec.json.Encoder().encode
_NODES = msgspec.json.Decoder(list[Node])
_EDGES = msgspec.json.Decoder(list[Edge])
_DOUBT = {None: 0, EXACT: 0, INFERRED: 1, GUESS: 2}


class NodePiece(Struct, array_like=True, gc=False):
    group: str
    lines: bytes
    vectors: bytes


class Unit(Struct, array_like=True, gc=False):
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
    return zlib.compress(data, 1)


def unpack(data: bytes) -> bytes:
    return zlib.decompress(data)


def encode_unit(nodes: Sequence[Node], vectors: bytes) -> Unit:
    """`nodes[0]` is the head, and `vectors` holds a row for each node."""
    width = len(vectors) // len(nodes)
    places = sorted(range(len(nodes)), key=lambda place: nodes[place].id)
    pieces = []
    for group, members in groupby(places, lambda place: group_of(nodes[place].id)):
        lines, rows = [], []
        for place in members:
            row = b2a_base64(vectors[place * width : (place + 1) * width], newline=False)
            lines.append(_encode(nodes[place]))
            rows.append(b'%b:"%b"' % (_encode(nodes[place].id), row))
        # Vectors are slow to compress and gain little: they get the checksum alone.
        stored_rows = zlib.compress(SEPARATOR.join(rows), 0)
        pieces.append(NodePiece(group, pack(SEPARATOR.join(lines)), stored_rows))
    return Unit(nodes[0], places, pieces)


def encode_edges(edges: Iterable[Edge]) -> list[EdgePiece]:
    pieces = []
    groups: dict[str, list[Edge]] = {}
    for source, run in groupby(_distinct(edges), attrgetter("source")):
        groups.setdefault(group_of(source), []).extend(run)
    for group, members in groups.items():
        marks: dict[int, list[bytes]] = {}
        for edge in members:
            key, target = _located(edge.target)
            marks.setdefault(key, []).append(target)
        lines = pack(SEPARATOR.join(map(_encode, members)))
        targets = {key: b"".join(found_marks) for key, found_marks in marks.items()}
        pieces.append(EdgePiece(group, len(members), lines, targets))
    return pieces


def decode_nodes(lines: bytes) -> list[Node]:
    return _NODES.decode(b"[%b]" % lines)


def decode_edges(lines: bytes) -> list[Edge]:
    return _EDGES.decode(b"[%b]" % lines)


def lines_with(lines: bytes, field: str, node_id: str) -> bytes:
    """The lines whose `field` is `node_id`. Quotes in strings are escaped, so none fakes it."""
    wanted = b'"%b":%b,' % (field.encode(), _encode(node_id))
    found = []
    at = lines.find(wanted)
    while at >= 0:
        if (end := lines.find(SEPARATOR, at)) < 0:
            end = len(lines)
        found.append(lines[lines.rfind(b"\n", 0, at) + 1 : end])
        at = lines.find(wanted, end)
    return SEPARATOR.join(found)


@lru_cache(maxsize=1 << 15)
def _located(node_id: str) -> tuple[int, bytes]:
    return group_key(node_id), mark(node_id)


def _distinct(edges: Iterable[Edge]) -> list[Edge]:
    """Sorted. Repeats of an edge become one, with all their lines and the best confidence."""
    by_key: dict[tuple[str, str, str, str], Edge] = {}
    for edge in edges:
        key = edge.source, edge.target, edge.type, edge.kind or ""
        if (other := by_key.get(key)) is not None:
            surest = min(edge, other, key=lambda one: _DOUBT[one.confidence])
            edge = msgspec.structs.replace(surest, lines=tuple(sorted({*edge.lines, *other.lines})))
        by_key[key] = edge
    return [by_key[key] for key in sorted(by_key)]
