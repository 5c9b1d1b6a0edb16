"""The notes that bear on a node, and how each note's anchors have fared."""

from collections.abc import Collection
from urllib.parse import unquote

from theus.memory.anchors import CHANGED, ORPHANED
from theus.model.graph import Node
from theus.model.results import NoteState
from theus.store.notes import NoteTable
from theus.store.reader import Reader


def notes_about(reader: Reader, node_id: str, *, private: bool) -> list[Node]:
    """Pinned notes first, then the newest. Without `private`, only those safe to share."""
    sources = [edge.source for edge in reader.edges_to(node_id, sources="memory:")]
    if sources and not private:
        hidden = set(NoteTable(reader.connection).private_blocks().values())
        sources = [source for source in sources if source not in hidden]
    notes = [note for note in map(reader.node, sources) if note]
    return sorted(notes, key=lambda note: (note.pinned, note.time or ""), reverse=True)


def notes_with(reader: Reader, node: Node, besides: Collection[str] = ()) -> list[Node]:
    """A node's notes, then those of the entities that run it or that it declares.

    The entities in `besides` are shown with their own notes.
    """
    ids = [node.id]
    if node.type == "symbol":
        ids += (e.source for e in reader.edges_to(node.id, sources="entity:") if e.is_call)
        ids += (e.target for e in reader.edges_from(node.id) if e.type == "defines")
    ids[1:] = (each for each in dict.fromkeys(ids[1:]) if each not in besides)
    return list(dict.fromkeys(n for each in ids for n in notes_about(reader, each, private=True)))


def note_states(reader: Reader) -> dict[str, NoteState]:
    """By the note's own id, without `memory:`. A note with no anchors is fresh."""
    states = NoteTable(reader.connection).states()
    return {unquote(head.removeprefix("memory:")): state for head, state in states.items()}


def needs_check(note: Node) -> bool:
    """Whether its code has changed or is gone. A global note may be about another project's."""
    return note.state == CHANGED or (note.state == ORPHANED and note.scope != "global")
