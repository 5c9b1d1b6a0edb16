"""Present what a change reaches: as cards within a budget, or whole as JSON data."""

from typing import Any

import msgspec

from theus.model.impact import Impact, Impacted, Selection
from theus.render.base import Format
from theus.render.budget import Block, fit
from theus.render.cards import (
    NOTE_WIDTHS,
    Card,
    Row,
    name_of,
    note_cards,
    place_of,
)
from theus.render.rows import section_forms
from theus.text.tokens import estimate_tokens

_MOST_LINES, _MOST_NOTES = 5, 8
# The changes yield to what they reach when there are more than this.
_LEADING_CHANGES = 20
# Documents take at most one part in this many of the budget.
_DOCS_SHARE = 4


def render_impact(impact: Impact, style: Format, budget: int) -> str:
    changes = [_block("change", each, style) for each in impact.changed]
    results = [_block("result", each, style) for each in impact.results]
    blocks = changes[:_LEADING_CHANGES] + results + changes[_LEADING_CHANGES:]
    # The pages come last, and a long list of code must not push them out.
    pages = _pages(impact.docs, style, budget // _DOCS_SHARE) if impact.docs else ""
    return fit([blocks], budget, style, ending=pages)


def impact_data(impact: Impact) -> dict[str, Any]:
    return msgspec.structs.asdict(impact) | {
        "changed": list(map(_data, impact.changed)),
        "results": list(map(_data, impact.results)),
        "docs": list(map(_data, impact.docs)),
    }


def selection_data(selection: Selection) -> dict[str, Any]:
    return {
        "tests": [test.name for test in selection.tests],
        "results": [_data(test.reached) | {"test": test.name} for test in selection.tests],
        "unfollowed": selection.unfollowed,
        "gaps": selection.gaps,
        "notices": selection.notices,
    }


def _data(reached: Impacted) -> dict[str, Any]:
    node: dict[str, Any] = msgspec.to_builtins(reached.node)
    return node | {
        "depth": reached.depth,
        "reason": reached.reason,
        "through": reached.through and reached.through.id,
        "edge": reached.edge,
        "lines": reached.lines,
        "notes": reached.notes,
    }


def _pages(pages: list[Impacted], style: Format, room: int) -> str:
    forms = section_forms(
        style, "docs", pages, lambda page: style.row(Row(page.node, [_link(page)])), room
    )
    return next((form for form in reversed(forms) if estimate_tokens(form) <= room), "")


def _block(noun: str, reached: Impacted, style: Format) -> Block:
    why, forms = _why(reached), []
    for most, width in zip((1, 2, _MOST_NOTES), NOTE_WIDTHS, strict=True):
        notes, more = note_cards(reached.notes, most, width)
        forms.append(style.card(Card(reached.node, why=why, notes=notes, more_notes=more)))
    return Block(noun, list(dict.fromkeys(forms)))


def _why(reached: Impacted) -> str:
    if reached.depth:
        return f"depth {reached.depth}: {_link(reached)}"
    if former := reached.through:
        return f"{reached.reason} from {name_of(former)} ({place_of(former)})"
    return reached.reason + (_at(reached.lines) if "edited" in reached.reason else "")


def _link(reached: Impacted) -> str:
    other = reached.through
    subject = "" if other is None else other.path if other.type == "file" else name_of(other)
    return f"{reached.reason} {subject}{_at(reached.lines)}"


def _at(lines: tuple[int, ...]) -> str:
    if not lines:
        return ""
    more = f" and {len(lines) - _MOST_LINES} more" if lines[_MOST_LINES:] else ""
    return f", line{'s' if lines[1:] else ''} {', '.join(map(str, lines[:_MOST_LINES]))}{more}"
