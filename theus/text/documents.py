"""Describe a unit (a file with its symbols, an entity or a note) for the search index.

Invariant: only the nodes and the text decide the result, so it is cached with the file's facts.
Each line counts once, for the innermost node that holds it.
"""

import re
import struct
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_intdigest

from theus.model.graph import KINDS, Node
from theus.model.ids import symbol_prefix
from theus.text.roles import role_of
from theus.text.terms import (
    TERM_BYTES,
    chunk_lines,
    packed_name_terms,
    packed_terms,
    packed_terms_of,
)
from theus.text.vectors import embed

# Where in a node a term stands, as bits. A file's NAME is without its extension, and its OWNER
# is its folder; a symbol's OWNER is the rest of its qualified name.
BODY, NAME, OWNER, SIGNATURE, DOC = 1, 2, 4, 8, 16

KIND_CODES = {
    pair: code
    for code, pair in enumerate((type_, kind) for type_, kinds in KINDS.items() for kind in kinds)
}
NODE_ROW = np.dtype([("key", "<u8"), ("length", "<u4"), ("name_length", "u1"), ("kind", "u1")])
# `entry` is the term above the node's position; `count` is of the node's own lines.
POSTING = np.dtype([("entry", "<u8"), ("count", "u1"), ("fields", "u1")])
POSITION_BITS = 24
POSITION_MASK = (1 << POSITION_BITS) - 1

_PACKED_ROW = struct.Struct("<QIBB")
# A sort key is a term, a node's position and the number of a field's bit, from high to low.
_FIELD_BITS = 3
_TERM_MASK = ~np.uint64(POSITION_MASK)
_NAME_NUMBER, _OWNER_NUMBER = NAME.bit_length() - 1, OWNER.bit_length() - 1
_FIELD_NUMBERS = np.arange(5, dtype=np.uint64)[:, None]
_FIELD_OF_LOW_BYTE = (1 << np.arange(256) % (1 << _FIELD_BITS)).astype(np.uint8)
_NAMESAKE_NUMBER = re.compile(r"~\d+")


class Documents(Struct, array_like=True, gc=False):
    """One document for each node of a unit, in the nodes' order."""

    path: str | None
    language: str | None
    role: int
    labels: list[str]
    # A NODE_ROW for each node.
    rows: bytes
    # A POSTING for each term of each node.
    postings: bytes
    # `vectors.DIM` signed bytes for each node.
    vectors: bytes


