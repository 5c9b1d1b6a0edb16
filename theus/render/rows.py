"""Say how each reached node is linked, and size a list of them for a budget."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec

from theus.model.declarations import FUNCTION_KINDS
from theus.model.graph import GUESS, Node
from theus.model.walks import Reached, Site
from theus.render.base import Format
from theus.render.budget import Block, note_block
from theus.render.cards import Card, Row, clipped, name_of, verb_of
from theus.text.terminal import counted

_Item = TypeVar("_Item")

LINE_WIDTH = 160
_MOST_NUMBERS, _FIRST_NOTES = 4, 3
# No row costs fewer tokens, so more than `budget // _LEAST_COST` of them never fit.
_LEAST_COST = 4


def row_of(reached: Reached, *, forward: bool, in_chain: bool = False, most_lines: int = 4) -> Row:
    """`forward` is whether the node is the target of its edges."""
    marks = [mark for site in reached.sites for mark in _marks(site, reached, forward, in_chain)]
    if reached.depth > 1 and reached.previous and not in_chain:
        way = "from" if forward else "to"
        marks.insert(0, f"depth {reached.depth}, {way} {name_of(reached.previous)}")
    # The base or the class has a row of its own, which quotes the call.
    quoted = [s for s in reached.sites if in_chain or not (forward and s.through)]
    lines = sorted({(s.path or "", n.number, n.text) for s in quoted for n in s.lines})
    code = [
        (_place(path, number, reached), clipped(text, LINE_WIDTH))
        for path, number, text in lines[:most_lines]
    ]
    if rest := lines[most_lines:]:
        numbers = ", ".join(str(number) for _, number, _ in rest[:_MOST_NUMBERS])
        more = f" and {len(rest) - _MOST_NUMBERS:,} more" if rest[_MOST_NUMBERS:] else ""
        code.append(("also", numbers + more))
    return Row(reached.node, list(dict.fromkeys(marks)), code)


def sizes(total: int, budget: int) -> list[int]:
    """Ever larger shares of a list. The last is all of it, or more than the budget can hold."""
    most, found = min(total, budget // _LEAST_COST + 1), [0]
    while found[-1] < most:
        found.append(min(most, found[-1] + 1 + found[-1] // 4))
    return found


def section_forms(
    style: Format,
    name: str,
    items: Sequence[_Item],
    render: Callable[[_Item], str],
    budget: int,
) -> list[str]:
    shares = sizes(len(items), budget)
    rows = [render(item) for item in items[: shares[-1]]]
    return [style.listing(name, len(items), rows[:size]) for size in shares]


def title_block(subjects: Sequence[Node], style: Format) -> Block:
    why = counted(len(subjects), "overload") if subjects[1:] and subjects[0].type != "file" else ""
    return Block("title", [style.card(Card(subjects[0], why=why)).rstrip("\n") + "\n"])


def note_forms(every: Sequence[Node], style: Format, budget: int) -> list[str]:
    """A few notes in brief, then those in full, then more."""
    total = len(every)
    shares = sizes(total, budget)
    notes = [note_block(note, style).forms for note in every[: shares[-1]]]
    steps = [(size, 0) for size in shares if size <= _FIRST_NOTES]
    steps += [(size, -1) for size in shares if size >= min(total, _FIRST_NOTES)]
    forms = (
        style.listing("notes", total, [note[level].rstrip("\n") + "\n" for note in notes[:size]])
        for size, level in steps
    )
    return list(dict.fromkeys(forms))


def reached_data(reached: Reached) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.to_builtins(reached.node)
    sites = [
        msgspec.to_builtins(site.edge)
        | {"path": site.path, "code": site.lines, "through": site.through and site.through.id}
        for site in reached.sites
    ]
    previous = reached.previous and reached.previous.id
    return data | {"depth": reached.depth, "previous": previous, "sites": sites}


def _marks(site: Site, reached: Reached, forward: bool, in_chain: bool) -> list[str]:
    edge, marks = site.edge, []
    if edge.confidence == GUESS:
        marks.append("guess")
    if edge.kind == "use" and not edge.is_call:
        if any(other.edge.is_call for other in reached.sites):
            marks.append("also used without a call")
        elif forward and reached.node.kind not in FUNCTION_KINDS:
            marks.append("used")
        else:
            marks.append("used, not called" if forward else "uses it")
    elif in_chain and not edge.is_call and reached.previous:
        marks.append(f"{verb_of(edge, backward=True)} {name_of(reached.previous)}")
    if through := site.through:
        is_base = through.kind in FUNCTION_KINDS
        words = "overrides" if is_base else "constructs"
        marks.append(f"{words if forward else 'through'} {name_of(through)}")
    return marks


def _place(path: str, number: int, reached: Reached) -> str:
    """A line in another file than the row's has that file's name."""
    return str(number) if path == reached.node.path else f"{path.rpartition('/')[2]}:{number}"
