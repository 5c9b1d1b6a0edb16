"""Notes as JSON Lines, for moving them between tools.

Invariant: every line is checked before any is used.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from theus.errors import TheusError
from theus.memory.blocks import split_lines
from theus.memory.comments import PROVENANCE, anchor_values, is_id, json_object
from theus.memory.draft import clean_text
from theus.memory.notes import Note
from theus.memory.parsing import hashed_id
from theus.text.decoding import decode

_FLAGS = ("pinned", "forgotten", "disabled")
_NOT_KEPT = ("id", "text", "scope", "op", *_FLAGS)


class JsonlRecord(NamedTuple):
    text: str
    # For the note's comment.
    values: dict[str, Any]


class Imported(msgspec.Struct):
    added: int = 0
    updated: int = 0
    forgotten: int = 0
    unchanged: int = 0


class _Document(msgspec.Struct, forbid_unknown_fields=True):
    results: list[msgspec.Raw]


def read_records(data: bytes, scope: str) -> dict[str, JsonlRecord | None]:
    """The last word on each id. None drops the note."""
    records: dict[str, JsonlRecord | None] = {}
    for number, line in enumerate(_lines(decode(data)), 1):
        if line := line.lstrip("\ufeff").strip():
            try:
                note_id, record = _record(line, scope)
            except TheusError as error:
                raise TheusError(f"Nothing was imported. On line {number}: {error}") from None
            records[note_id] = record
    return records


def _lines(text: str) -> list[str]:
    """One document that lists the records, as `--format json` writes it, counts as their lines."""
    try:
        listed = msgspec.json.decode(text, type=_Document | list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError):
        return split_lines(text)
    records = listed if isinstance(listed, list) else listed.results
    return [bytes(record).decode() for record in records]


def write_records(notes: Iterable[Note]) -> bytes:
    return b"".join(msgspec.json.encode(_exported(note)) + b"\n" for note in notes)


def _exported(note: Note) -> dict[str, Any]:
    record = {"id": note.id, "text": note.text, "pinned": note.pinned, "scope": note.scope}
    details = {key: getattr(note, key) for key in PROVENANCE}
    details["anchors"] = anchor_values(note.anchors)
    extra = {key: value for key, value in note.extra.items() if key not in _NOT_KEPT}
    return record | {key: value for key, value in details.items() if value} | extra


def _record(line: str, scope: str) -> tuple[str, JsonlRecord | None]:
    if (fields := json_object(line)) is None:
        raise TheusError('This is not a JSON object. Write one a line, like {"text": "..."}.')
    for flag in _FLAGS:
        if fields.get(flag) not in (None, True, False):
            raise TheusError(f'"{flag}" is {fields[flag]!r:.40}. Make it true or false.')
    note_id = fields.get("id")
    if type(note_id) is int:
        note_id = str(note_id)
    if note_id is not None and not is_id(note_id):
        raise TheusError(f'"id" is {note_id!r:.40}. Make it a short line of text.')
    dropped = fields.get("forgotten") or fields.get("disabled") or fields.get("op") == "forget"
    if dropped and note_id:
        return note_id, None
    if not isinstance(text := fields.get("text"), str):
        raise TheusError('There is no "id" to forget.' if dropped else '"text" must be a string.')
    text = clean_text(text)
    note_id = note_id or hashed_id(scope, text)
    values = {key: value for key, value in fields.items() if key not in _NOT_KEPT}
    values = {"id": note_id, **values, "pinned": bool(fields.get("pinned")) or None}
    return note_id, None if dropped else JsonlRecord(text, values)
