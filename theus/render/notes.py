"""Present notes: as an advisory block within a budget, or whole as JSON data."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from theus.memory.anchors import CHANGED, ORPHANED
from theus.memory.notes import Note
from theus.model.graph import Node
from theus.model.results import AnchorState
from theus.render.budget import Block, fit
from theus.render.cards import NoteCard, clipped, subject_name
from theus.render.formats import FORMATS, Format

# How many characters of a note are shown, as the budget allows.
NOTE_WIDTHS = (160, 600, 4000)
_ADVISORY = "Notes are advice from memory. They may be out of date: check them against the code."


class Memory(Struct, frozen=True):
    """A note as its file has it, as a node, and with what became of each subject."""

    note: Note
    node: Node
    anchors: Sequence[AnchorState] = ()

    @property
    def is_stale(self) -> bool:
        return self.node.state in (CHANGED, ORPHANED)


class Memories(Struct, frozen=True):
    results: list[Memory]
    notices: list[str]


def note_block(node: Node, style: Format, about: Sequence[str] = (), why: str = "") -> Block:
    cards = (NoteCard(node, clipped(node.text or "", width), about, why) for width in NOTE_WIDTHS)
    return Block("note", list(dict.fromkeys(map(style.note, cards))))


def render_recall(memories: Sequence[Memory], format_name: str, budget: int) -> str:
    style = FORMATS[format_name]
    if not memories:
        return style.document([])
    blocks = [note_block(each.node, style, subjects_of(each)) for each in memories]
    heading = style.remark(_ADVISORY) + ("" if format_name == "xml" else "\n")
    return fit([blocks], budget, style, heading)


def subjects_of(memory: Memory) -> list[str]:
    return [subject_name(anchor.current or anchor.subject) for anchor in memory.anchors]


def memories_data(memories: Memories) -> dict[str, Any]:
    return {"results": list(map(_memory_data, memories.results)), "notices": memories.notices}


def _memory_data(memory: Memory) -> dict[str, Any]:
    note = memory.note
    data: dict[str, Any] = msgspec.to_builtins(memory.node)
    data |= {"note_id": note.id, "pinned": note.pinned, "anchors": memory.anchors}
    return data | {"author": note.author, "commit": note.commit, "program": note.program}
