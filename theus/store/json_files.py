"""Write `graph.json` and `embeddings.json` from the cache's pieces.

Invariant: the bytes depend on the graph alone. A file is replaced in one step, and only if it is
behind the cache or no longer as it was written.
"""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import msgspec
from xxhash import xxh3_128

from theus.config.files import atomic_write
from theus.store import cache
from theus.store.manifest import Manifest, Written, digest_of_file, stamp_of, write_manifest
from theus.store.pieces import SEPARATOR, decode_nodes, unpack

GRAPH, EMBEDDINGS = "graph.json", "embeddings.json"

_FORMAT = 1
_CHUNK_BYTES = 1 << 18


def write_json_files(folder: str, manifest: Manifest, connection: sqlite3.Connection) -> list[str]:
    """Sync both files with the cache. Returns a notice for each that had been damaged."""
    revision = cache.revision(connection)
    notices = []
    for name, content in ((GRAPH, _graph), (EMBEDDINGS, _embeddings)):
        path = os.path.join(folder, name)
        written, stamp = manifest.written.get(name), stamp_of(path)
        if written and written.revision == revision:
            if written.stamp == stamp:
                continue
            if stamp is None or digest_of_file(path) != written.digest:
                state = "missing" if stamp is None else "damaged"
                notices.append(f"{name} was {state}, so it was rebuilt.")
                written.digest = _write(path, content(connection))
            written.stamp = stamp_of(path)
        else:
            digest = _write(path, content(connection))
            manifest.written[name] = Written(revision, stamp_of(path), digest)
        write_manifest(folder, manifest)
    return notices


def _write(path: str, chunks: Iterable[bytes]) -> str:
    digest = xxh3_128()
    with atomic_write(path) as file:
        for chunk in chunks:
            digest.update(chunk)
            file.write(chunk)
    return digest.hexdigest()


def _graph(connection: sqlite3.Connection) -> Iterator[bytes]:
    yield b'{"format":%d,"directed":true,"multigraph":true,"graph":{},\n"nodes":[' % _FORMAT
    yield from _joined(_node_runs(connection, "lines", lambda line: decode_nodes(line)[0].id))
    yield b'\n],\n"edges":['
    rows = connection.execute(
        "SELECT lines FROM edge_pieces JOIN edge_lines USING (id) WHERE live ORDER BY grp"
    )
    yield from _joined(unpack(lines) for (lines,) in rows)
    yield b"\n]}\n"


def _embeddings(connection: sqlite3.Connection) -> Iterator[bytes]:
    from theus.text.vectors import DIM, MODEL

    head = {"format": _FORMAT, "model": MODEL, "dim": DIM, "encoding": "int8-base64"}
    yield msgspec.json.encode(head)[:-1] + b',\n"vectors":{'
    yield from _joined(
        _node_runs(connection, "vectors", lambda line: min(msgspec.json.decode(b"{%b}" % line)))
    )
    yield b"\n}}\n"


def _node_runs(
    connection: sqlite3.Connection, column: str, id_of: Callable[[bytes], str]
) -> Iterator[bytes]:
    rows = connection.execute(f"SELECT grp, {column} FROM node_pieces ORDER BY grp")
    for _, group in groupby(rows, itemgetter(0)):
        runs = [unpack(data) for _, data in group]
        if len(runs) == 1:
            yield runs[0]
        else:
            # Files share a group when their paths agree up to a `::`.
            lines = sorted(SEPARATOR.join(runs).split(SEPARATOR))
            yield SEPARATOR.join(sorted(lines, key=id_of))


def _joined(runs: Iterable[bytes]) -> Iterator[bytes]:
    """The runs on lines of their own, in chunks that are each worth a write."""
    chunk: list[bytes] = []
    before, size = b"\n", 0
    for run in runs:
        chunk += before, run
        before = SEPARATOR
        if (size := size + len(run)) >= _CHUNK_BYTES:
            yield b"".join(chunk)
            chunk, size = [], 0
    yield b"".join(chunk)