def describe(nodes: list[Node], text: str, *, generated: bool = False) -> Documents:
    """`nodes` are the unit's own node, then its symbols in source order."""
    names = list(map(name_of, nodes))
    labels = [node.label for node in nodes]
    prefix = len(symbol_prefix(nodes[0].path or ""))
    owners = [_owner_of(node, prefix) for node in nodes]
    bodies, named, owned = _bodies(nodes, text), packed_terms_of(names), packed_terms_of(owners)
    rows = [
        _PACKED_ROW.pack(
            node_key(node.id),
            len(body) // TERM_BYTES,
            min(len(name) // TERM_BYTES, 255),
            KIND_CODES[node.type, node.kind],
        )
        for node, body, name in zip(nodes, bodies, named, strict=True)
    ]
    signatures = packed_terms_of([node.signature for node in nodes])
    docs = packed_terms_of([node.doc for node in nodes])
    pieces = [*bodies, *named, *owned, *signatures, *docs]
    return Documents(
        path=nodes[0].path,
        language=nodes[0].language,
        role=role_of(nodes[0], generated=generated),
        labels=labels,
        rows=b"".join(rows),
        postings=_count(pieces, *_whole_names(nodes, names, owners)),
        vectors=_vectors(tuple(names)),
    )


def node_key(node_id: str) -> int:
    """A number for a node that, unlike its place in the index, no update changes."""
    return xxh3_64_intdigest(node_id.encode())


def name_of(node: Node) -> str:
    if node.type == "file":
        return node.label.rpartition(".")[0] or node.label
    return node.label


def own_spans(nodes: list[Node], line_count: int) -> Iterator[tuple[int, int, int]]:
    """Cut the lines into slices `(position of the innermost node, start, end)`, counted from 0."""
    enclosing = [(0, line_count)]
    done = 0
    starts = sorted(((node.start_line or 1) - 1, at) for at, node in enumerate(nodes) if at)
    for start, position in [*starts, (line_count, 0)]:
        while enclosing and done < start:
            holder, end = enclosing[-1]
            if done < end:
                yield holder, done, min(end, start)
                done = min(end, start)
            if end <= done:
                enclosing.pop()
        enclosing.append((position, nodes[position].end_line or 0))


def _owner_of(node: Node, prefix: int) -> str:
    if node.type == "file":
        return (node.path or "").rpartition("/")[0]
    if node.type == "symbol":
        key = node.id[node.id.find("::", prefix - 2) + 2 :]
        key = _NAMESAKE_NUMBER.sub("", key) if "~" in key else key
        return key.removesuffix(node.label).rstrip(".")
    return node.kind


def _bodies(nodes: list[Node], text: str) -> list[bytes]:
    """The packed terms of each node's own lines."""
    if len(nodes) == 1:
        return packed_terms_of([text])
    lines = chunk_lines(text)
    bodies: list[list[bytes]] = [[] for _ in nodes]
    for position, start, end in own_spans(nodes, len(lines)):
        bodies[position] += lines[start:end]
    return list(map(packed_terms, bodies))


def _whole_names(nodes: list[Node], names: list[str], owners: list[str]) -> tuple[bytes, list[int]]:
    """The packed terms of all that the nodes are called, and the position and field of each."""
    called = names.copy()
    places = list(range(_NAME_NUMBER, len(nodes) << _FIELD_BITS, 1 << _FIELD_BITS))
    for position, (node, name, owner) in enumerate(zip(nodes, names, owners, strict=True)):
        if name != node.label:
            called.append(node.label)
            places.append(position << _FIELD_BITS | _NAME_NUMBER)
        if owner and node.type == "symbol":
            called.append(owner.rpartition(".")[2] + name)
            places.append(position << _FIELD_BITS | _OWNER_NUMBER)
    return packed_name_terms(called), places


# Many files have no symbols, and the name of one that came shortly before.
@lru_cache(maxsize=16)
def _vectors(names: tuple[str, ...]) -> bytes:
    return embed(names).tobytes()


def _count(pieces: list[bytes], whole_names: bytes, name_places: list[int]) -> bytes:
    """Postings from packed terms, given as a piece for each node, one field after another."""
    end = len(pieces) // len(_FIELD_NUMBERS) << _FIELD_BITS
    places = np.arange(0, end, 1 << _FIELD_BITS, dtype=np.uint64) | _FIELD_NUMBERS
    places = places.repeat([len(piece) // TERM_BYTES for piece in pieces])
    # With the field in its lowest bits, a plain sort does; that is far quicker than argsort.
    keys = np.frombuffer(b"".join([*pieces, whole_names]), "<u8") << POSITION_BITS
    keys |= np.concatenate([places, np.array(name_places, np.uint64)])
    keys.sort()
    fields = _FIELD_OF_LOW_BYTE.take(keys.astype(np.uint8))
    entries = keys >> _FIELD_BITS
    is_first = np.empty(len(keys), bool)
    is_first[0] = True
    np.not_equal(entries[1:], entries[:-1], out=is_first[1:])
    (firsts,) = is_first.nonzero()
    postings = np.empty(len(firsts), POSTING)
    kept = keys[firsts]
    postings["entry"] = kept & _TERM_MASK | (kept & POSITION_MASK) >> _FIELD_BITS
    postings["count"] = np.minimum(np.add.reduceat(fields & BODY, firsts, dtype=np.uint32), 255)
    postings["fields"] = np.bitwise_or.reduceat(fields, firsts)
    return postings.tobytes()
