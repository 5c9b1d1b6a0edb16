"""Present a card, callers, callees and chains: within a budget, or whole as JSON data.

Invariant: a card's sections grow in turn as the budget allows, so a long one starves no other.
"""

from contextlib import suppress
from functools import partial
from typing import Any

from theus.errors import TheusError
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS
from theus.model.graph import Node
from theus.model.results import Line
from theus.model.walks import Calls, Chain, Doubts, Profile, Reached
from theus.render.base import Format
from theus.render.budget import GO_ON, Block, cut_words, fit, note_block
from theus.render.cards import FileSnippet, Row, clipped, name_of
from theus.render.fitting import fits, most_that_fit
from theus.render.folding import by_worth, folded
from theus.render.rows import (
    LINE_WIDTH,
    note_forms,
    reached_data,
    row_of,
    section_forms,
    sizes,
    title_block,
)
from theus.text.terminal import counted, listed

_MOST_OVERRIDES, _FILES_NAMED = 8, 3
# A line of source costs less than a row, and is what `show` is mostly asked for.
_LINES_PER_ROW = 8
_SOURCE_WIDTH, _LONGEST_LINE = 400, 2000
_LINES_QUOTED, _LINES_OF_A_TABLE = 2, 6


def render_calls(calls: Calls, style: Format, budget: int) -> str:
    forward = calls.direction == "callees"
    blocks = [title_block(calls.subjects, style)]
    if remark := f"{_remark_on_calls(calls)} {_way_to_usages(calls)}".strip():
        blocks.append(Block("remark", [style.sentence(remark)]))
    if calls.results:
        forms = section_forms(
            style,
            calls.direction,
            calls.results,
            lambda each: style.row(row_of(each, forward=forward)),
            budget,
        )
        blocks.append(Block(f"{calls.direction[:-1]} list", forms))
    if overrides := calls.overrides:
        rows = [style.row(Row(node)) for node in overrides[:_MOST_OVERRIDES]]
        forms = [
            style.listing("overridden_by", len(overrides), rows[:size])
            for size in range(len(rows) + 1)
        ]
        blocks.append(Block("override list", forms))
    return fit([blocks], budget, style)


def render_chain(chain: Chain, style: Format, budget: int) -> str:
    start, goal = name_of(chain.start), name_of(chain.goal)
    steps = chain.results or chain.reverse
    length = counted(len(steps) - 1, "step")
    if not chain.results:
        words = f"No chain leads from {start} to {goal}."
        words += " There is one by guesses: add --guesses." if chain.needs_guesses else ""
        words += f" Only the reverse exists, in {length}:" if steps else ""
    elif all(site.edge.is_call for step in steps for site in step.sites):
        words = f"{start} reaches {goal} in {counted(len(steps) - 1, 'call')}:"
    elif chain.goal.kind in ("table", "model"):
        words = f"{start} reaches {chain.goal.kind} {goal} in {length}:"
    else:
        words = f"No chain of calls alone leads from {start} to {goal}. By other edges, {length}:"
    rows = (row_of(step, forward=True, in_chain=True) for step in steps)
    blocks = [Block("remark", [style.sentence(words)])]
    blocks += (
        Block("step", list(dict.fromkeys(map(style.row, (Row(row.node, row.marks), row)))))
        for row in rows
    )
    return fit([blocks], budget, style)


def calls_data(calls: Calls) -> dict[str, Any]:
    return {
        "subjects": calls.subjects,
        "results": list(map(reached_data, calls.results)),
        "overridden_by": calls.overrides,
        "guesses": calls.doubts.guesses,
        "unresolved": calls.doubts.unresolved,
        "possible_in": calls.possible_in,
        "notices": calls.notices,
    }


def chain_data(chain: Chain) -> dict[str, Any]:
    return {
        "start": chain.start,
        "goal": chain.goal,
        "results": list(map(reached_data, chain.results)),
        "reverse": list(map(reached_data, chain.reverse)),
        "needs_guesses": chain.needs_guesses,
        "notices": chain.notices,
    }


def _no_callers(doubts: Doubts) -> str:
    way_out = _where(doubts) or " A framework may call it unseen."
    return f"No callers found. {_counts(doubts)} of that name.{way_out}"


