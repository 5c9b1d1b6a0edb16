"""Resolve one file against the cache, and encode its edges.

Invariant: the result is the same in the updating process and in a worker.
"""

import os
import sqlite3
from collections.abc import Collection, Sequence
from functools import cache

from msgspec import msgpack

from theus.indexing.outline import outline_edges
from theus.indexing.records import Bodies, Linked, LinkTask
from theus.resolve.resolver import Resolver
from theus.source.reading import read_source
from theus.store.cache import open_for_reading
from theus.store.facts import FactTable
from theus.store.files import FileTable
from theus.store.pieces import encode_edges


class Linker:
    """Serves one update, once its files are stored. It is the resolver's `Repository`."""

    def __init__(self, connection: sqlite3.Connection, root: str, max_bytes: int) -> None:
        self._root, self._max_bytes = root, max_bytes
        self._facts = FactTable(connection)
        self._units = FileTable(connection).units()
        self._resolver = Resolver(self)

    def link(self, path: str) -> Linked:
        bodies = self._bodies(path)
        try:
            found = self._resolver.resolve(path, bodies.references)
        except sqlite3.Error:
            raise
        except Exception as error:  # noqa: BLE001 - it costs this file alone, and is listed
            # The old one may hold half an answer.
            self._resolver = Resolver(self)
            return self.unlinked(path, f"{type(error).__name__}: {error!s:.200}")
        edges = encode_edges(outline_edges(path, bodies.outline) + found.edges)
        return Linked(edges, found.entities, found.unresolved, found.lookups, found.testimony)

    def unlinked(self, path: str, cause: str) -> Linked:
        edges = encode_edges(outline_edges(path, self._bodies(path).outline))
        failure = f"its references could not be resolved ({cause})"
        return Linked(edges, [], {}, b"", failure=failure)

    def paths(self) -> Collection[str]:
        return self._units.keys()

    def declarations(self, path: str) -> bytes:
        return self._facts.declarations(self._units[path])

    def declaring(self, key: int) -> Sequence[str]:
        return self._facts.declaring(key)

    def text(self, path: str) -> str | None:
        return read_source(self._root, path, self._max_bytes).text if path in self._units else None

    def _bodies(self, path: str) -> Bodies:
        return msgpack.decode(self._facts.bodies(self._units[path]), type=Bodies)


def link_task(data: bytes) -> bytes:
    task = msgpack.decode(data, type=LinkTask)
    return msgpack.encode(_workers_linker(task.cache, task.root, task.max_bytes).link(task.path))


@cache
def _workers_linker(cache_file: bytes, root: bytes, max_bytes: int) -> Linker:
    return Linker(open_for_reading(os.fsdecode(cache_file)), os.fsdecode(root), max_bytes)
