"""Present the card of `show`: within a budget, or whole as JSON data.

Invariant: sections grow in turn as the budget allows, so a long one starves no other.
"""

from functools import partial
from typing import Any

from theus.model.declarations import CLASS_KINDS
from theus.model.graph import Node
from theus.model.results import Line
from theus.model.walks import Profile, Reached
from theus.navigation.render import left_out, no_callers, title_block
from theus.render.budget import Block, fit, note_block
from theus.render.cards import clipped, name_of
from theus.render.folding import by_worth, folded
from theus.render.formats import FORMATS
from theus.render.listings import LISTINGS, Listing, Row
from theus.render.rows import LINE_WIDTH, reached_data, row_of, section_forms, sizes

# A line of source costs less than a row, and is what `show` is mostly asked for.
_LINES_PER_ROW = 8
_SOURCE_WIDTH = 400
_FIRST_NOTES = 3
_LINES_QUOTED, _LINES_OF_A_TABLE = 2, 6


def render_profile(profile: Profile, format_name: str, budget: int) -> str:
    style, listing = FORMATS[format_name], LISTINGS[format_name]
    node, sections = profile.subjects[0], profile.sections
    blocks = [] if node.type == "memory" else [title_block(profile.subjects, style)]
    # A file's outline stands for its source.
    if profile.source and not sections.get("outline"):
        blocks.append(Block("source", _source_forms(profile, listing, budget)))
    if remark := _remark_on(profile):
        blocks.append(Block("remark", [listing.sentence(remark)]))
    for name, items in sections.items():
        if name in ("outline", "members") and items:
            blocks.append(Block("outline", _outline_forms(profile, name, listing, budget)))
        elif items and not _repeats(name, sections):
            render = partial(_row, listing, name, node)
            title = _heading(node, name)
            blocks.append(Block("list", section_forms(listing, title, items, render, budget)))
    if profile.notes:
        blocks.append(Block("note list", _note_forms(profile, format_name, budget)))
    return fit([blocks], budget, style)


def profile_data(profile: Profile) -> dict[str, Any]:
    return {
        "results": profile.subjects,
        "source": profile.source,
        **{name: list(map(reached_data, items)) for name, items in profile.sections.items()},
        "notes": profile.notes,
        "guesses": profile.doubts.guesses,
        "unresolved": profile.doubts.unresolved,
        "notices": profile.notices,
    }


def _remark_on(profile: Profile) -> str:
    sections = profile.sections
    is_called = "callers" in sections
    users = ("callers", "tests", "referenced_by", "routes", "commands")
    if is_called and not any(map(sections.get, users)):
        return no_callers(profile.doubts)
    return left_out(profile.doubts, of_callers=is_called)


def _repeats(name: str, sections: dict[str, list[Reached]]) -> bool:
    """A handler that declares its own route is listed once, as what the route runs."""
    if name != "defined_by":
        return False
    return {each.node for each in sections[name]} <= {each.node for each in sections["callees"]}


def _heading(node: Node, section: str) -> str:
    if node.type == "entity" and section == "callees":
        return "runs" if node.kind in ("route", "command") else "uses"
    return section


def _row(listing: Listing, section: str, subject: Node, reached: Reached) -> str:
    # Only the lines tell who writes a table and who reads it.
    most = _LINES_OF_A_TABLE if subject.kind in ("table", "model") else _LINES_QUOTED
    most = 1 if section in ("importers", "tests", "mentioned_in") else most
    row = row_of(reached, forward=section in ("callees", "uses"), most_lines=most)
    if section == "uses" or (subject.type == "entity" and section == "callees"):
        # The source above holds these lines.
        row = Row(row.node, [mark for mark in row.marks if mark != "used"])
    return listing.row(row)


def _entry(listing: Listing, reached: Reached, path: str | None) -> str:
    node = reached.node
    if node.path != path:
        return listing.row(Row(node))
    text = " ".join(node.signature.split())
    text = text if node.label in text else f"{node.kind} {name_of(node)}"
    return listing.entry(node, reached.depth, clipped(text, LINE_WIDTH))


def _outline_forms(profile: Profile, name: str, listing: Listing, budget: int) -> list[str]:
    """Outer symbols are kept before inner ones."""
    items, path = profile.sections[name], profile.subjects[0].path
    shares = sizes(len(items), budget)
    ranked = sorted(range(len(items)), key=lambda index: items[index].depth)[: shares[-1]]
    rows = {index: _entry(listing, items[index], path) for index in ranked}
    return [
        listing.section(name, len(items), [rows[i] for i in sorted(ranked[:size])])
        for size in _sped_up(shares)
    ]


def _source_forms(profile: Profile, listing: Listing, budget: int) -> list[str]:
    node = profile.subjects[0]
    lines = [Line(line.number, clipped(line.text, _SOURCE_WIDTH)) for line in profile.source]
    is_code = node.type == "symbol" and node.kind != "section"
    ranked = by_worth(lines) if is_code else lines
    shares = sizes(len(lines), budget)
    # A class's members say more than its first lines.
    shares = shares if node.kind in CLASS_KINDS else _sped_up(shares)
    return [
        listing.source(node.language or "", folded(lines, ranked[:size]), len(lines) - size)
        for size in shares
    ]


def _sped_up(shares: list[int]) -> list[int]:
    """The first step stays small, so that every section gets a row before any gets many."""
    return sorted({*shares[:2], *(min(shares[-1], size * _LINES_PER_ROW) for size in shares)})


def _note_forms(profile: Profile, format_name: str, budget: int) -> list[str]:
    """A few notes in brief, then those in full, then more."""
    style, listing, total = FORMATS[format_name], LISTINGS[format_name], len(profile.notes)
    shares = sizes(total, budget)
    notes = [note_block(note, style).forms for note in profile.notes[: shares[-1]]]
    steps = [(size, 0) for size in shares if size <= _FIRST_NOTES]
    steps += [(size, -1) for size in shares if size >= min(total, _FIRST_NOTES)]
    forms = (
        listing.section("notes", total, [note[level].rstrip("\n") + "\n" for note in notes[:size]])
        for size, level in steps
    )
    return list(dict.fromkeys(forms))