def _left_out(doubts: Doubts, *, of_callers: bool) -> str:
    """What a list that is not empty may lack."""
    words = []
    if doubts.guesses:
        words.append(f"{counted(doubts.guesses, 'guessed call')} left out: add --guesses.")
    if doubts.unresolved and of_callers:
        calls = counted(doubts.unresolved, "call")
        words.append(f"{calls} of that name could not be resolved.{_where(doubts)}")
    return " ".join(words)


def _remark_on_calls(calls: Calls) -> str:
    doubts = calls.doubts
    if calls.results:
        return _left_out(doubts, of_callers=calls.direction == "callers")
    if (subject := calls.subjects[0]).type == "entity":
        what = "runs no code" if calls.direction == "callees" else "has no users"
        lacking = _left_out(doubts, of_callers=False)
        return f"This {subject.kind} {what} that the graph shows. {lacking}".strip()
    if calls.direction == "callees":
        return f"No callees found in the repository. {_counts(doubts)} in its body."
    others = counted(calls.other_references, "other reference")
    return _no_callers(doubts) + (
        f" `theus show` lists {others}." if calls.other_references else ""
    )


def _way_to_usages(calls: Calls) -> str:
    subject = calls.subjects[0]
    command = f"`theus usages {name_of(subject)}`"
    if calls.possible_in:
        return f"{command} lists possible uses, in {listed(calls.possible_in, _FILES_NAMED)}."
    is_named_only = subject.type == "symbol" and subject.kind not in FUNCTION_KINDS
    return f"{command} lists every use." if is_named_only and calls.direction == "callers" else ""


def _where(doubts: Doubts) -> str:
    return f" Look in {listed(doubts.paths, _FILES_NAMED)}." if doubts.paths else ""


def _counts(doubts: Doubts) -> str:
    guesses = counted(doubts.guesses, "guessed call") + (" (--guesses)" if doubts.guesses else "")
    return f"{guesses} and {counted(doubts.unresolved, 'unresolved call')}"


def render_profile(profile: Profile, style: Format, budget: int) -> str:
    if profile.lines:
        return _render_lines(profile, style, budget)
    node, sections = profile.subjects[0], profile.sections
    blocks = [] if node.type == "memory" else [title_block(profile.subjects, style)]
    # A file's outline stands for its source.
    if profile.source and not sections.get("outline"):
        blocks.append(Block("source", _source_forms(profile, style, budget)))
    if remark := _remark_on_profile(profile):
        blocks.append(Block("remark", [style.sentence(remark)]))
    for name, items in sections.items():
        if name == "users" and "readers" in sections:
            told = {each.node for each in (*sections["writers"], *sections["readers"])}
            name, items = "other_users", [each for each in items if each.node not in told]
        if name in ("outline", "members", "columns") and items:
            blocks.append(Block("outline", _outline_forms(profile, name, style, budget)))
        elif items and not _repeats(name, sections):
            render = partial(_row, style, name, node)
            title = _heading(node, name)
            blocks.append(Block("list", section_forms(style, title, items, render, budget)))
    if profile.notes:
        blocks.append(Block("note list", note_forms(profile.notes, style, budget)))
    return fit([blocks], budget, style)


def _render_lines(profile: Profile, style: Format, budget: int) -> str:
    """As many of the lines as fit, and how to go on. Notes get what they leave."""
    node, lines = profile.subjects[0], profile.lines
    # No row marks the end: what was asked for is whole.
    texts = ["?"] * lines[-1].number
    for line in (*profile.signatures, *lines):
        texts[line.number - 1] = line.text

    def first(count: int) -> str:
        numbers = frozenset(n.number for n in (*profile.signatures, *lines[:count]) if n.text)
        return style.snippet(FileSnippet(node, texts, numbers=numbers, width=_LONGEST_LINE))

    def cut(count: int) -> str:
        rest = f"{node.path}:{lines[count].number}-{lines[-1].number}"
        return style.document([first(count), style.sentence(cut_words([f"{GO_ON} {rest}"]))])

    if fits(style.document([whole := first(len(lines))]), budget):
        notes = [note_block(note, style) for note in profile.notes]
        with suppress(TheusError):
            return fit([[Block("source", [whole])], notes], budget, style)
        return style.document([whole])
    if not (count := most_that_fit(len(lines) - 1, cut, budget)):
        raise TheusError(f"A budget of {budget} does not hold line {lines[0].number}. Raise it.")
    return cut(count)


