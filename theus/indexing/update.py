"""Apply changes to the cache: parse the edited files, then link all that they may affect.

Invariant: the result is what a rebuild would give. Results stream into the cache, so memory does
not grow with the amount of text.
"""

import os
import sqlite3
from collections.abc import Callable, Generator, Iterable
from contextlib import closing

from msgspec import msgpack

from theus.config.settings import IndexSettings
from theus.extract.pool import Failure, run_isolated
from theus.indexing.entities import EntityLinker
from theus.indexing.linking import Linker
from theus.indexing.mentions import MentionLinker
from theus.indexing.records import Content, Linked, LinkTask, Parsed, ParseTask
from theus.indexing.worktree import Changes, Worktree
from theus.resolve.changes import changed_keys, listing_keys
from theus.store.cache import share_progress
from theus.store.facts import FactTable
from theus.store.files import FileRow, FileTable
from theus.store.notes import NoteTable
from theus.store.pieces import unpack
from theus.store.writer import GraphWriter

PARSE_FUNCTION = "theus.indexing.parsing:parse_task"
LINK_FUNCTION = "theus.indexing.linking:link_task"

# With fewer files to link, starting workers costs more than it saves.
FILES_WORTH_WORKERS = 400
# A worker's first file also loads what most others import.
_LINK_TIMEOUT_FACTOR = 10


class Update:
    """`parsed`, `removed` and `resolved` count the files that `apply` dealt with."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        tree: Worktree,
        settings: IndexSettings,
        jobs: int,
        progress: Callable[[str, int, int], None],
    ) -> None:
        self._connection, self._tree, self._settings = connection, tree, settings
        self._jobs, self._progress = jobs, progress
        self._files, self._facts = FileTable(connection), FactTable(connection)
        self._graph = GraphWriter(connection)
        self._entities = EntityLinker(connection, self._graph)
        self._mentions = MentionLinker(connection, self._graph)
        self._old_units = self._files.units()
        self._note_units = NoteTable(connection).units()
        self._changed_keys: set[int] = set()
        self._to_link: set[str] = set()
        self.parsed = self.removed = self.resolved = 0

    def apply(self, changes: Changes, *, unpublished: bool) -> None:
        """Only an `unpublished` cache may be committed midway, which lets workers link."""
        for path in changes.removed:
            self.removed += path in self._old_units
            self._replace(path, None)
            self._files.delete(path)
        self._parse(changes.edited)
        units = self._files.units()
        if self._old_units:
            if units.keys() != self._old_units.keys():
                self._changed_keys |= listing_keys(self._old_units.keys(), units.keys())
            self._to_link |= self._facts.affected_by(self._changed_keys)
        self._link(sorted(self._to_link), units, in_workers=unpublished)
        self._entities.level(units)
        self._graph.finish()
        self._mentions.level()

    def _parse(self, paths: list[str]) -> None:
        root, limit = os.fsencode(self._tree.root), self._settings.max_file_bytes
        # Files of one sort share their code paths and their words, which then stay in the caches.
        paths = sorted(paths, key=lambda path: path.rpartition(".")[2], reverse=True)
        tasks = (ParseTask(root, path, limit) for path in paths)
        with closing(self._run(PARSE_FUNCTION, tasks, self._settings.parse_timeout)) as results:
            for done, (path, result) in enumerate(zip(paths, results, strict=True), 1):
                if isinstance(result, Failure):
                    self._store(path, Parsed(None, result.reason, failed=True))
                else:
                    self._store(path, msgpack.decode(result, type=Parsed))
                self._progress("Parsing", done, len(paths))

    def _store(self, path: str, parsed: Parsed) -> None:
        unit = self._replace(path, parsed.content)
        language = parsed.content.unit.head.language if parsed.content else None
        # With no digest to fall back on, an untrusted stamp would have it tried on every run.
        stamp = self._tree.stamp(path) if parsed.digest is None else self._tree.trusted_stamp(path)
        self._files.put(
            FileRow(path, stamp, parsed.digest, unit, language, parsed.reason, parsed.failed)
        )
        self.parsed += unit is not None

    def _replace(self, path: str, content: Content | None) -> int | None:
        """Returns the file's new unit."""
        before = None
        if (old := self._old_units.get(path)) is not None:
            before = self._facts.declarations(old)
            self._facts.remove(old)
            self._graph.remove_unit(old)
            self._entities.withdraw(path, old)
            self._mentions.withdraw(old)
        if self._old_units and (before is not None or content):
            after = unpack(content.declarations) if content else None
            self._changed_keys |= changed_keys(path, before, after)
        if content is None:
            return None
        # A file of notes may have had this id to itself until now.
        if (displaced := self._note_units.get(content.unit.head.id)) is not None:
            self._graph.remove_unit(displaced.unit)
            NoteTable(self._connection).delete_unit(displaced.head)
        unit = self._graph.add_unit(content.unit, content.documents)
        self._facts.add(unit, path, content.declarations, content.bodies, content.declared)
        self._mentions.record(unit, path, content.citations)
        if content.bodies is not None:
            self._to_link.add(path)
        elif content.edges:
            self._graph.set_edges(unit, content.edges, [])
        return unit

    def _link(self, paths: list[str], units: dict[str, int], *, in_workers: bool) -> None:
        linker = Linker(self._connection, self._tree.root, self._settings.max_file_bytes)
        if in_workers and self._jobs > 1 and len(paths) >= FILES_WORTH_WORKERS:
            results = self._link_in_workers(linker, paths)
        else:
            results = (linker.link(path) for path in paths)
        with closing(results):
            for path, linked in zip(paths, results, strict=True):
                self._graph.set_edges(units[path], linked.edges, linked.entities)
                self._entities.record(path, linked.testimony)
                self._facts.record_resolution(
                    units[path], path, linked.lookups, linked.unresolved, linked.failure
                )
                if in_workers and not self.resolved:
                    # Better now, while the workers are busy, than after they are done.
                    self._graph.flush_postings()
                self.resolved += 1
                self._progress("Resolving", self.resolved, len(paths))

    def _link_in_workers(self, linker: Linker, paths: list[str]) -> Generator[Linked, None, None]:
        cache, root = os.fsencode(share_progress(self._connection)), os.fsencode(self._tree.root)
        tasks = (LinkTask(cache, root, path, self._settings.max_file_bytes) for path in paths)
        timeout = self._settings.parse_timeout * _LINK_TIMEOUT_FACTOR
        with closing(self._run(LINK_FUNCTION, tasks, timeout)) as results:
            for path, result in zip(paths, results, strict=True):
                if isinstance(result, Failure):
                    yield linker.unlinked(path, result.reason)
                else:
                    yield msgpack.decode(result, type=Linked)

    def _run(
        self, function: str, tasks: Iterable[object], timeout: float
    ) -> Generator[bytes | Failure, None, None]:
        return run_isolated(function, map(msgpack.encode, tasks), jobs=self._jobs, timeout=timeout)
