"""Apply changes to the cache: parse the edited files, then link all that they may affect.

Invariant: the result is what a rebuild would give. Results stream into the cache, so memory does
not grow with the amount of text.
"""

import os
import sqlite3
from collections.abc import Callable

from msgspec import msgpack

from theus.config.settings import IndexSettings
from theus.indexing.entities import EntityLinker
from theus.indexing.mentions import MentionLinker
from theus.indexing.outline import outline_edges
from theus.indexing.records import (
    Content,
    LinkContext,
    Linked,
    LinkInput,
    LinkTask,
    PackedDeclarations,
    ParseResult,
    ParseTask,
)
from theus.indexing.time_left import PARSING, RESOLVING
from theus.indexing.workers import LINK_FUNCTION, PARSE_FUNCTION
from theus.indexing.worktree import Changes, Worktree
from theus.languages.registry import assigned_language
from theus.resolve.changes import changed_keys
from theus.resolve.vfs import listing_keys
from theus.store import cache
from theus.store.facts import FactTable
from theus.store.files import FileRow, FileTable
from theus.store.notes import NoteTable
from theus.store.pieces import encode_edges, unpack
from theus.store.retired import RetiredFacts
from theus.store.writer import GraphWriter
from theus.workers.pool import Failure, Job, Pool

# A worker's first file also loads what most others import.
_LINK_TIMEOUT_FACTOR = 4
_RUN, _ROUNDS = 32, 24

_PARSED, _LINKED = msgpack.Decoder(ParseResult), msgpack.Decoder(Linked)


class _Blocks(dict[str, int]):
    """The block of an indexed file, read when it is first asked for."""

    def __init__(self, files: FileTable) -> None:
        self._files = files

    def __missing__(self, path: str) -> int:
        row = self._files.get(path)
        if row is None or row.block is None:
            raise KeyError(path)
        return self.setdefault(path, row.block)


