"""The notes that bear on a node, and how each note's anchors have fared."""

from collections.abc import Collection, Iterator
from urllib.parse import unquote

from theus.memory.anchors import CHANGED, ORPHANED
from theus.model.graph import Node
from theus.model.ids import folder_id, is_folder
from theus.model.results import NoteState
from theus.store.notes import NoteTable
from theus.store.reader import Reader


def notes_about(reader: Reader, node_id: str, *, private: bool) -> list[Node]:
    """Pinned notes first, then the newest. Without `private`, only those safe to share."""
    table = NoteTable(reader.connection)
    if is_folder(node_id):
        sources = table.on_folder(node_id)
    else:
        sources = [edge.source for edge in reader.edges_to(node_id, sources="memory:")]
    if sources and not private:
        hidden = set(table.private_blocks().values())
        sources = [source for source in sources if source not in hidden]
    notes = [note for note in map(reader.node, sources) if note]
    return sorted(notes, key=lambda note: (note.pinned, note.time or ""), reverse=True)


def notes_with(reader: Reader, node: Node, besides: Collection[str] = ()) -> list[Node]:
    """A node's notes, those of the entities that run it or that it declares, then those around it.

    The entities in `besides` are shown with their own notes.
    """
    if not NoteTable(reader.connection).has_notes():
        return []
    ids = [node.id]
    if node.type == "symbol":
        ids += (e.source for e in reader.edges_to(node.id, sources="entity:") if e.is_call)
        ids += (e.target for e in reader.edges_from(node.id) if e.type == "defines")
    ids[1:] = (each for each in dict.fromkeys(ids[1:]) if each not in besides)
    own = [note for each in ids for note in notes_about(reader, each, private=True)]
    outer = (n for each in _around(reader, node) for n in notes_about(reader, each, private=True))
    # An instruction that names a class in passing is not about each of its members.
    return list(dict.fromkeys([*own, *(note for note in outer if note.kind != "instruction")]))


def _around(reader: Reader, node: Node) -> Iterator[str]:
    """The ids of the symbols, the file and the folders that hold a node, the nearest first."""
    # A query in a project without notes does without the languages.
    from theus.graph.hierarchy import SymbolHierarchy

    if node.is_code and node.path:
        yield from (owner.id for owner in SymbolHierarchy(reader).owners(node))
        if node.type != "file":
            yield f"file:{node.path}"
        parts = node.path.rstrip("/").split("/")
        yield from (folder_id("/".join(parts[:size])) for size in reversed(range(len(parts))))


def note_states(reader: Reader) -> dict[str, NoteState]:
    """By the note's own id, without `memory:`. A note with no anchors is fresh."""
    states = NoteTable(reader.connection).states()
    return {unquote(head.removeprefix("memory:")): state for head, state in states.items()}


def needs_check(note: Node) -> bool:
    """Whether its code has changed or is gone. A global note may be about another project's."""
    return note.state == CHANGED or (note.state == ORPHANED and note.scope != "global")
