"""Sync the store with the files: leave it, update it or rebuild it.

Invariant: the store changes only under its lock, and what to change is decided under that lock.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from theus.config.folders import make_private_folder
from theus.config.locks import locked
from theus.indexing.freshness import Freshness
from theus.indexing.workers import Workers
from theus.indexing.worktree import Changes
from theus.model.paths import from_disk, shown
from theus.model.results import IndexReport
from theus.store import cache, integrity
from theus.store.faults import DamagedStoreError, explained
from theus.store.files import FileTable
from theus.store.json_files import EMBEDDINGS, GRAPH, write_json_files
from theus.store.manifest import FORMAT, Manifest, read_manifest
from theus.store.notes import NoteTable
from theus.store.obstacles import LOCK, clear_obstacles
from theus.store.reader import graph_size

Progress = Callable[[str, int, int], None]

_REBUILT = "The index was damaged ({}), so it was rebuilt."


class Refresh(Freshness):
    def __init__(self, root: str, progress: Progress | None = None, jobs: int | None = None):
        super().__init__(root)
        self.progress = progress or (lambda stage, done, total: None)
        self._workers = Workers(self.settings, jobs)
        # How many files were parsed, removed and resolved.
        self._work = 0, 0, 0

    def update_cache(self, damaged: tuple[str, DamagedStoreError] | None = None) -> None:
        """`damaged` names a cache that failed a reader, and how."""
        with self._writing():
            if damaged and self._current_cache() in (damaged[0], None):
                self._rebuild(damaged[1])
            else:
                self._sync()

    def index(self, *, full: bool, from_store: str | os.PathLike[str] | None = None) -> IndexReport:
        """Update the cache and the JSON files."""
        with self._writing():
            if full:
                # Raises if the store is a newer Theus's.
                self._current_cache()
                self._rebuild()
            elif from_store is not None:
                self._sync_or_borrow(from_store)
            else:
                self._sync()
            try:
                return self._export()
            except DamagedStoreError as damage:
                self._rebuild(damage)
                return self._export()

    def start_from(self, store: str) -> None:
        """Make the cache out of that in another knowledge folder, and no JSON files."""
        with self._writing():
            self._sync_or_borrow(store)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        def wait() -> None:
            # The walk will be out of date by the time the other writer is done.
            self._forget_walk()
            self.progress("Waiting for another Theus", 0, 0)

        if self._compared:
            self._workers.expect(len(self._compared[1].edited))
        with closing(self._workers), explained(self.folder):
            make_private_folder(self.folder)
            clear_obstacles(self.folder)
            with locked(os.path.join(self.folder, LOCK), wait):
                self._forget_overtaken()
                yield

    def _current_cache(self) -> str | None:
        try:
            manifest = read_manifest(self.folder)
        except DamagedStoreError:
            return None
        return manifest.cache if manifest else None

    def _sync(self) -> None:
        try:
            with explained(self.folder):
                if self._update():
                    return
        except DamagedStoreError as damage:
            self._rebuild(damage)
        else:
            from theus.indexing.borrowing import sibling_store

            # The user did not ask for a sibling's index, so need not hear that it was of no use.
            if sibling := sibling_store(self.root, self.indexer_version):
                self._borrow(sibling)
            else:
                self._rebuild()

    def _sync_or_borrow(self, named: str | os.PathLike[str]) -> None:
        from theus.indexing.borrowing import store_named

        store, unused = store_named(named), f"The index in {os.fspath(named)} was not used, because"
        try:
            with explained(self.folder):
                if self._update():
                    self.notices.append(f"{unused} this project has its own.")
                    return
        except DamagedStoreError as damage:
            self.notices.append(_REBUILT.format(damage.cause))
        if reason := self._borrow(store):
            self.notices.append(f"{unused} {reason}.")

    def _borrow(self, store: str) -> str:
        """Build the cache from that in `store`, or else from the files and return why."""
        from theus.indexing.borrowing import UnfitStoreError, borrowed_cache

        try:
            self.progress("Copying the index", 0, 0)
            with (
                closing(borrowed_cache(store, self.indexer_version)) as start,
                explained(self.folder),
            ):
                self._rebuild(start=start)
            return ""
        except UnfitStoreError as unfit:
            reason = str(unfit)
        except DamagedStoreError as damage:
            reason = f"it is damaged ({damage.cause})"
        self._rebuild()
        return reason

    def _update(self) -> bool:
        """False if there is no cache that can be updated."""
        if (opened := cache.open_verified(self.folder)) is None:
            if os.path.exists(os.path.join(self.folder, GRAPH)):
                self.notices.append("The index's cache was missing or too old, so it was rebuilt.")
            return False
        manifest, connection = opened
        with closing(connection):
            if manifest.indexer_version != self.indexer_version:
                self.notices.append("Theus or its settings changed, so the index was rebuilt.")
                return False
            # It may have been restored for a checkout at another path.
            manifest.root = shown(from_disk(self.root))
            cache.tidy(self.folder, manifest.cache)
            if not integrity.is_untouched(self.folder, manifest):
                integrity.record_checksum(self.folder, manifest, quickly=True)
            changes, notes = self.changes(connection), self.note_changes(connection)
            is_scrub_due = cache.is_scrub_due(connection)
        if changes.paths or changes.stamps or notes:
            with cache.updating(self.folder, manifest) as connection:
                FileTable(connection).restamp(changes.stamps)
                self._compared = None
                if changes.paths:
                    self._apply(connection, changes, unpublished=False)
                notes.record(NoteTable(connection))
                if changes.paths or notes.places:
                    self._sync_notes(connection)
                is_scrub_due = cache.is_scrub_due(connection)
        if is_scrub_due:
            self._scrub(manifest)
        return True

    def _sync_notes(self, connection: sqlite3.Connection) -> None:
        table = NoteTable(connection)
        if (notes := self.note_files.notes(table)) or table.blocks():
            from theus.indexing.note_blocks import NoteBlocks

            NoteBlocks(connection, partial(self.text_of, connection), self.progress).sync(notes)

    def _scrub(self, manifest: Manifest) -> None:
        """Words that the user took back leave the JSON files too, without `theus index`."""
        self._rewrite_json_files(manifest)
        cache.scrub(self.folder, manifest)

    def _rewrite_json_files(self, manifest: Manifest) -> None:
        if any(os.path.exists(os.path.join(self.folder, name)) for name in (GRAPH, EMBEDDINGS)):
            path = os.path.join(self.folder, manifest.cache)
            with closing(cache.open_for_reading(path)) as connection:
                write_json_files(self.folder, manifest, connection)

    def _rebuild(
        self, damage: DamagedStoreError | None = None, start: sqlite3.Connection | None = None
    ) -> None:
        if not start:
            self._workers.expect(1)
        root = shown(from_disk(self.root))
        manifest = Manifest(FORMAT, root, cache.new_cache_name(), self.indexer_version)
        # Rebuilds that were killed may have left no room for this one.
        cache.tidy(self.folder, self._current_cache())
        with cache.building(self.folder, manifest, start) as connection:
            changes = self.changes(connection) if start else self.tree.everything()
            FileTable(connection).restamp(changes.stamps)
            self._apply(connection, changes, unpublished=True)
            self.note_changes(connection).record(NoteTable(connection))
            self._sync_notes(connection)
        # They may hold a note that was forgotten since, and no old cache is there to tell.
        self._rewrite_json_files(manifest)
        if damage:
            self.notices.append(_REBUILT.format(damage.cause))

    def _apply(
        self, connection: sqlite3.Connection, changes: Changes, *, unpublished: bool
    ) -> None:
        self._workers.expect(len(changes.edited))
        # Loaded only when there is work, and while the workers start.
        from theus.indexing.update import Update

        with closing(self._workers):
            update = Update(connection, self.tree, self.settings, self._workers.pool, self.progress)
            update.apply(changes, unpublished=unpublished)
        self._work = update.parsed, update.removed, update.resolved

    def _export(self) -> IndexReport:
        with explained(self.folder):
            if (opened := cache.open_snapshot(self.folder)) is None:
                raise DamagedStoreError(self.folder, "it was deleted while in use")
            manifest, connection = opened
            with closing(connection):
                self.notices += write_json_files(self.folder, manifest, connection)
                report = IndexReport(
                    self.root,
                    self.folder,
                    *graph_size(connection),
                    *self._work,
                    *self.problems(connection),
                    self.notices,
                )
            if manifest.digest is None:
                integrity.record_checksum(self.folder, manifest)
            return report
