"""One change to a project's note files: read them, edit drafts, then save all or none.

Invariant: a change lives inside `writing`, so its drafts start from the bytes on disk.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from typing import BinaryIO

from theus.errors import TheusError
from theus.memory.disk import read_file, record_root, write_files
from theus.memory.draft import Draft
from theus.memory.notes import NoteFile
from theus.memory.parsing import ParsedNote, group_by_id, parse_entries
from theus.memory.places import FACTS, MAX_FILE_BYTES, Places
from theus.memory.snapshots import Snapshots
from theus.text.decoding import decode


class NoteTransaction:
    def __init__(
        self, places: Places, snapshots: Snapshots, contents: Mapping[NoteFile, bytes]
    ) -> None:
        self._places, self._snapshots, self._contents = places, snapshots, contents
        self._drafts: dict[NoteFile, Draft] = {}
        self.notes = group_by_id(
            entry for file, data in contents.items() for entry in parse_entries(decode(data), file)
        )

    def copies(self, note_id: str) -> list[ParsedNote]:
        """Each place where a note stands, if Theus may edit it."""
        if not (copies := self.notes.get(note_id)):
            raise TheusError(f"No note has the id {note_id!r}. `theus memory list` shows the ids.")
        if not (note := copies[0].note).writable:
            raise TheusError(
                f"The note {note_id} is in {note.file}, which Theus only reads. "
                f"Edit line {note.start_line} there."
            )
        return copies

    def draft(self, file: NoteFile) -> Draft:
        if file not in self._drafts:
            self._places.check_writable(file)
            data = self._contents[file] if file in self._contents else read_file(file.path)
            self._drafts[file] = Draft(file.path, data, is_merged=not file.private)
        return self._drafts[file]

    def remove(self, ids: Collection[str]) -> None:
        removed = [entry for note_id in ids for entry in self.copies(note_id)]
        for entry in removed:
            self.draft(entry.file).remove(entry.block)
        # An edited copy would inherit the id, and the note would seem not to be gone.
        freed = {(entry.note.scope, entry.note.id) for entry in removed}
        for note_id, copies in self.notes.items():
            note = copies[0].note
            if note_id not in ids and note_id != note.id and (note.scope, note.id) in freed:
                for entry in copies:
                    if entry.file.writable and entry.block.comment:
                        self.draft(entry.file).annotate(entry.block, {"id": note_id})

    def save(self) -> None:
        drafts = self._drafts
        new = {
            file: data for file in drafts if (data := drafts[file].data()) != drafts[file].original
        }
        self.replace(new, [file for file in new if drafts[file].rewrites])
        for file, data in new.items():
            made_for_notes = file.scope == "team" and os.path.basename(file.path) != FACTS
            if made_for_notes and not decode(data).strip():
                os.unlink(file.path)

    def replace(self, new: Mapping[NoteFile, bytes], rewritten: Iterable[NoteFile]) -> None:
        """Write `new`, after a snapshot of each `rewritten` file."""
        for file, data in new.items():
            self._places.check_writable(file)
            if not file.private and len(data) > MAX_FILE_BYTES:
                raise TheusError(
                    f"A team file holds at most {MAX_FILE_BYTES} bytes. Add less at a time."
                )
        old = {file: held for file in rewritten if (held := read_file(file.path)) is not None}
        if any(file.scope == "project" or (file.scope == "team" and file in old) for file in new):
            record_root(self._places.project_folder, self._places.main_root)
        for file, data in old.items():
            self._snapshots.take(file, data)
        with ExitStack() as stack:
            replaced = {file: _held_open(stack, file.path) for file in new if file in self._drafts}
            write_files(new, self._check_unchanged)
            for file, handle in replaced.items():
                if handle and (late := handle.read()) != self._drafts[file].original:
                    self._snapshots.take(file, late)
                    self._places.problems[f"a save of {file.path} just now"] = (
                        "Theus wrote it at the same moment. `theus memory restore --list` has it"
                    )
        for file in old:
            self._snapshots.rotate(file)

    def _check_unchanged(self) -> None:
        """An editor takes no lock."""
        for file, draft in self._drafts.items():
            if read_file(file.path) != draft.original:
                raise TheusError(f"{file.path} was changed just now by something else. Try again.")


def _held_open(stack: ExitStack, path: str) -> BinaryIO | None:
    """It shows a save that lands after the last check. Windows replaces no open file."""
    is_held = os.name != "nt" and os.path.isfile(path)
    return stack.enter_context(open(path, "rb")) if is_held else None