def profile_data(profile: Profile) -> dict[str, Any]:
    return {
        "results": profile.subjects,
        "source": profile.source,
        **({"lines": profile.lines, "signatures": profile.signatures} if profile.lines else {}),
        **{name: list(map(reached_data, items)) for name, items in profile.sections.items()},
        "notes": profile.notes,
        "guesses": profile.doubts.guesses,
        "unresolved": profile.doubts.unresolved,
        "notices": profile.notices,
    }


def _remark_on_profile(profile: Profile) -> str:
    sections = profile.sections
    is_called = "callers" in sections
    users = ("callers", "tests", "referenced_by", "routes", "commands")
    if is_called and not any(map(sections.get, users)):
        return _no_callers(profile.doubts)
    return _left_out(profile.doubts, of_callers=is_called)


def _repeats(name: str, sections: dict[str, list[Reached]]) -> bool:
    """A handler that declares its own route is listed once, as what the route runs."""
    if name != "defined_by":
        return False
    return {each.node for each in sections[name]} <= {each.node for each in sections["callees"]}


def _heading(node: Node, section: str) -> str:
    if node.type == "entity" and section == "callees":
        return "runs" if node.kind in ("route", "command") else "uses"
    return section


def _row(style: Format, section: str, subject: Node, reached: Reached) -> str:
    # Only the lines tell who writes a table and who reads it.
    most = _LINES_OF_A_TABLE if subject.kind in ("table", "model") else _LINES_QUOTED
    most = 1 if section in ("importers", "tests", "mentioned_in") else most
    row = row_of(reached, forward=section in ("callees", "uses"), most_lines=most)
    if section == "uses" or (subject.type == "entity" and section == "callees"):
        # The source above holds these lines.
        row = Row(row.node, [mark for mark in row.marks if mark != "used"])
    return style.row(row)


def _entry(style: Format, reached: Reached, path: str | None) -> str:
    node = reached.node
    if node.kind == "column":
        written = node.signature.removeprefix(f"column {node.label}")
        return style.row(Row(node, [written.strip()] if written else []))
    if node.path != path:
        return style.row(Row(node))
    text = " ".join(node.signature.split())
    text = text if node.label in text else f"{node.kind} {name_of(node)}"
    return style.entry(node, reached.depth, clipped(text, LINE_WIDTH), top=True)


def _outline_forms(profile: Profile, name: str, style: Format, budget: int) -> list[str]:
    """Outer symbols are kept before inner ones."""
    items, path = profile.sections[name], profile.subjects[0].path
    shares = sizes(len(items), budget)
    ranked = sorted(range(len(items)), key=lambda index: items[index].depth)[: shares[-1]]
    rows = {index: _entry(style, items[index], path) for index in ranked}
    return [
        style.listing(name, len(items), [rows[i] for i in sorted(ranked[:size])])
        for size in _sped_up(shares)
    ]


def _source_forms(profile: Profile, style: Format, budget: int) -> list[str]:
    node = profile.subjects[0]
    lines = [Line(line.number, clipped(line.text, _SOURCE_WIDTH)) for line in profile.source]
    is_code = node.type == "symbol" and node.kind != "section"
    ranked = by_worth(lines) if is_code else lines
    shares = sizes(len(lines), budget)
    # A class's members say more than its first lines.
    shares = shares if node.kind in CLASS_KINDS else _sped_up(shares)
    return [
        style.source(node.language or "", folded(lines, ranked[:size]), len(lines) - size)
        for size in shares
    ]


def _sped_up(shares: list[int]) -> list[int]:
    """The first step stays small, so that every section gets a row before any gets many."""
    return sorted({*shares[:2], *(min(shares[-1], size * _LINES_PER_ROW) for size in shares)})
