"""Remove notes.

Invariant: a forgotten note leaves every index that held it, or a notice names the one it is in.
"""

import os
from collections.abc import Sequence
from contextlib import closing

from msgspec import Struct, json

from theus.config.folders import store_folder
from theus.errors import TheusError
from theus.indexing.refresh import Refresh
from theus.memory.anchors import CHANGED, ORPHANED
from theus.memory.notes import Note
from theus.model.ids import memory_id
from theus.model.paths import to_disk
from theus.project.recalling import Recalling
from theus.render.notes import Memories
from theus.store.cache import open_snapshot
from theus.store.faults import explained
from theus.store.json_files import GRAPH
from theus.store.reader import Reader


class Forgotten(Struct, frozen=True):
    """`ids` also has those that only snapshots held."""

    ids: list[str]
    notes: list[Note]
    notices: list[str]


class Forgetting(Recalling):
    def forget(self, *note_ids: str, purge: bool = False) -> Forgotten:
        """Remove notes from their files and the indexes; with `purge`, from snapshots too."""
        library = self._library()
        own_ids = {memory_id(note.id): note.id for note in library.notes()}
        ids = list(dict.fromkeys(own_ids.get(each, each) for each in note_ids))
        notes = library.forget(ids, purge=purge)
        notices = library.notices
        for root in self._roots_holding(ids):
            if not os.path.isdir(root):
                notices.append(f"The old index of {root} has a copy. Run `theus projects free`.")
                continue
            try:
                notices += Refresh(root, self._progress).index(full=False).notices
            except (TheusError, OSError) as error:
                notices.append(f"The index in {store_folder(root)} still has a copy: {error}")
        return Forgotten(ids, notes, notices)

    def prunable(self, *, changed: bool = False) -> Memories:
        """Old log entries, and notes whose every subject is gone or, with `changed`, has changed.

        Pinned notes stay, and so do global ones, whose subjects may be in another project.
        """
        old = {note.id for note in self._library().old_log_entries()}
        stale = {ORPHANED, CHANGED} if changed else {ORPHANED}
        every = self._memories(
            lambda note: note.writable and not note.pinned and note.scope != "global"
        )
        doomed = [
            each
            for each in every.results
            if each.note.id in old or (each.anchors and {a.state for a in each.anchors} <= stale)
        ]
        return Memories(doomed, every.notices)

    def _roots_holding(self, ids: Sequence[str]) -> list[str]:
        """Global notes are in other projects' indexes too, and a project's in its worktrees'."""
        from theus.memory.projects import known_projects

        own = store_folder(self.root)
        others = (
            to_disk(project.root)
            for project in known_projects()
            if project.root and project.store and project.store != own
            if _holds(project.store, [memory_id(each) for each in ids])
        )
        return [self.root, *others] if os.path.isdir(own) else list(others)


def _holds(store: str, node_ids: Sequence[str]) -> bool:
    try:
        with explained(store):
            if opened := open_snapshot(store):
                with closing(opened[1]) as connection:
                    if any(map(Reader(connection).node, node_ids)):
                        return True
        # A query updates the cache alone, so the JSON files can be behind it.
        with open(os.path.join(store, GRAPH), "rb") as graph:
            data = graph.read()
    except FileNotFoundError:
        return False
    except (TheusError, OSError):
        return True
    return any(json.encode(node_id) in data for node_id in node_ids)
