"""The projects that Theus knows: list them, free vanished ones' indexes, carry notes over.

Invariant: only indexes are ever deleted. A note leaves its old folder once the new one has it.
"""

import os
import re
import shutil

from msgspec import Struct

from theus.config.folders import config_dir, project_hash
from theus.errors import TheusError
from theus.memory.blocks import split_lines
from theus.memory.comments import json_object
from theus.memory.disk import ROOT_RECORD, read_file, record_root, write_files, writing
from theus.memory.draft import Draft
from theus.memory.notes import NoteFile
from theus.memory.parsing import parse_entries, parse_notes
from theus.memory.places import is_markdown, main_root, memory_folder, notes_folder
from theus.memory.sessions.folder import LEDGER, sessions_locked
from theus.memory.sessions.transcript import append_lines
from theus.model.paths import to_disk
from theus.text.decoding import decode

_HASH = re.compile(r"[0-9a-f]{16}")
_STORE_RECORD = "store.json"


class KnownProject(Struct, frozen=True):
    hash: str
    # As `theus.model.paths` spells it. Empty if neither folder records it.
    root: str
    exists: bool
    # Its folder under `knowledge/`, and under `memory/projects/`.
    store: str | None
    notes_folder: str | None
    index_bytes: int
    notes: int


def known_projects() -> list[KnownProject]:
    stores = _folders(os.path.join(config_dir(), "knowledge"))
    notes = _folders(os.path.join(memory_folder(), "projects"))
    found = [_project(key, stores.get(key), notes.get(key)) for key in {*stores, *notes}]
    return sorted(found, key=lambda project: (project.root, project.hash))


def vanished_projects() -> list[KnownProject]:
    """Those with an index whose root is gone."""
    return [p for p in known_projects() if p.store and p.root and not p.exists]


def free_vanished() -> list[KnownProject]:
    """Delete the indexes of `vanished_projects`. Their notes stay."""
    freed = vanished_projects()
    for store in filter(None, (project.store for project in freed)):
        try:
            shutil.rmtree(store)
        except OSError as error:
            raise TheusError(f"Cannot delete {store}: {error}. Delete it by hand.") from None
    return freed


def carry_notes(old: str, new_root: str) -> int:
    """Move the notes of `old`, a former root or its hash, to `new_root`. Returns how many."""
    root = main_root(new_root)
    source, target = _notes_of(old), notes_folder(root)
    if source == target:
        raise TheusError(f"The notes of {old} already belong to {new_root}. Name the old folder.")
    with sessions_locked(), writing():
        count = _count_notes(source)
        record_root(target, root)
        _merge_folder(source, target, top=True)
    return count


def _notes_of(old: str) -> str:
    folders = _folders(os.path.join(memory_folder(), "projects"))
    path = os.path.abspath(os.path.expanduser(old))
    # After a move, a link to the new place may stand where the checkout was.
    beside = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    for key in (old, *map(project_hash, (path, beside, os.path.realpath(path)))):
        if key in folders:
            return folders[key]
    raise TheusError(f"No notes are kept for {old}. `theus projects` lists the known projects.")


def _merge_folder(source: str, target: str, *, top: bool = False) -> None:
    for name in sorted(os.listdir(source)):
        old, new = os.path.join(source, name), os.path.join(target, name)
        if top and name == ROOT_RECORD:
            continue
        if not os.path.lexists(new):
            os.rename(old, new)
        elif os.path.isdir(old) and os.path.isdir(new) and not os.path.islink(old):
            _merge_folder(old, new)
        elif name == LEDGER and not top:
            append_lines(new, _text(old).split())
            os.unlink(old)
        elif top and is_markdown(name):
            _merge_notes(old, new)
            # Its headings and comments are the user's words too.
            os.rename(old, _free_name(new))
        else:
            os.rename(old, _free_name(new))
    if top and os.path.exists(record := os.path.join(source, ROOT_RECORD)):
        os.unlink(record)
    os.rmdir(source)


def _merge_notes(old: str, new: str) -> None:
    file = NoteFile(new, "", "project", "note")
    draft = Draft(new, read_file(new))
    present = {(e.note.id, e.note.text) for e in parse_entries(decode(draft.original or b""), file)}
    text = decode(read_file(old) or b"")
    lines = split_lines(text)
    for _, block, note in parse_entries(text, file):
        if (note.id, note.text) not in present:
            line, comment = lines[block.comment_line], block.comment
            draft.adopt(note.text, line[comment.start : comment.end] if comment else "")
    write_files({file: draft.data()})


def _free_name(path: str) -> str:
    count = 1
    while os.path.lexists(name := f"{path}.carried-{count}"):
        count += 1
    return name


def _project(key: str, store: str | None, notes: str | None) -> KnownProject:
    root = _recorded_root(store, _STORE_RECORD) or _recorded_root(notes, ROOT_RECORD)
    size = sum(entry.stat().st_size for entry in os.scandir(store)) if store else 0
    count = _count_notes(notes) if notes else 0
    return KnownProject(key, root, bool(root) and _may_exist(root), store, notes, size, count)


def _may_exist(root: str) -> bool:
    try:
        os.scandir(to_disk(root)).close()
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return True


def _recorded_root(folder: str | None, name: str) -> str:
    record = json_object(_text(os.path.join(folder, name), "utf-8")) if folder else None
    root = (record or {}).get("root")
    return root if isinstance(root, str) else ""


def _count_notes(folder: str) -> int:
    names = filter(is_markdown, os.listdir(folder))
    return sum(len(parse_notes(_text(os.path.join(folder, name)))) for name in names)


def _text(path: str, encoding: str | None = None) -> str:
    try:
        return decode(read_file(path) or b"", encoding)
    except OSError as error:
        raise TheusError(f"Cannot read {path}: {error.strerror}. Fix or remove it.") from None


def _folders(parent: str) -> dict[str, str]:
    names = os.listdir(parent) if os.path.isdir(parent) else []
    paths = {name: os.path.join(parent, name) for name in names if _HASH.fullmatch(name)}
    return {name: path for name, path in paths.items() if os.path.isdir(path)}
