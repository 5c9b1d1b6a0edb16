"""Work on whole note files: create, import, export, restore and carry over. None needs an index."""

from typing import TYPE_CHECKING

from theus.memory.notes import NoteFile, Scope
from theus.project.arguments import check_scope
from theus.project.base import Base

if TYPE_CHECKING:
    from theus.memory.jsonl import Imported
    from theus.memory.snapshots import Snapshot


class NoteFiles(Base):
    def note_files(self) -> dict[NoteFile, int | None]:
        """The files that may be edited, with how many notes each has, or None if it is missing."""
        library = self._library()
        counts = {file: len(library.read(file)) for file in library.files() if file.writable}
        return dict.fromkeys(library.standard_files()) | counts

    def file_of_note(self, note_id: str) -> NoteFile | None:
        """The file that holds a note, or None if no note has that id."""
        library = self._library()
        path = next((note.file for note in library.notes() if note.id == note_id), None)
        return next((file for file in library.files() if file.path == path), None)

    def ensure_note_file(self, file: NoteFile) -> bool:
        """Create `file` and its folder if they are missing, and say whether it was."""
        return self._library().ensure(file)

    def import_notes(self, data: bytes, *, scope: Scope = "project") -> "Imported":
        """Apply JSON Lines to the notes of `scope`: every line, or none."""
        check_scope(scope)
        return self._library().import_jsonl(data, scope)

    def export_notes(self, *, scope: Scope | None = None, private: bool = True) -> bytes:
        """Notes as JSON Lines. Without `private`, only those that are safe to share."""
        check_scope(scope)
        return self._library().export_jsonl(scope, private=private)

    def note_snapshots(self) -> list["Snapshot"]:
        """The copies taken before note files were rewritten, the newest first."""
        return self._library().snapshots()

    def restore_notes(self, snapshot_id: str | None = None) -> "Snapshot":
        """Put a file back as that snapshot, else the newest, has it."""
        return self._library().restore(snapshot_id)

    def carry_notes(self, old_root: str) -> int:
        """Take over the private notes of a checkout that has moved here. Returns how many."""
        from theus.memory.projects import carry_notes

        return carry_notes(old_root, self.root)