class Update:
    """`parsed`, `removed` and `resolved` count the files that `apply` dealt with."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        tree: Worktree,
        settings: IndexSettings,
        pool: Pool,
        progress: Callable[[str, int, int], None],
    ) -> None:
        self._connection, self._tree, self._settings = connection, tree, settings
        self._pool, self._progress = pool, progress
        self._files, self._facts = FileTable(connection), FactTable(connection)
        self._graph, self._retired = GraphWriter(connection), RetiredFacts(connection)
        self._entities = EntityLinker(connection, self._graph)
        self._mentions = MentionLinker(connection, self._graph)
        self._blocks, self._is_first = _Blocks(self._files), self._facts.is_empty()
        self._note_blocks = NoteTable(connection).blocks()
        self._changed_keys: set[int] = set()
        self._to_link: set[str] = set()
        self._came_or_went: set[str] = set()
        self._pending: dict[str, PackedDeclarations | None] = {}
        self.parsed = self.removed = self.resolved = 0

    def apply(self, changes: Changes, *, unpublished: bool) -> None:
        """Only an `unpublished` cache may be committed midway."""
        for path in changes.removed:
            self._replace(path, None)
            self._files.delete(path)
        self.removed = len(self._came_or_went)
        self._parse(changes.edited)
        if self._came_or_went:
            paths = self._files.blocks().keys()
            self._changed_keys |= listing_keys(paths ^ self._came_or_went, paths)
        self._to_link |= self._facts.affected_by(self._changed_keys)
        if unpublished and self._to_link:
            cache.share_progress(self._connection)
            self._pending.clear()
        self._link(sorted(self._to_link))
        self._pool.close()
        self._facts.finish()
        self._retired.finish()
        self._entities.sync(self._blocks)
        self._graph.finish()
        self._mentions.sync()

    def _parse(self, paths: list[str]) -> None:
        paths = _in_parsing_order(paths)
        tasks = map(self._parse_task, paths)
        results = self._pool.run(Job(PARSE_FUNCTION, self._settings.parse_timeout), tasks)
        for done, (path, result) in enumerate(zip(paths, results, strict=True), 1):
            if isinstance(result, Failure):
                self._store(path, ParseResult(None, result.reason, failed=True))
            else:
                self._store(path, _PARSED.decode(result))
            self._progress(PARSING, done, len(paths))

    def _parse_task(self, path: str) -> bytes:
        root, settings = os.fsencode(self._tree.root), self._settings
        language = assigned_language(path, settings.suffixes)
        task = ParseTask(root, path, settings.max_file_bytes, language)
        if self._retired.knows(path):
            task.digest = self._tree.digest(path)
            task.extracted = self._retired.get(path, task.digest)
        return msgpack.encode(task)

    def _store(self, path: str, parsed: ParseResult) -> None:
        block = self._replace(path, parsed.content)
        language = parsed.content.block.head.language if parsed.content else None
        # With no digest to fall back on, an untrusted stamp would have it tried on every run.
        stamp = self._tree.stamp(path) if parsed.digest is None else self._tree.trusted_stamp(path)
        outcome = parsed.reason, parsed.failed, parsed.encoding
        self._files.put(FileRow(path, stamp, parsed.digest, block, language, *outcome))
        self.parsed += block is not None

    def _replace(self, path: str, content: Content | None) -> int | None:
        """Returns the file's new block."""
        if not self._is_first:
            self._withdraw(path, content)
        if content is None:
            return None
        # A file of notes may have had this id to itself until now.
        if (displaced := self._note_blocks.get(content.block.head.id)) is not None:
            self._graph.remove_block(displaced.block)
            NoteTable(self._connection).delete_block(displaced.head)
        block = self._blocks[path] = self._graph.add_block(content.block, content.documents)
        self._facts.add(block, path, content.declarations, content.bodies, content.declared)
        self._mentions.record(block, path, content.citations)
        if content.bodies is not None:
            self._to_link.add(path)
        elif content.edges:
            self._graph.set_edges(block, content.edges, [])
        return block

    def _withdraw(self, path: str, content: Content | None) -> None:
        """Remove the file's old block, and note what `content` changes for other files."""
        before, row = None, self._files.get(path)
        if row and row.block is not None:
            before = self._facts.declarations(row.block)
            self._retired.keep(row)
            self._facts.remove(row.block)
            self._graph.remove_block(row.block)
            self._entities.withdraw(path, row.block)
            self._mentions.withdraw(row.block)
        if (before is None) != (content is None):
            self._came_or_went.add(path)
        if before is not None or content:
            after = unpack(content.declarations) if content else None
            self._changed_keys |= changed_keys(path, before, after)
            declared = (
                PackedDeclarations(content.declarations, content.declared) if content else None
            )
            self._pending[path] = declared

    def _link(self, paths: list[str]) -> None:
        root, limit = os.fsencode(self._tree.root), self._settings.max_file_bytes
        steps = self._settings.resolve_steps
        context = LinkContext(cache.location(self._connection), root, limit, steps, self._pending)
        timeout = self._settings.parse_timeout * _LINK_TIMEOUT_FACTOR
        job = Job(LINK_FUNCTION, timeout, msgpack.encode(context), "resolve", "resolver")
        results = self._pool.run(job, map(self._link_task, paths))
        for path, result in zip(paths, results, strict=True):
            block, linked = self._blocks[path], self._linked(path, result)
            self._graph.set_edges(block, linked.edges, linked.entities)
            self._entities.record(path, linked.resolved_facts)
            self._facts.record_resolution(
                block, path, linked.lookups, linked.unresolved, linked.failure, linked.problem
            )
            if isinstance(result, Failure) and result.was_fatal:
                self._facts.give_up(block)
            for read, digest in linked.texts:
                self._files.doubt_unless(read, digest)
            if self._is_first and not self.resolved:
                # Better now, while the workers are busy, than after they are done.
                self._graph.flush_postings()
            self.resolved += 1
            self._progress(RESOLVING, self.resolved, len(paths))

    def _link_task(self, path: str) -> bytes:
        bodies = self._facts.bodies(self._blocks[path]) if path in self._pending else None
        return msgpack.encode(LinkTask(path, bodies))

    def _linked(self, path: str, result: bytes | Failure) -> Linked:
        if isinstance(result, Failure):
            outline = msgpack.decode(self._facts.bodies(self._blocks[path]), type=LinkInput).outline
            failure = f"its references could not be resolved ({result.reason})"
            return Linked(encode_edges(outline_edges(path, outline)), [], {}, b"", failure=failure)
        linked = _LINKED.decode(result)
        if linked.store_error:
            error = sqlite3.DatabaseError(linked.failure)
            error.sqlite_errorcode = linked.store_error
            raise error
        return linked


def _in_parsing_order(paths: list[str]) -> list[str]:
    """Runs of like files, whose words stay in the caches, dealt so that the pace is even."""
    alike = sorted(paths, key=lambda path: path.rpartition(".")[2], reverse=True)
    starts = sorted(range(0, len(alike), _RUN), key=lambda start: start // _RUN % _ROUNDS)
    return [path for start in starts for path in alike[start : start + _RUN]]
