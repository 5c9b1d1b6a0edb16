"""Present callers, callees and chains: within a budget, or whole as JSON data."""

from collections.abc import Sequence
from typing import Any

from theus.model.graph import Node
from theus.model.walks import Calls, Chain, Doubts
from theus.render.budget import Block, fit
from theus.render.cards import Card, name_of
from theus.render.formats import FORMATS, Format
from theus.render.listings import LISTINGS, Row
from theus.render.rows import reached_data, row_of, section_forms
from theus.text.terminal import counted

_MOST_OVERRIDES = 8


def render_calls(calls: Calls, format_name: str, budget: int) -> str:
    style, listing = FORMATS[format_name], LISTINGS[format_name]
    forward = calls.direction == "callees"
    blocks = [title_block(calls.subjects, style)]
    if remark := _remark_on(calls):
        blocks.append(Block("remark", [listing.sentence(remark)]))
    if calls.results:
        forms = section_forms(
            listing,
            calls.direction,
            calls.results,
            lambda each: listing.row(row_of(each, forward=forward)),
            budget,
        )
        blocks.append(Block(f"{calls.direction[:-1]} list", forms))
    if overrides := calls.overrides:
        rows = [listing.row(Row(node)) for node in overrides[:_MOST_OVERRIDES]]
        forms = [
            listing.section("overridden_by", len(overrides), rows[:size])
            for size in range(len(rows) + 1)
        ]
        blocks.append(Block("override list", forms))
    return fit([blocks], budget, style)


def render_chain(chain: Chain, format_name: str, budget: int) -> str:
    style, listing = FORMATS[format_name], LISTINGS[format_name]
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
    blocks = [Block("remark", [listing.sentence(words)])]
    blocks += (
        Block("step", list(dict.fromkeys(map(listing.row, (Row(row.node, row.marks), row)))))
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


def title_block(subjects: Sequence[Node], style: Format) -> Block:
    why = counted(len(subjects), "overload") if subjects[1:] else ""
    return Block("title", [style.card(Card(subjects[0], why=why)).rstrip("\n") + "\n"])


def no_callers(doubts: Doubts) -> str:
    way_out = _where(doubts) or " A framework may call it unseen."
    return f"No callers found. {_counts(doubts)} of that name.{way_out}"


def left_out(doubts: Doubts, *, of_callers: bool) -> str:
    """What a list that is not empty may lack."""
    words = []
    if doubts.guesses:
        words.append(f"{counted(doubts.guesses, 'guessed call')} left out: add --guesses.")
    if doubts.unresolved and of_callers:
        calls = counted(doubts.unresolved, "call")
        words.append(f"{calls} of that name could not be resolved.{_where(doubts)}")
    return " ".join(words)


def _remark_on(calls: Calls) -> str:
    doubts = calls.doubts
    if calls.results:
        return left_out(doubts, of_callers=calls.direction == "callers")
    if (subject := calls.subjects[0]).type == "entity":
        what = "runs no code" if calls.direction == "callees" else "has no users"
        lacking = left_out(doubts, of_callers=False)
        return f"This {subject.kind} {what} that the graph shows. {lacking}".strip()
    if calls.direction == "callees":
        return f"No callees found in the repository. {_counts(doubts)} in its body."
    others = counted(calls.other_references, "other reference")
    return no_callers(doubts) + (f" `theus show` lists {others}." if calls.other_references else "")


def _where(doubts: Doubts) -> str:
    return f" Look in {', '.join(doubts.paths)}." if doubts.paths else ""


def _counts(doubts: Doubts) -> str:
    guesses = counted(doubts.guesses, "guessed call") + (" (--guesses)" if doubts.guesses else "")
    return f"{guesses} and {counted(doubts.unresolved, 'unresolved call')}"
