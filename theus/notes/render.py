"""Present notes: as an advisory block within a budget, or whole as JSON data."""

from collections.abc import Sequence
from typing import Any

import msgspec

from theus.notes.results import Memories, Memory
from theus.render.base import Format
from theus.render.budget import fit, note_block
from theus.render.cards import subject_name

_ADVISORY = "Notes are advice from memory. They may be out of date: check them against the code."


def render_recall(memories: Sequence[Memory], style: Format, budget: int) -> str:
    if not memories:
        return style.document([])
    blocks = [note_block(each.node, style, subjects_of(each)) for each in memories]
    heading = style.remark(_ADVISORY) + style.gap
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
