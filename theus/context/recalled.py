"""The recall block of a package: which notes go in, and how much of each.

Invariant: no other note gets room until every pinned one has a place.
"""

from collections.abc import Sequence

from msgspec import Struct

from theus.context.relevance import bearing_on
from theus.memory.parsing import wording
from theus.notes.render import subjects_of
from theus.notes.results import Memory
from theus.render.base import Format
from theus.render.budget import note_block
from theus.search.note_ranking import NoteMatch
from theus.text.tokens import estimate_tokens

RECALL = "recall"
_TITLE = "Recalled notes: advice from memory, which may be out of date"


class Recalled(Struct, frozen=True):
    text: str
    shown: list[Memory]
    shortened: int


def choose_notes(
    memories: Sequence[Memory], task: str, matches: Sequence[NoteMatch], *, newest: bool, full: bool
) -> list[Memory]:
    """Pinned notes, the user's first; those that bear on `task`; and if asked, the others."""
    pinned = sorted((m for m in memories if m.note.pinned), key=lambda m: not m.note.private)
    others = [each for each in memories if not each.note.pinned]
    chosen = [*pinned, *(bearing_on(task, matches, others) if task and others else ())]
    if newest or full:
        kept = (m for m in others if m.note.writable and m.note.kind != "instruction")
        # The log's summaries say less than notes do.
        chosen += sorted(kept, key=lambda each: each.note.kind == "summary")
    unique: dict[str, Memory] = {}
    for each in chosen:
        unique.setdefault(wording(each.node.text or ""), each)
    return list(unique.values())


def recall_block(memories: Sequence[Memory], style: Format, room: int, share: int) -> Recalled:
    """Within `share`; but the user's pins may take all of `room`, and the repository's half."""

    def framed(body: str) -> str:
        return style.section(RECALL, _TITLE, body, advisory="true")

    def limit_for(memory: Memory, level: int) -> int:
        if not memory.note.pinned:
            return min(share, room)
        return room if memory.note.private and not level else min(room, max(share, room // 2))

    used = estimate_tokens(framed("\n\n"))
    forms: dict[int, Sequence[str]] = {}
    chosen: dict[int, str] = {}
    # Pins are shown whole before any other note is shown at all.
    for pinned in (True, False):
        group = [at for at, each in enumerate(memories) if each.note.pinned == pinned]
        for at in group[: max(room, 0)]:
            each = memories[at]
            forms[at] = note_block(each.node, style, subjects_of(each)).forms
            if used + (cost := estimate_tokens(forms[at][0])) <= limit_for(each, 0):
                chosen[at], used = forms[at][0], used + cost
            elif not pinned:
                break
            if at in chosen and not pinned and at == group[0]:
                used += _widen(chosen, at, forms[at], limit_for(each, 1) - used)
        for at in filter(chosen.__contains__, group):
            used += _widen(chosen, at, forms[at], limit_for(memories[at], 1) - used)
        if any(at not in chosen and memories[at].note.private for at in group):
            break
    shortened = sum(form != forms[at][-1] for at, form in chosen.items())
    return Recalled(framed("".join(chosen.values())), [memories[at] for at in chosen], shortened)


def _widen(chosen: dict[int, str], at: int, forms: Sequence[str], room: int) -> int:
    """Give a note its longest form that `room` more tokens allow, and say how many it took."""
    before = estimate_tokens(chosen[at])
    for form in reversed(forms):
        if 0 <= (extra := estimate_tokens(form) - before) <= room:
            chosen[at] = form
            return extra
    return 0
