"""A worker's job: resolve one file against the cache, and encode its edges.

Invariant: a worker sees the files as the update leaves them: the cache's last commit, with the
update's pending changes laid over it. What it keeps is bounded, and changes no result.
"""

import gc
import os
import sqlite3
from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from msgspec import msgpack

from theus.indexing.outline import outline_edges
from theus.indexing.records import LinkContext, Linked, LinkInput, LinkTask
from theus.resolve.resolver import Resolver
from theus.source.reading import read_source
from theus.store.cache import open_for_reading
from theus.store.facts import FactTable
from theus.store.faults import code_of
from theus.store.files import FileTable
from theus.store.pieces import encode_edges, unpack
from theus.text.terms import forget_words

# A resolver that has loaded this many bytes of declarations is replaced.
MOST_LOADED_BYTES = 9 << 20
_KEPT_ANSWERS = 1 << 14

_TASK, _BODIES = msgpack.Decoder(LinkTask), msgpack.Decoder(LinkInput)


def link_task(context: bytes, data: bytes) -> bytes:
    try:
        return msgpack.encode(_linker(context).link(_TASK.decode(data)))
    except sqlite3.DatabaseError as error:
        code = code_of(error)
        return msgpack.encode(Linked([], [], {}, b"", failure=str(error), store_error=code))


@cache
def _linker(context: bytes) -> "_Linker":
    # Parsing is over, and the resolver can use the memory.
    forget_words()
    decoded = msgpack.decode(context, type=LinkContext)
    return _Linker(_Files(decoded), decoded.max_steps)


class _Files:
    """The resolver's `Repository`."""

    def __init__(self, context: LinkContext) -> None:
        connection = open_for_reading(os.fsdecode(context.cache))
        self._root, self._max_bytes = os.fsdecode(context.root), context.max_bytes
        self._facts, self._pending = FactTable(connection), context.pending
        self._blocks = FileTable(connection).blocks()
        self._newly_declared: dict[int, list[str]] = {}
        for path, change in context.pending.items():
            if change is None:
                self._blocks.pop(path, None)
                continue
            self._blocks[path] = 0
            for key in set(change.declared):
                self._newly_declared.setdefault(key, []).append(path)
        # Each file asks whether its packages exist, and the answer lists all of their files.
        self.declaring = lru_cache(_KEPT_ANSWERS)(self._declaring)
        self.loaded_bytes = 0
        self.texts_read: list[tuple[str, bytes]] = []

    def paths(self) -> Collection[str]:
        return self._blocks.keys()

    def declarations(self, path: str) -> bytes:
        change = self._pending.get(path)
        data = unpack(change.data) if change else self._facts.declarations(self._blocks[path])
        self.loaded_bytes += len(data)
        return data

    def _declaring(self, key: int) -> Sequence[str]:
        paths = self._facts.declaring(key)
        if not self._pending:
            return paths
        unchanged = [path for path in paths if path not in self._pending]
        return sorted(unchanged + self._newly_declared.get(key, []))

    def text(self, path: str) -> str | None:
        if path not in self._blocks:
            return None
        source = read_source(self._root, path, self._max_bytes)
        self.texts_read.append((path, source.digest))
        return source.text

    def bodies(self, path: str) -> bytes:
        return self._facts.bodies(self._blocks[path])


class _Linker:
    def __init__(self, files: _Files, max_steps: int) -> None:
        self._files, self._max_steps = files, max_steps
        self._resolver: Resolver | None = None
        self._largest_load = 0

    def link(self, task: LinkTask) -> Linked:
        bodies = _BODIES.decode(task.bodies or self._files.bodies(task.path))
        # Where each file needs much, starting afresh would only load it all again.
        if self._files.loaded_bytes > MOST_LOADED_BYTES + 2 * self._largest_load:
            self._forget()
        loaded = self._files.loaded_bytes
        # It is put back only on success, since after a failure it may hold half an answer.
        resolver, self._resolver = self._resolver or Resolver(self._files, self._max_steps), None
        found = resolver.resolve(task.path, bodies.references)
        self._resolver = resolver
        self._largest_load = max(self._largest_load, self._files.loaded_bytes - loaded)
        # What is still alive stays so until `_forget`, and need not be walked meanwhile.
        gc.freeze()
        edges = encode_edges(outline_edges(task.path, bodies.outline) + found.edges)
        texts, self._files.texts_read = self._files.texts_read, []
        return Linked(
            edges,
            found.entities,
            found.unresolved,
            found.lookups,
            found.resolved_facts,
            problem=found.problem,
            texts=texts,
        )

    def _forget(self) -> None:
        self._resolver, self._files.loaded_bytes = None, 0
        gc.unfreeze()
        gc.collect()
