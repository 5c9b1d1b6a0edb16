"""Read notes, each with the state that the code has left it in."""

import os
from collections.abc import Callable

from theus.config.folders import config_dir
from theus.errors import TheusError
from theus.graph.notes import needs_check, note_states
from theus.memory.notes import Note
from theus.model.ids import memory_id
from theus.notes.results import Memories, Memory
from theus.text.terminal import counted
from theus.workspace import OpenIndex, Workspace

# How many of the best pieces of code bring their notes along.
_SUBJECTS = 5


def recall(
    workspace: Workspace, text: str, limit: int, scope: str | None, private: bool
) -> Memories:
    every = notes_in(workspace, scope, private)
    chosen, notices = every.results, every.notices
    if chosen and text.strip():
        # Other scopes' notes take places in the ranking too.
        most = len(chosen) if scope is None else len(workspace.note_store().notes())
        ranked, more = workspace.ask(lambda index: _relevant(index, text, most, private))
        ranks = {node_id: rank for rank, node_id in enumerate(ranked)}
        chosen = sorted(
            (each for each in chosen if each.note.pinned or each.node.id in ranks),
            key=lambda each: (not each.note.pinned, ranks.get(each.node.id, len(ranks))),
        )
        notices = list(dict.fromkeys(notices + more))
    if len(chosen) > limit:
        notices.append(f"Showing {limit} of {len(chosen)} notes. Raise --limit for more.")
    return Memories(chosen[:limit], notices)


def notes_in(workspace: Workspace, scope: str | None, private: bool) -> Memories:
    return memories(workspace, lambda note: scope in (None, note.scope), private=private)


def stale_among(every: Memories) -> Memories:
    return Memories([each for each in every.results if needs_check(each.node)], every.notices)


def memory_of(workspace: Workspace, note_id: str) -> Memory:
    wanted = known_note(workspace, note_id).id
    if found := memories(workspace, lambda note: note.id == wanted).results:
        return found[0]
    raise TheusError(f"The note {wanted} is not in the index yet. Run `theus index`.")


def known_note(workspace: Workspace, note_id: str) -> Note:
    """By its own id, or its node's."""
    notes = workspace.note_store().notes()
    by_id = {memory_id(note.id): note for note in notes} | {note.id: note for note in notes}
    if note_id not in by_id:
        raise TheusError(f"No note has the id {note_id!r}. `theus memory list` shows the ids.")
    return by_id[note_id]


def memories(
    workspace: Workspace, is_wanted: Callable[[Note], bool], *, private: bool = True
) -> Memories:
    """Pinned ones first, and then the newest."""
    store, root = workspace.note_store(), os.path.join(workspace.root, "")
    notes = [n for n in store.notes() if is_wanted(n) and (private or not n.private)]
    # A notice can name a private file.
    problems = [n for n in store.notices if private or (root in n and config_dir() not in n)]
    if not notes:
        return Memories([], problems)
    # Among notes typed by hand, which have no time, the user's own come first.
    notes.sort(key=lambda note: (note.pinned, note.time, note.writable), reverse=True)

    def judged(index: OpenIndex) -> list[Memory]:
        states = note_states(index.reader)
        nodes = ((note, index.reader.node(memory_id(note.id))) for note in notes)
        return [Memory(note, node, states[note.id].anchors) for note, node in nodes if node]

    found, notices = workspace.ask(judged)
    if missing := len(notes) - len(found):
        notices.append(f"Left out, as the index is behind: {counted(missing, 'note')}.")
    return Memories(found, list(dict.fromkeys(notices + problems)))


def _relevant(index: OpenIndex, text: str, most: int, private: bool) -> list[str]:
    """The ids of notes that hold the words, then of those about code that does."""
    search = index.searcher.search
    by_words = search(text, limit=most, depth=0, types=["memory"], private=private).results
    subjects = search(text, limit=_SUBJECTS, depth=0, private=private).results
    nodes = [*(hit.node for hit in by_words), *(note for hit in subjects for note in hit.notes)]
    return list(dict.fromkeys(node.id for node in nodes))
