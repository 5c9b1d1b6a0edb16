"""Describe a unit (a file with its symbols, an entity or a note) for the search index.

Invariant: only the nodes and the text decide the result, so it is cached with the file's facts.
Each line counts once, for the innermost node that holds it.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_intdigest

from theus.model.graph import KINDS, Node
from theus.model.ids import symbol_prefix
from theus.text.roles import role_of
from theus.text.terms import TERM_BYTES, chunk_lines, name_term, pack, packed_terms, packed_terms_of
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

_FIELD_COUNT, _FIELD_BITS = 5, 3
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
    lines = chunk_lines(text)
    bodies: list[list[bytes]] = [[] for _ in nodes]
    for position, start, end in own_spans(nodes, len(lines)):
        bodies[position] += lines[start:end]
    pieces: list[bytes] = []
    rows = []
    names = [name_of(node) for node in nodes]
    prefix = len(symbol_prefix(nodes[0].path or ""))
    for node, name, body in zip(nodes, names, bodies, strict=True):
        own, (named, exact) = packed_terms(body), _name_terms(name)
        if name != node.label:
            exact += pack(name_term(node.label))
        owner = _owner_of(node, prefix)
        owned = _name_terms(owner)[0]
        if owner and node.type == "symbol":
            owned += pack(name_term(owner.rpartition(".")[2] + name))
        doc = packed_terms_of(node.doc) if node.doc else b""
        pieces += own, named + exact, owned, packed_terms_of(node.signature), doc
        name_length = min(len(named) // TERM_BYTES, 255)
        kind = KIND_CODES[node.type, node.kind]
        rows.append((node_key(node.id), len(own) // TERM_BYTES, name_length, kind))
    return Documents(
        path=nodes[0].path,
        language=nodes[0].language,
        role=role_of(nodes[0], generated=generated),
        labels=[node.label for node in nodes],
        rows=np.array(rows, NODE_ROW).tobytes(),
        postings=_count(pieces),
        vectors=embed(names).tobytes(),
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


@lru_cache(maxsize=1 << 14)
def _name_terms(name: str) -> tuple[bytes, bytes]:
    """The terms of a name's words, and of the name as a whole."""
    return packed_terms_of(name), pack(name_term(name))


def _count(pieces: list[bytes]) -> bytes:
    """Postings from packed terms, given as one piece for each field of each node."""
    sizes = [len(piece) // TERM_BYTES for piece in pieces]
    positions, field_numbers = np.divmod(np.arange(len(pieces), dtype=np.uint64), _FIELD_COUNT)
    # With the field in its lowest bits, a plain sort does; that is far quicker than argsort.
    places = np.repeat(positions << _FIELD_BITS | field_numbers, sizes)
    keys = np.frombuffer(b"".join(pieces), "<u8") << POSITION_BITS | places
    keys.sort()
    fields = 1 << (keys.astype(np.uint8) & (1 << _FIELD_BITS) - 1)
    entries = keys >> _FIELD_BITS
    firsts = np.flatnonzero(np.concatenate([[True], entries[1:] != entries[:-1]]))
    postings = np.empty(len(firsts), POSTING)
    kept = keys[firsts]
    postings["entry"] = kept & ~np.uint64(POSITION_MASK) | (kept & POSITION_MASK) >> _FIELD_BITS
    postings["count"] = np.minimum(np.add.reduceat(fields & BODY, firsts, dtype=np.uint32), 255)
    postings["fields"] = np.bitwise_or.reduceat(fields, firsts)
    return postings.tobytes()
