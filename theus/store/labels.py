"""Find the nodes that have any of many labels, from the search index's columns alone."""

import sqlite3
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from theus.store.postings.segment import Array, Segment, read_segments
from theus.text.documents import KIND_CODES

_PAIRS = list(KIND_CODES)
_IS_FILE = np.array([type_ == "file" for type_, _ in _PAIRS])
_HASH_BITS = 20


class Bearer(NamedTuple):
    """`position` is its place among its block's nodes, `key` its `node_key`."""

    block: int
    position: int
    key: int
    path: str | None
    role: int
    kind: str


def bearers(
    connection: sqlite3.Connection, labels: Collection[str], but: Collection[str]
) -> dict[tuple[str, str], list[Bearer]]:
    """By type and label, which for a file is its `stem_of`. `but` are the kinds to leave out."""
    wanted = {label.encode(): label for label in labels}
    bounds = np.cumsum([0, *map(len, wanted)])
    is_wanted = np.zeros(1 << _HASH_BITS, bool)
    is_wanted[_sketches(b"".join(wanted), bounds[:-1], bounds[1:])] = True
    is_kept = np.array([kind not in but for _, kind in _PAIRS])
    found: dict[tuple[str, str], list[Bearer]] = {}
    for segment in read_segments(connection):
        for text, code, place, position, key, block, role in _likely(segment, is_wanted, is_kept):
            if (label := wanted.get(text)) is not None:
                (type_, kind), (path, _) = _PAIRS[code], segment.places[place]
                bearer = Bearer(block, position, key, path, role, kind)
                found.setdefault((type_, label), []).append(bearer)
    return found


def _likely(
    segment: Segment, is_wanted: Array, is_kept: Array
) -> Iterator[tuple[bytes, int, int, int, int, int, int]]:
    """For live nodes: the label, kind's code, block's place, position, key, block and role."""
    (text, bounds), codes, blocks = segment.labels, segment.rows["kind"], segment.blocks
    starts, ends = bounds[:-1].astype(np.intp), bounds[1:].astype(np.intp)
    files = np.flatnonzero(_IS_FILE[codes])
    dots = np.concatenate([[-1], np.flatnonzero(np.frombuffer(text, np.uint8) == ord("."))])
    last_dots = dots[dots.searchsorted(ends[files]) - 1]
    ends[files] = np.where(last_dots > starts[files], last_dots, ends[files])
    places = np.repeat(np.arange(len(blocks)), blocks["size"])
    fits = is_wanted[_sketches(text, starts, ends)] & is_kept[codes] & segment.live_blocks[places]
    rows = np.flatnonzero(fits)
    places, firsts = places[rows], np.cumsum(blocks["size"], dtype=np.intp) - blocks["size"]
    spans = map(slice, starts[rows].tolist(), ends[rows].tolist())
    return zip(
        map(text.__getitem__, spans),
        codes[rows].tolist(),
        places.tolist(),
        (rows - firsts[places]).tolist(),
        segment.rows["key"][rows].tolist(),
        blocks["block"][places].tolist(),
        blocks["role"][places].tolist(),
        strict=True,
    )


def _sketches(text: bytes, starts: Array, ends: Array) -> Array:
    """For each span, a hash of its length and of its first, middle and last byte."""
    data, sketches = np.frombuffer(text + b"\0", np.uint8), ends - starts
    for at in starts, (starts + ends) >> 1, ends - 1:
        sketches = sketches * 61 + data[at]
    hashes: Array = (sketches & (1 << _HASH_BITS) - 1) * (ends > starts)
    return hashes
