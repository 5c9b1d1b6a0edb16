"""Nodes, vectors and edges as runs of the very lines that the JSON files hold.

Invariant: a piece holds the sorted lines of one group of ids, and groups never interleave, so
pieces in the order of their groups make a sorted file. Pure, so that workers do the encoding.
"""

import sqlite3
from binascii import b2a_base64
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import lz4.frame  # type: ignore[import-untyped]
import msgspec
from msgspec import Struct
from xxhash import xxh3_64_digest

from theus.model.graph import EXACT, GUESS, INFERRED, Edge, Node

SEPARATOR = b",\n"

_ENCODER = msgspec.json.Encoder()
_encode = _ENCODER.encode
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
    packed: bytes = lz4.frame.compress(data, content_checksum=True, store_size=False)
    return packed


def unpack(data: bytes) -> bytes:
    try:
        unpacked: bytes = lz4.frame.decompress(data)
    except RuntimeError as error:
        raise sqlite3.DatabaseError("a part of the cache is garbled") from error
    return unpacked


def encode_unit(nodes: Sequence[Node], vectors: bytes) -> Unit:
    """`nodes[0]` is the head, and `vectors` holds a row for each node."""
    width = len(vectors) // len(nodes)
    ids = [node.id for node in nodes]
    places = sorted(range(len(ids)), key=ids.__getitem__)
    pieces = []
    for group, run in _runs([ids[place] for place in places]):
        rows = [
            b'%b:"%b"'
            % (_encode(ids[at]), b2a_base64(vectors[at * width : (at + 1) * width], newline=False))
            for at in places[run]
        ]
        lines = _lines([nodes[place] for place in places[run]])
        pieces.append(NodePiece(group, pack(lines), pack(SEPARATOR.join(rows))))
    return Unit(nodes[0], places, pieces)


def encode_edges(edges: Iterable[Edge]) -> list[EdgePiece]:
    pieces = []
    distinct = _distinct(list(edges))
    for group, run in _runs([edge.source for edge in distinct]):
        members = distinct[run]
        marks: defaultdict[int, list[bytes]] = defaultdict(list)
        for edge in members:
            key, target = _located(edge.target)
            marks[key].append(target)
        targets = {key: b"".join(found_marks) for key, found_marks in marks.items()}
        pieces.append(EdgePiece(group, len(members), pack(_lines(members)), targets))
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
    """Sorted. Repeats of an edge become one, with all their lines and the best confidence."""
    # Strings sort far quicker than tuples of them.
    keys = [f"{edge.source}\0{edge.target}\0{edge.type}\0{edge.kind or ''}" for edge in edges]
    distinct: list[Edge] = []
    last_key = ""
    for place in sorted(range(len(keys)), key=keys.__getitem__):
        edge = edges[place]
        if keys[place] == last_key:
            other = distinct.pop()
            surest = min(edge, other, key=lambda one: _DOUBT[one.confidence])
            edge = msgspec.structs.replace(surest, lines=tuple(sorted({*edge.lines, *other.lines})))
        distinct.append(edge)
        last_key = keys[place]
    return distinct
