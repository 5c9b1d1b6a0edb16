"""Remove notes.

Invariant: a forgotten note leaves every index that held it, or a notice names the one it is in.
"""

import os
from collections.abc import Sequence
from contextlib import closing

from msgspec import json

from theus.config.folders import store_folder
from theus.errors import TheusError
from theus.indexing.refresh import Refresh
from theus.memory.anchors import CHANGED, ORPHANED
from theus.memory.projects import known_projects
from theus.memory.purging import purge_traces
from theus.model.ids import memory_id
from theus.model.paths import to_disk
from theus.notes.recall import memories
from theus.notes.results import Forgotten, Memories
from theus.store.cache import open_snapshot
from theus.store.faults import explained
from theus.store.json_files import GRAPH
from theus.store.reader import Reader
from theus.store.side_files import TURNS, VECTORS, discard
from theus.workspace import Workspace


def forget(workspace: Workspace, note_ids: Sequence[str], purge: bool) -> Forgotten:
    store = workspace.note_store()
    own_ids = {memory_id(note.id): note.id for note in store.notes()}
    ids = list(dict.fromkeys(own_ids.get(each, each) for each in note_ids))
    notes = store.forget(ids, purge=purge)
    notices = store.notices
    if store.purged:
        projects = known_projects() if any(note.scope == "global" for note in notes) else []
        purge_traces(
            {store.folder, *(p.notes_folder for p in projects if p.notes_folder)}, store.purged
        )
        for folder in {store_folder(workspace.root), *(p.store for p in projects if p.store)}:
            discard(folder, TURNS, VECTORS)
    for root in _roots_holding(workspace.root, ids):
        if not os.path.isdir(root):
            notices.append(f"The old index of {root} has a copy. Run `theus projects free`.")
            continue
        try:
            notices += Refresh(root, workspace.progress).index(full=False).notices
        except (TheusError, OSError) as error:
            notices.append(f"The index in {store_folder(root)} still has a copy: {error}")
    return Forgotten(ids, notes, notices)


def prunable(workspace: Workspace, changed: bool) -> Memories:
    old = {note.id for note in workspace.note_store().old_log_entries()}
    stale = {ORPHANED, CHANGED} if changed else {ORPHANED}
    every = memories(
        workspace, lambda note: note.writable and not note.pinned and note.scope != "global"
    )
    doomed = [
        each
        for each in every.results
        if each.note.id in old or (each.anchors and {a.state for a in each.anchors} <= stale)
    ]
    return Memories(doomed, every.notices)


def _roots_holding(root: str, ids: Sequence[str]) -> list[str]:
    """Global notes are in other projects' indexes too, and a project's in its worktrees'."""
    own = store_folder(root)
    others = (
        to_disk(project.root)
        for project in known_projects()
        if project.root and project.store and project.store != own
        if _holds(project.store, [memory_id(each) for each in ids])
    )
    return [root, *others] if os.path.isdir(own) else list(others)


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
