"""Describe a node block (a file with its symbols, an entity or a note) for the search index.

Invariant: only the nodes and the text decide the result, so it is cached with the file's facts.
Each line counts once, for the innermost node that holds it.
"""

import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from theus.model.graph import KINDS, Node
from theus.model.ids import symbol_prefix
from theus.text.roles import role_of
from theus.text.terms import END_OF_TEXT, packed_name_terms, packed_terms_of
from theus.text.vectors import DIM, embed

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
# An entry's keys are tallied in one sum: its other fields as bits, and above them its count.
_COUNT_SHIFT = len(_FIELD_NUMBERS)
_TALLY_OF_FIELD = np.array([1 << _COUNT_SHIFT, NAME, OWNER, SIGNATURE, DOC], np.uint32)
_NAMESAKE_NUMBER = re.compile(r"~\d+")


class Documents(Struct, array_like=True, gc=False):
    """One document for each node of a block, in the nodes' order."""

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
    """`nodes` are the block's own node, then its symbols in source order."""
    names = list(map(name_of, nodes))
    rows, postings = _rows_and_postings(nodes, names, _bodies(nodes, text))
    return Documents(
        path=nodes[0].path,
        language=nodes[0].language,
        role=role_of(nodes[0], generated=generated),
        labels=[node.label for node in nodes],
        rows=b"".join(rows),
        postings=postings.tobytes(),
        vectors=_vectors(tuple(names)),
    )


def describe_each(entities: list[Node]) -> Iterator[Documents]:
    """What `describe` gives for each alone and without text, at a fraction of the cost."""
    if not entities:
        return
    names = list(map(name_of, entities))
    rows, postings = _rows_and_postings(entities, names, [""] * len(entities))
    positions = (postings["entry"] & POSITION_MASK).view(np.int64)
    postings["entry"] &= _TERM_MASK
    packed = postings.take(positions.argsort(kind="stable")).tobytes()
    cuts = [0, *(np.bincount(positions).cumsum() * POSTING.itemsize).tolist()]
    vectors = embed(names).tobytes()
    for at, (node, (start, end)) in enumerate(zip(entities, pairwise(cuts), strict=True)):
        role, vector = role_of(node, generated=False), vectors[at * DIM : (at + 1) * DIM]
        yield Documents(
            node.path, node.language, role, [node.label], rows[at], packed[start:end], vector
        )


def node_key(node_id: str) -> int:
    """A number for a node that, unlike its place in the index, no update changes."""
    return xxh3_64_intdigest(node_id.encode())


def name_of(node: Node) -> str:
    return stem_of(node.label) if node.type == "file" else node.label


def stem_of(label: str) -> str:
    """A file is found under its name without the suffix, as a module is."""
    return label.rpartition(".")[0] or label


def own_spans(nodes: list[Node], line_count: int) -> Iterator[tuple[int, int, int]]:
    """Cut the lines into slices `(position of the innermost node, start, end)`, counted from 0."""
    enclosing = [(0, line_count)]
    done = 0
    starts = sorted(((node.start_line or 1) - 1, at) for at, node in enumerate(nodes) if at)
    for start, position in [*starts, (line_count, 0)]:
        while enclosing and done < start:
            holder, end = enclosing[-1]
            if end > start:
                yield holder, done, start
                done = start
                break
            if done < end:
                yield holder, done, end
                done = end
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


def _bodies(nodes: list[Node], text: str) -> list[str]:
    """Each node's own lines."""
    if len(nodes) == 1:
        return [text]
    lines = text.split("\n")
    bodies: list[list[str]] = [[] for _ in nodes]
    for position, start, end in own_spans(nodes, len(lines)):
        bodies[position] += lines[start:end]
    return list(map(" ".join, bodies))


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


def _rows_and_postings(
    nodes: list[Node], names: list[str], bodies: list[str]
) -> tuple[list[bytes], NDArray[Any]]:
    prefix = len(symbol_prefix(nodes[0].path or ""))
    owners = [_owner_of(node, prefix) for node in nodes]
    signatures, docs = [node.signature for node in nodes], [node.doc for node in nodes]
    packed = packed_terms_of([*bodies, *names, *owners, *signatures, *docs])
    whole_names, name_places = _whole_names(nodes, names, owners)
    terms = np.frombuffer(packed + whole_names, "<u8")
    (ends,) = (terms == END_OF_TEXT).nonzero()
    sizes = ends + 1
    sizes[1:] -= ends[:-1] + 1
    places = np.arange(len(nodes), dtype=np.uint64) << _FIELD_BITS | _FIELD_NUMBERS
    # With the field in its lowest bits, a plain sort does; that is far quicker than argsort.
    keys = terms << POSITION_BITS
    keys[: -len(name_places)] |= places.repeat(sizes)
    keys[-len(name_places) :] |= np.array(name_places, np.uint64)
    keys[ends] = END_OF_TEXT
    keys.sort()
    lengths, name_lengths = (sizes.reshape(-1, len(nodes))[:2] - 1).tolist()
    rows = [
        _PACKED_ROW.pack(
            node_key(node.id), length, min(name_length, 255), KIND_CODES[node.type, node.kind]
        )
        for node, length, name_length in zip(nodes, lengths, name_lengths, strict=True)
    ]
    return rows, _count(keys[: -len(ends)])


def _count(keys: NDArray[np.uint64]) -> NDArray[Any]:
    """The postings of sorted keys."""
    changes = np.empty_like(keys)
    changes[-1] = END_OF_TEXT
    np.bitwise_xor(keys[1:], keys[:-1], out=changes[:-1])
    (lasts,) = (changes >= 1 << _FIELD_BITS).nonzero()
    numbers = keys.view(np.int64) & (1 << _FIELD_BITS) - 1
    tallies = _TALLY_OF_FIELD.take(numbers)
    # Only the body counts a repeat.
    tallies *= (changes != 0) | (numbers == 0)
    tallies = tallies.cumsum(dtype=np.uint32).take(lasts)
    tallies[1:] -= tallies[:-1]
    counts, kept = tallies >> _COUNT_SHIFT, keys.take(lasts)
    postings = np.empty(len(lasts), POSTING)
    postings["entry"] = kept & _TERM_MASK | (kept & POSITION_MASK) >> _FIELD_BITS
    postings["count"] = np.minimum(counts, 255)
    postings["fields"] = tallies & (1 << _COUNT_SHIFT) - 1 | (counts > 0)
    return postings
