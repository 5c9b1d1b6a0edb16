"""Rotating copies of note files, taken before a rewrite.

Invariant: snapshots are private, also those of team files, and are plain copies that a person
can read: `snapshots/<scope>/<file name>/<time>.md`.
"""

import os
import re
from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from theus.config.files import atomic_write, remove_leftovers
from theus.config.folders import make_private_folder
from theus.memory.disk import read_file
from theus.memory.draft import Draft
from theus.memory.notes import NoteFile
from theus.memory.parsing import ParsedNote, group_by_id, parse_entries
from theus.memory.places import Places, is_markdown
from theus.memory.times import moment_of, stamp
from theus.text.decoding import decode

_ID_FORMAT = "%Y%m%dT%H%M%S.%fZ"
_NAME = re.compile(r"([0-9]{8}T[0-9]{6}\.[0-9]{6}Z)\.md")


class Snapshot(Struct, frozen=True):
    # Sorts by age.
    id: str
    # ISO 8601.
    time: str
    path: str
    # The file that it is a copy of.
    file: NoteFile


class Snapshots:
    def __init__(self, places: Places, keep: int) -> None:
        self._keep = keep
        self._makers = {
            "global": places.global_file,
            "project": places.project_file,
            "team": places.team_file,
        }
        self._folders = {
            "global": os.path.join(places.global_folder, "snapshots", "global"),
            "project": os.path.join(places.project_folder, "snapshots", "project"),
            "team": os.path.join(places.project_folder, "snapshots", "team"),
        }

    def all(self) -> list[Snapshot]:
        """The newest first."""
        found = [
            snapshot
            for scope, folder in self._folders.items()
            for name in filter(is_markdown, _names(folder))
            for snapshot in self._of(self._makers[scope](name))
        ]
        return sorted(found, key=lambda snapshot: snapshot.id, reverse=True)

    def take(self, file: NoteFile, data: bytes) -> None:
        make_private_folder(folder := self._folder(file))
        remove_leftovers(folder)
        now = datetime.now(UTC)
        # A clock that was set back must not make the newest copy look oldest.
        if older := self._of(file):
            now = max(now, datetime.fromisoformat(older[-1].id) + timedelta(microseconds=1))
        with atomic_write(os.path.join(folder, f"{now:{_ID_FORMAT}}.md"), durable=True) as copy:
            copy.write(data)

    def rotate(self, file: NoteFile) -> None:
        for snapshot in self._of(file)[: -self._keep]:
            os.unlink(snapshot.path)

    def ids(self) -> set[str]:
        """Of the notes in any snapshot."""
        return {key for each in self.all() for key in _notes_in(each, read_file(each.path))}

    def purge(self, ids: Collection[str], texts: Collection[str]) -> set[str]:
        """Remove each version of these notes, and any note with the same words. Gives all texts."""
        found = set(texts)
        for snapshot in self.all():
            remove_leftovers(os.path.dirname(snapshot.path))
            data = read_file(snapshot.path) or b""
            doomed = [
                entry.block
                for note_id, copies in _notes_in(snapshot, data).items()
                for entry in copies
                if note_id in ids or entry.note.text in texts
            ]
            if doomed:
                draft = Draft(snapshot.path, data)
                for block in doomed:
                    draft.remove(block)
                    found.add(block.text)
                with atomic_write(snapshot.path, durable=True) as copy:
                    copy.write(draft.data())
        return found

    def _folder(self, file: NoteFile) -> str:
        return os.path.join(self._folders[file.scope], os.path.basename(file.path))

    def _of(self, file: NoteFile) -> list[Snapshot]:
        folder = self._folder(file)
        return [
            Snapshot(found[1], stamp(moment), os.path.join(folder, name), file)
            for name in _names(folder)
            if (found := _NAME.fullmatch(name)) and (moment := moment_of(found[1]))
        ]


def _notes_in(snapshot: Snapshot, data: bytes | None) -> dict[str, list[ParsedNote]]:
    return group_by_id(parse_entries(decode(data or b""), snapshot.file))


def _names(folder: str) -> list[str]:
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []
