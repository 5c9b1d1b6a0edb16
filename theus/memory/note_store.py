"""All the notes that a project can see, and every way to change them.

Invariant: the files are the only truth. Nothing is cached, and looking creates nothing.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from theus.config.settings import Settings, load_settings
from theus.errors import TheusError
from theus.memory.blocks import conflict_markers, split_lines
from theus.memory.change import NoteTransaction
from theus.memory.comments import KNOWN_KEYS, VERSION, anchor_values
from theus.memory.disk import read_file, writing
from theus.memory.draft import clean_text
from theus.memory.jsonl import Imported, JsonlRecord, read_records, write_records
from theus.memory.notes import Anchor, Kind, Note, NoteFile, Scope
from theus.memory.parsing import (
    ID_LENGTH,
    ParsedNote,
    group_by_id,
    notes_of,
    parse_entries,
    wording,
)
from theus.memory.places import FACTS, LOG, Places
from theus.memory.provenance import provenance, shareable
from theus.memory.rebasing import clone_of_all, from_clone
from theus.memory.snapshots import Snapshot, Snapshots
from theus.memory.templates import template_of
from theus.memory.times import moment_of
from theus.source.clones import folder_of
from theus.text.decoding import decode


class NoteStore:
    def __init__(self, root: str | os.PathLike[str], settings: Settings | None = None) -> None:
        self.root = os.path.realpath(root)
        self.settings = (settings or load_settings(self.root)).memory
        self._places = Places(self.root)
        self._snapshots = Snapshots(self._places, self.settings.snapshots)
        self._damaged: dict[str, None] = {}
        # Every version of the text of the notes that were purged.
        self.purged: set[str] = set()
        # Where this project's private notes and sessions go. It may not exist yet.
        self.folder = self._places.project_folder

    @property
    def notices(self) -> list[str]:
        """What the calls so far had to leave out, and why."""
        return [*self._places.notices, *self._damaged]

    def files(self, folders: Sequence[str] | None = None) -> list[NoteFile]:
        """With the instructions of these `folders` of the repository, or else of each clone."""
        return self._places.existing(self.settings.folders, folders)

    def standard_files(self) -> list[NoteFile]:
        """The files to offer for editing, whether or not they exist."""
        return self._places.standard()

    def read(self, file: NoteFile) -> list[Note]:
        """One file's notes. Only `notes` makes ids unique across files."""
        return notes_of(group_by_id(self._entries(file)))

    def text(self, file: NoteFile) -> str:
        return decode(self._bytes(file) or b"")

    def notes(self) -> list[Note]:
        return notes_of(
            group_by_id(entry for file in self.files() for entry in self._entries(file))
        )

    def old_log_entries(self) -> list[Note]:
        """The unpinned entries of the project's log that are older than `log_days`."""
        limit = datetime.now(UTC) - timedelta(days=self.settings.log_days)
        logged = (note for note in self.notes() if note.kind == "summary" and not note.pinned)
        return [note for note in logged if (moment_of(note.time) or limit) < limit]

    def ensure(self, file: NoteFile) -> bool:
        """Create `file` if it is missing, and say whether it was."""
        with writing():
            self._places.check_writable(file)
            if os.path.exists(file.path):
                return False
            template = template_of(file).encode()
            NoteTransaction(self._places, self._snapshots, {}).replace({file: template}, ())
            return True

    def add(
        self,
        text: str,
        *,
        scope: Scope = "project",
        pinned: bool = False,
        anchors: Sequence[Anchor] = (),
        program: str,
        replaces: str | None = None,
        kind: Kind = "note",
        extra: Mapping[str, Any] | None = None,
    ) -> Note:
        """Append a note. A project's note of kind `summary` goes to its log.

        `extra` holds further keys for the note's comment.
        """
        if taken := sorted(KNOWN_KEYS.intersection(extra or ())):
            raise TheusError(f"Theus sets a note's {taken[0]!r} itself. Use another key.")
        with self._changing(lambda _: replaces is not None) as change:
            note = self._append(change, text, scope, pinned, anchors, program, kind, extra or {})
            change.remove([] if replaces is None else [replaces])
            change.save()
            return self._reread(*note)

    def add_once(
        self,
        text: str,
        *,
        scope: Scope,
        pinned: bool | None,
        rule: bool,
        anchors: Sequence[Anchor],
        program: str,
        replaces: str | None,
    ) -> tuple[Note, list[Note]]:
        """As `add`, unless the scope has that text. Then that note gains what it lacked.

        Also gives the notes that the scope had before.
        """
        with self._changing(lambda file: file.scope == scope or replaces is not None) as change:
            held = [n for n in notes_of(change.notes) if n.scope == scope and n.writable]
            same = (n for n in held if n.id != replaces and wording(n.text) == wording(text))
            flags = {"rule": True} if rule else {}
            if (old := next(same, None)) is None:
                note = self._append(
                    change, text, scope, bool(pinned), anchors, program, "note", flags
                )
            else:
                known = {anchor.subject for anchor in old.anchors}
                more = [anchor for anchor in anchors if anchor.subject not in known]
                if more or pinned not in (None, old.pinned) or rule > old.is_rule:
                    _annotate(
                        change, old.id, [*old.anchors, *more] if more else None, pinned, flags
                    )
                note = change.copies(old.id)[0].file, old.id
            change.remove([] if replaces is None else [replaces])
            change.save()
            return self._reread(*note), held

    def _append(
        self,
        change: NoteTransaction,
        text: str,
        scope: Scope,
        pinned: bool,
        anchors: Sequence[Anchor],
        program: str,
        kind: Kind,
        extra: Mapping[str, Any],
    ) -> tuple[NoteFile, str]:
        clone = clone_of_all(anchors, self._places.clones)
        file = self._file_for(scope, note_id := _random_id(), kind, clone)
        folder, anchors = folder_of(self.root, file.clone), from_clone(anchors, file.clone)
        values = {"id": note_id, **provenance(folder, program, private=file.private)}
        values |= {"pinned": pinned or None, "anchors": anchor_values(anchors), **extra}
        change.draft(file).append(clean_text(text), values if file.private else shareable(values))
        return file, note_id

    def add_facts(
        self, texts: Sequence[str], *, program: str, extra: Mapping[str, Any]
    ) -> list[Note]:
        """Append notes to the project's facts, all in one write."""
        file, added = self._places.project_file(FACTS), {_random_id(): text for text in texts}
        values = {**provenance(self.root, program, private=True), **extra}
        with self._changing(lambda _: False) as change:
            for note_id, text in added.items():
                change.draft(file).append(clean_text(text), {"id": note_id, **values})
            change.save()
            return [note for note in self.read(file) if note.id in added]

    def update(
        self, note_id: str, *, anchors: Sequence[Anchor] | None = None, pinned: bool | None = None
    ) -> Note:
        with self._changing() as change:
            _annotate(change, note_id, anchors, pinned)
            change.save()
            return self._reread(change.copies(note_id)[0].file, note_id)

    def reanchor(self, anchors: Mapping[str, Sequence[Anchor]]) -> None:
        """By the notes' ids. It is one change, so one snapshot of a file undoes it."""
        with self._changing() as change:
            for note_id, own in anchors.items():
                _annotate(change, note_id, own, None)
            change.save()

    def forget(self, ids: Iterable[str], *, purge: bool = False) -> list[Note]:
        """Remove these notes, all or none. `purge` also takes an id that only snapshots hold."""
        wanted = [ids] if isinstance(ids, str) else list(dict.fromkeys(ids))
        with self._changing() as change:
            gone = self._snapshots.ids() - change.notes.keys() if purge else set()
            present = {key: change.copies(key) for key in wanted if key not in gone}
            change.remove(present)
            change.save()
            notes = notes_of(present)
            if purge:
                self.purged |= self._snapshots.purge(set(wanted), {note.text for note in notes})
            return notes

    def import_jsonl(self, data: bytes, scope: Scope = "project") -> Imported:
        """Records supersede and drop the notes of `scope` alone."""
        target = self._file_for(scope, _random_id(), "note")
        records, counts = read_records(data, scope), Imported()
        with self._changing(lambda file: file.scope == scope and file.writable) as change:
            dropped = {key for key, record in records.items() if not record and key in change.notes}
            for note_id, record in records.items():
                if record and not target.private:
                    record = JsonlRecord(record.text, shareable(record.values))
                if record and note_id not in change.notes:
                    change.draft(target).append(*record)
                    counts.added += 1
                elif record and _differs(change.notes[note_id][0], record):
                    for file, block, _ in change.notes[note_id]:
                        change.draft(file).replace(block, *record)
                    counts.updated += 1
                elif record:
                    counts.unchanged += 1
            change.remove(dropped)
            change.save()
        return msgspec.structs.replace(counts, forgotten=len(dropped))

    def export_jsonl(self, scope: Scope | None = None, *, private: bool = True) -> bytes:
        """The notes of `scope`, else of every file that Theus writes."""
        notes = (note for note in self.notes() if private or not note.private)
        return write_records(
            note
            for note in notes
            if (note.writable or scope == "vault") and scope in (None, note.scope)
        )

    def snapshots(self) -> list[Snapshot]:
        """The newest first."""
        return self._snapshots.all()

    def restore(self, snapshot_id: str | None = None) -> Snapshot:
        """Put a file back as a snapshot (else the newest) has it. What it held is snapshotted."""
        with self._changing(lambda _: False) as change:
            found = next((s for s in self.snapshots() if snapshot_id in (None, s.id)), None)
            if found is None and snapshot_id is None:
                raise TheusError("There is no snapshot yet. One is taken before each rewrite.")
            if found is None:
                known = ", ".join(snapshot.id for snapshot in self.snapshots()[:3]) or "none"
                raise TheusError(f"There is no snapshot {snapshot_id!r}. The newest: {known}.")
            change.replace({found.file: read_file(found.path) or b""}, [found.file])
            return found

    @contextmanager
    def _changing(
        self, needs: Callable[[NoteFile], bool] = lambda _: True
    ) -> Iterator[NoteTransaction]:
        with writing():
            contents = {file: self._bytes(file) for file in self.files() if needs(file)}
            readable = {file: data for file, data in contents.items() if data is not None}
            yield NoteTransaction(self._places, self._snapshots, readable)

    def _file_for(self, scope: Scope, name: str, kind: Kind, clone: str = "") -> NoteFile:
        if scope == "project":
            return self._places.project_file(LOG if kind == "summary" else FACTS)
        if scope == "global":
            return self._places.global_file(FACTS)
        if scope == "team":
            # Two branches that append to one file conflict; two that add a file each do not.
            return self._places.team_file(f"{name}.md", clone)
        raise TheusError(f"Theus writes no {scope} notes. Use project, team or global.")

    def _reread(self, file: NoteFile, note_id: str) -> Note:
        return next(note for note in self.read(file) if note.id == note_id)

    def _bytes(self, file: NoteFile) -> bytes | None:
        try:
            return read_file(file.path)
        except OSError as error:
            self._places.problems[file.path] = str(error.strerror)
            return None

    def _entries(self, file: NoteFile) -> list[ParsedNote]:
        entries = parse_entries(text := self.text(file), file)
        if markers := "<<<<<<<" in text and conflict_markers(split_lines(text)):
            self._damaged[
                f"{file.path}:{markers[0] + 1}: a merge conflict is not resolved, "
                "so the notes of both sides are read."
            ] = None
        for _, block, _ in entries:
            if block.comment and block.comment.values is None:
                why = "is from a newer Theus" if block.comment.version > VERSION else "is damaged"
                self._damaged[
                    f"{file.path}:{block.comment_line + 1}: the note's comment {why}, "
                    "so its id, pin and anchors are not read."
                ] = None
        return entries


def _annotate(
    change: NoteTransaction,
    note_id: str,
    anchors: Sequence[Anchor] | None,
    pinned: bool | None,
    flags: Mapping[str, bool] = {},
) -> None:
    for file, block, _ in change.copies(note_id):
        values: dict[str, Any] = {"id": note_id, **flags}
        if pinned is not None:
            values["pinned"] = pinned or None
        if anchors is not None:
            values["anchors"] = anchor_values(
                from_clone(anchors, file.clone), block.values.get("anchors")
            )
        change.draft(file).annotate(block, values)


def _random_id() -> str:
    return os.urandom(ID_LENGTH // 2).hex()


def _differs(entry: ParsedNote, record: JsonlRecord) -> bool:
    known = {"id": entry.note.id} | entry.block.values
    return entry.note.text != record.text or any(
        known.get(key) != value for key, value in record.values.items()
    )
