"""Turn a note file's text into notes, and give each note an id of its own.

Invariant: only the text and the file's record decide the result.
"""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
import xxhash

from theus.memory.blocks import MarkdownBlock, find_blocks, split_lines
from theus.memory.comments import KNOWN_KEYS, PROVENANCE, is_id, read_anchors
from theus.memory.notes import Note, NoteFile
from theus.memory.rebasing import from_root

ID_LENGTH = 12

_NO_FILE = NoteFile("", "", "project", "note")


class ParsedNote(NamedTuple):
    """A note where it stands in a file, with the id that it claims there."""

    file: NoteFile
    block: MarkdownBlock
    note: Note


def parse_notes(text: str, file: NoteFile = _NO_FILE) -> list[Note]:
    return notes_of(group_by_id(parse_entries(text, file)))


def parse_entries(text: str, file: NoteFile) -> list[ParsedNote]:
    blocks = find_blocks(split_lines(text.lstrip("\ufeff")))
    return [ParsedNote(file, block, _note(block, file)) for block in blocks]


def group_by_id(entries: Iterable[ParsedNote]) -> dict[str, list[ParsedNote]]:
    """The copies of each note. Of different notes that claim one id, the first keeps it."""
    copies: dict[tuple[str, bool, str, str], list[ParsedNote]] = {}
    for entry in entries:
        note = entry.note
        copies.setdefault((note.scope, note.writable, note.id, note.text), []).append(entry)
    groups: dict[str, list[ParsedNote]] = {}
    for (scope, _, note_id, text), group in copies.items():
        while note_id in groups:
            note_id = hashed_id(scope, f"{note_id} {text.encode(errors='replace').hex()}")
        groups[note_id] = group
    return groups


def notes_of(groups: dict[str, list[ParsedNote]]) -> list[Note]:
    return [msgspec.structs.replace(group[0].note, id=key) for key, group in groups.items()]


def hashed_id(scope: str, text: str) -> str:
    # Wrapping a paragraph anew keeps its id.
    said = f"{scope}\n{wording(text)}"
    return xxhash.xxh3_64_hexdigest(said.encode(errors="replace"))[:ID_LENGTH]


def wording(text: str) -> str:
    """Two notes with the same wording are one, wherever they stand."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _note(block: MarkdownBlock, file: NoteFile) -> Note:
    values = block.values
    time, author, commit, program = (
        value if isinstance(value := values.get(key), str) else "" for key in PROVENANCE
    )
    return Note(
        id=values["id"] if is_id(values.get("id")) else hashed_id(file.scope, block.text),
        text=block.text,
        scope=file.scope,
        kind=file.kind,
        file=file.path,
        place=file.place,
        start_line=block.start + 1,
        end_line=block.end,
        time=time,
        author=author,
        commit=commit,
        program=program,
        pinned=values.get("pinned") is True,
        anchors=from_root(read_anchors(values.get("anchors")), file.clone),
        private=file.private,
        writable=file.writable,
        extra={key: value for key, value in values.items() if key not in KNOWN_KEYS},
    )
