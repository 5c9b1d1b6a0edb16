"""Read notes, each with the state that the code has left it in."""

import os
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from theus.config.folders import config_dir
from theus.errors import TheusError
from theus.graph.notes import needs_check, note_states
from theus.memory.notes import Note, NoteFile
from theus.model.ids import memory_id
from theus.notes.results import Memories, Memory
from theus.notes.turns import PastTurns
from theus.store.notes import NoteEntry, NoteTable
from theus.text.terminal import counted
from theus.workspace import OpenIndex, Workspace

# How many of the best pieces of code bring their notes along, and at what share of the best score.
_SUBJECTS, _OF_SUBJECT = 5, 0.4
_CODE = ("file", "symbol", "entity")


def recall(
    workspace: Workspace, text: str, limit: int, scope: str | None, private: bool
) -> Memories:
    """It reads no note file, since there may be thousands of notes."""
    store = workspace.note_store()
    files = {file.place: file for file in store.files() if private or not file.private}
    has_turns = private and text.strip() and scope in (None, "project")
    sessions = store.folder if has_turns and os.path.isdir(f"{store.folder}/sessions") else ""
    found = Memories([], [])
    if files or sessions:
        found = workspace.answer(
            lambda index: _recalled(index, files, sessions, text.strip(), limit, scope, private)
        )
    return Memories(found.results, found.notices + _tellable(workspace, store.notices, private))


def _recalled(
    index: OpenIndex,
    files: Mapping[str, NoteFile],
    sessions: str,
    text: str,
    limit: int,
    scope: str | None,
    private: bool,
) -> Memories:
    table = NoteTable(index.reader.connection)
    entries, turns = table.entries(private=private), PastTurns(index, sessions)
    notices = [each.reason for each in table.problems() if each.path in files]
    # Among notes typed by hand, which have no time, the user's own come first.
    chosen = sorted(entries, key=lambda e: (e.pinned, e.time, e.writable), reverse=True)
    if text:
        ranked, more = _relevant(index, text, entries, turns if sessions else None, private)
        pinned = [each for each in (*ranked, *chosen) if each.pinned]
        chosen, notices = list(dict.fromkeys(pinned + ranked)), notices + more + turns.notices
    chosen = [each for each in chosen if scope in (None, each.scope)]
    if len(chosen) > limit:
        notices.append(f"Showing {limit} of {len(chosen)} notes. Raise --limit for more.")
    results = []
    for entry in chosen[:limit]:
        if entry.kind == "turn":
            results.append(turns.memory(entry))
        elif node := index.reader.node(entry.head):
            (note, state), file = table.note(entry.head), files.get(entry.place)
            results.append(
                Memory(replace(note, file=file.path if file else ""), node, state.anchors)
            )
    return Memories(results, notices)


def _relevant(
    index: OpenIndex, text: str, notes: list[NoteEntry], turns: PastTurns | None, private: bool
) -> tuple[list[NoteEntry], list[str]]:
    """Those that match, and the notes about code that does."""
    searcher = index.searcher
    entries = [*notes, *(turns.entries() if turns else ())]
    matches, notices = searcher.rank_notes(text, entries, turns.text_of if turns else str)
    scores = {match.entry: match.score for match in matches}
    by_id, least = {each.head: each for each in notes}, _OF_SUBJECT * max([*scores.values(), 1e-9])
    hits = searcher.search(text, limit=_SUBJECTS, depth=0, types=_CODE, private=private).results
    for note in (note for hit in hits for note in hit.notes):
        scores[by_id[note.id]] = max(scores.get(by_id[note.id], 0), least)
    return sorted(scores, key=scores.__getitem__, reverse=True), notices


def _tellable(workspace: Workspace, notices: list[str], private: bool) -> list[str]:
    """A notice can name a private file."""
    root = os.path.join(workspace.root, "")
    return [each for each in notices if private or (root in each and config_dir() not in each)]


def notes_in(workspace: Workspace, scope: str | None, private: bool) -> Memories:
    return memories(workspace, lambda note: scope in (None, note.scope), private=private)


def stale_among(every: Memories) -> Memories:
    return Memories([each for each in every.results if needs_check(each.node)], every.notices)


def memory_of(workspace: Workspace, note_id: str) -> Memory:
    return memories_of(workspace, [note_id])[0]


def memories_of(workspace: Workspace, note_ids: Sequence[str]) -> list[Memory]:
    wanted = dict.fromkeys(note.id for note in known_notes(workspace, note_ids))
    found = {each.note.id: each for each in memories(workspace, lambda n: n.id in wanted).results}
    if missing := [each for each in wanted if each not in found]:
        raise TheusError(f"The note {missing[0]} is not in the index yet. Run `theus index`.")
    return [found[each] for each in wanted]


def known_notes(workspace: Workspace, note_ids: Sequence[str]) -> list[Note]:
    """Each by its own id, or its node's."""
    notes = workspace.note_store().notes()
    by_id = {memory_id(note.id): note for note in notes} | {note.id: note for note in notes}
    if unknown := [each for each in note_ids if each not in by_id]:
        raise TheusError(f"No note has the id {unknown[0]!r}. `theus memory list` shows the ids.")
    return [by_id[each] for each in note_ids]


def memories(
    workspace: Workspace, is_wanted: Callable[[Note], bool], *, private: bool = True
) -> Memories:
    """Pinned ones first, and then the newest."""
    store = workspace.note_store()
    notes = [n for n in store.notes() if is_wanted(n) and (private or not n.private)]
    problems = _tellable(workspace, store.notices, private)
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
