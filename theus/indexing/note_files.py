"""The note files as they are now, and how they differ from those in the cache.

Invariant: note files are only read here, and one whose stamp is trusted and unchanged is not.
"""

import os
import time
from typing import TYPE_CHECKING, cast

from msgspec import Struct, json
from msgspec.structs import replace

from theus.config.settings import Settings
from theus.indexing.worktree import trusted
from theus.memory.notes import Note, NoteFile
from theus.memory.places import Places
from theus.model.paths import from_disk, shown
from theus.model.results import Skipped
from theus.store.notes import NoteFileRow, NoteTable
from theus.store.pieces import pack, unpack

if TYPE_CHECKING:
    from theus.memory.blocks import MarkdownBlock


class NoteChanges(Struct):
    """`places` names the files that say something else; other `rows` only have a new stamp."""

    rows: list[NoteFileRow]
    removed: list[bytes]
    places: list[str]

    def __bool__(self) -> bool:
        return bool(self.rows or self.removed)

    def record(self, table: NoteTable) -> None:
        for location in self.removed:
            table.delete_file(location)
        for row in self.rows:
            table.put_file(row)


class NoteFiles:
    """One look at the note files that a project can see."""

    def __init__(self, root: str, settings: Settings) -> None:
        self._root, self._settings = root, settings
        places, began = Places(os.path.realpath(root)), time.time_ns()
        files = places.existing(settings.memory.folders)
        self._files = {os.fsencode(file.path): file for file in files}
        stamps = {location: _stamp(location) for location in self._files}
        ended = time.time_ns()
        self._stamps = {
            key: stamp and trusted(stamp, began, ended) for key, stamp in stamps.items()
        }
        self.skipped = [Skipped("notes", shown(from_disk(each))) for each in places.notices]

    def compare(self, table: NoteTable) -> NoteChanges:
        known = table.stamps()
        removed = sorted(known.keys() - self._files.keys())
        changes = NoteChanges([], removed, [known[location][0] for location in removed])
        for location, file in self._files.items():
            stamp = self._stamps[location]
            if stamp is not None and known.get(location) == (file.place, stamp):
                continue
            old, new = table.file(location), self._read(location, file)
            if old != new:
                changes.rows.append(new)
            if old is None or old._replace(stamp=stamp) != new:
                changes.places.append(file.place)
        return changes

    def notes(self, table: NoteTable) -> list[Note]:
        """The notes that the cache holds, under the ids that `NoteStore.notes` gives them."""
        rows = [(file, row) for key, file in self._files.items() if (row := table.file(key))]
        if not rows:
            return []
        from theus.memory.parsing import ParsedNote, group_by_id, notes_of

        # Ids depend on the notes alone, not on where in its file each one stands.
        entries = (
            ParsedNote(file, cast("MarkdownBlock", None), note)
            for file, row in rows
            for note in json.decode(unpack(row.records), type=list[Note])
        )
        return notes_of(group_by_id(entries))

    def _read(self, location: bytes, file: NoteFile) -> NoteFileRow:
        from theus.memory.note_store import NoteStore

        # A note store of its own, so that its notices are about this file.
        note_store = NoteStore(self._root, self._settings)
        records = pack(json.encode([replace(note, file="") for note in note_store.read(file)]))
        reason = " ".join(note_store.notices).replace(file.path, file.place)
        return NoteFileRow(location, file.place, self._stamps[location], records, reason)


def _stamp(location: bytes) -> tuple[int, int, int, int] | None:
    try:
        found = os.stat(location)
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino
