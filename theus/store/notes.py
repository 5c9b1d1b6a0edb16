"""What the cache knows of note files and notes, beyond their nodes and edges.

Invariant: every block that a private note file gives rise to is marked private here.
"""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import json, msgpack

from theus.memory.notes import Note
from theus.model.results import NoteState, Skipped

# Each has rows by the id of a note.
NOTE_TABLES = ("note_blocks", "note_entries", "note_folders")


class NoteFileRow(NamedTuple):
    # The file's location on this machine, as the file system's bytes.
    location: bytes
    place: str
    # None while the file's times are too recent to prove anything.
    stamp: int | None
    # Its notes, encoded.
    records: bytes
    # Why it was not read, or was read in part.
    reason: str


class NoteBlockRow(NamedTuple):
    """The block of a note, or of a note file."""

    head: str
    block: int
    private: bool
    # Hashes of all that the block was made from, and of its words alone.
    digest: bytes
    words: bytes
    # An encoded `NoteState`, for a note.
    state: bytes | None


class NoteEntry(NamedTuple):
    head: str
    place: str
    line: int
    kind: str
    scope: str
    pinned: bool
    time: str
    writable: bool
    # A hash of its text, and that text's packed terms.
    words: bytes
    terms: bytes


class NoteTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def stamps(self) -> dict[bytes, tuple[str, int | None]]:
        """The place and stamp of each note file."""
        rows = self._execute("SELECT location, place, stamp FROM note_files")
        return {location: (place, stamp) for location, place, stamp in rows}

    def file(self, location: bytes) -> NoteFileRow | None:
        row = self._execute("SELECT * FROM note_files WHERE location = ?", (location,)).fetchone()
        return NoteFileRow(*row) if row else None

    def put_file(self, row: NoteFileRow) -> None:
        self._execute("INSERT OR REPLACE INTO note_files VALUES (?, ?, ?, ?, ?)", row)

    def delete_file(self, location: bytes) -> None:
        self._execute("DELETE FROM note_files WHERE location = ?", (location,))

    def problems(self) -> list[Skipped]:
        rows = self._execute("SELECT place, reason FROM note_files WHERE reason != ''")
        return [Skipped(*row) for row in rows]

    def blocks(self) -> dict[str, NoteBlockRow]:
        return {row[0]: NoteBlockRow(*row) for row in self._execute("SELECT * FROM note_blocks")}

    def put_block(self, row: NoteBlockRow) -> None:
        self._execute("INSERT OR REPLACE INTO note_blocks VALUES (?, ?, ?, ?, ?, ?)", row)

    def delete_block(self, head: str) -> None:
        for table in NOTE_TABLES:
            self._execute(f"DELETE FROM {table} WHERE head = ?", (head,))

    def put_entry(self, entry: NoteEntry, note: Note, folders: Iterable[str]) -> None:
        values = (*entry, json.encode(note))
        self._execute(f"INSERT INTO note_entries VALUES ({', '.join('?' * len(values))})", values)
        for folder in folders:
            self._execute("INSERT INTO note_folders VALUES (?, ?)", (entry.head, folder))

    def entries(self, *, private: bool) -> list[NoteEntry]:
        """As they stand in their files, the user's own first."""
        rows = self._execute(
            f"SELECT {', '.join(NoteEntry._fields)} FROM note_entries WHERE ? OR scope = 'team'"
            " ORDER BY scope = 'team', place, line",
            (private,),
        )
        return list(map(NoteEntry._make, rows))

    def has_notes(self) -> bool:
        return bool(self._execute("SELECT 1 FROM note_entries LIMIT 1").fetchone())

    def note(self, head: str) -> tuple[Note, NoteState]:
        """The note does not say where its file is on this machine."""
        note, state = self._execute(
            "SELECT note, state FROM note_entries JOIN note_blocks USING (head) WHERE head = ?",
            (head,),
        ).fetchone()
        return json.decode(note, type=Note), msgpack.decode(state, type=NoteState)

    def on_folder(self, folder: str) -> list[str]:
        rows = self._execute("SELECT head FROM note_folders WHERE folder = ? ORDER BY 1", (folder,))
        return [head for (head,) in rows]

    def private_blocks(self) -> dict[int, str]:
        return dict(self._execute("SELECT block, head FROM note_blocks WHERE private"))

    def states(self) -> dict[str, NoteState]:
        """By the id of each note's node."""
        rows = self._execute(
            "SELECT head, state FROM note_blocks WHERE state NOT NULL ORDER BY head"
        )
        return {head: msgpack.decode(state, type=NoteState) for head, state in rows}
