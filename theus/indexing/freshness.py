"""Compare a project's files and notes with its cache.

Invariant: this only looks. Each side is looked at once, until a writer asks for a new look.
"""

import sqlite3

from theus.config.folders import store_folder
from theus.config.settings import load_settings
from theus.indexing import early_walk
from theus.indexing.indexer_version import indexer_version
from theus.indexing.note_files import NoteChanges, NoteFiles
from theus.indexing.worktree import Changes, Worktree
from theus.model.paths import shown
from theus.model.results import Skipped
from theus.source.reading import read_source
from theus.store import cache, integrity
from theus.store.files import FileTable
from theus.store.manifest import Manifest, manifest_stamp
from theus.store.notes import NoteTable


def as_shown(entries: list[Skipped]) -> list[Skipped]:
    return sorted({Skipped(shown(entry.path), entry.reason) for entry in entries})


class Freshness:
    """One look at a project and its store. `notices` gathers what the user should be told."""

    def __init__(self, root: str) -> None:
        settings = self.all_settings = load_settings(root)
        self.root, self.folder = root, store_folder(root)
        # Where the files are. Settings and notes are always those of `root`.
        self.tree_root = root
        self.settings, self.notices = settings.index, settings.notices
        if self.settings.suffixes:
            from theus.languages.registry import check_assigned

            check_assigned(self.settings.suffixes)
        self.indexer_version = indexer_version(self.settings)
        self._tree: Worktree | None = None
        self._walked_after: int | None = None
        self._note_files: NoteFiles | None = None
        self._compared: tuple[object, Changes] | None = None

    @property
    def tree(self) -> Worktree:
        if self._tree is None:
            self._walked_after = manifest_stamp(self.folder)
            self._tree = Worktree(self.tree_root, self.settings.max_file_bytes)
        return self._tree

    @property
    def note_files(self) -> NoteFiles:
        if self._note_files is None:
            self._note_files = NoteFiles(self.root, self.all_settings)
        return self._note_files

    def note_changes(self, connection: sqlite3.Connection) -> NoteChanges:
        return self.note_files.compare(NoteTable(connection))

    def changes(self, connection: sqlite3.Connection) -> Changes:
        """The first look's answer still holds under the lock if neither side has moved."""
        sides = self.tree, cache.revision(connection)
        if self._compared is None or self._compared[0] != sides:
            self._compared = sides, self.tree.compare(FileTable(connection))
        return self._compared[1]

    def is_fresh(self, manifest: Manifest, connection: sqlite3.Connection) -> bool:
        """Whether there is nothing to write."""
        return (
            manifest.indexer_version == self.indexer_version
            and integrity.is_untouched(self.folder, manifest)
            and self.changes(connection) == Changes([], [], {})
            and not self.note_changes(connection)
            and not cache.is_scrub_due(connection)
        )

    def problems(self, connection: sqlite3.Connection) -> tuple[list[Skipped], list[Skipped]]:
        """All that was left out or read in part, and the failures among it."""
        skipped, failed = FileTable(connection).problems()
        skipped += NoteTable(connection).problems() + self.note_files.skipped
        listing = self.tree.listing
        return as_shown(skipped + listing.skipped), as_shown(failed + listing.failed)

    def text_of(self, connection: sqlite3.Connection, place: str) -> str | None:
        """The text of the file at a node's path, if it is indexed and has not changed since."""
        row = FileTable(connection).get_shown(place)
        if row is None or row.block is None:
            return None
        source = read_source(self.tree_root, row.path, self.settings.max_file_bytes, row.encoding)
        return source.text if source.digest == row.digest else None

    def _forget_walk(self) -> None:
        self._tree = None
        early_walk.discard(self.tree_root)

    def _forget_overtaken(self) -> None:
        """Call on taking the lock: an older look would undo what another writer has indexed."""
        if self._tree and self._walked_after != manifest_stamp(self.folder):
            self._forget_walk()
        self._note_files = None
