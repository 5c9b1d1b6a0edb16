"""Choose how much of each block to print.

Invariant: the estimate of the whole output, the line on what was cut included, is within the
budget. Blocks are whole lines and the estimate is additive over lines, so their costs add up.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from theus.errors import TheusError
from theus.model.graph import Node
from theus.render.base import Format
from theus.render.cards import NOTE_WIDTHS, NoteCard, clipped
from theus.text.terminal import counted
from theus.text.tokens import estimate_tokens

CUT, GO_ON = "Cut to fit the budget", "go on with"


class Block(Struct, frozen=True):
    """One thing to print. `forms` are its renderings, shortest first, each ending in a newline.

    `noun` is what the last line calls it if it is cut.
    """

    noun: str
    forms: Sequence[str]


class Attempt(Struct, frozen=True):
    """An output for some room. `last_line` says what was cut, if anything was."""

    document: str
    last_line: str
    is_empty: bool


def note_block(node: Node, style: Format, about: Sequence[str] = (), why: str = "") -> Block:
    cards = (NoteCard(node, clipped(node.text or "", width), about, why) for width in NOTE_WIDTHS)
    return Block("note", list(dict.fromkeys(map(style.note, cards))))


def fit(
    groups: Sequence[Sequence[Block]],
    budget: int,
    style: Format,
    heading: str = "",
    ending: str = "",
) -> str:
    """Print the blocks in order, best first. A group gets only what earlier groups leave.

    `ending` follows the blocks, and is never cut.
    """
    last = [ending] if ending else []
    blocks = [block for group in groups for block in group]
    whole = heading + style.document([*(block.forms[-1] for block in blocks), *last])
    if estimate_tokens(whole) <= budget:
        return whole

    def attempt(room: int) -> Attempt:
        forms = _choose(groups, room)
        document = heading + style.document([*filter(None, forms), *last])
        return Attempt(document, style.remark(_describe_cut(blocks, forms)), not any(forms))

    return settle(attempt, budget, estimate_tokens(heading + style.document(last)))


def settle(attempt: Callable[[int], Attempt], budget: int, frame: int, slack: int = 0) -> str:
    """The first attempt that fits, each with less room. `frame` is what an empty one costs.

    The last line's length depends on what is cut, and that on the room left for the line. `slack`
    leaves the line a little more, which spares costly attempts.
    """
    reserved = 0
    while True:
        tried = attempt(budget - frame - reserved)
        if (needed := estimate_tokens(output := tried.document + tried.last_line)) <= budget:
            return output
        if tried.is_empty:
            raise TheusError(f"A budget of {budget} holds nothing. Raise it well above {needed}.")
        reserved = max(reserved + 1, estimate_tokens(tried.last_line) + slack)


def cut_words(cuts: Iterable[str]) -> str:
    return f"{CUT}: {', '.join(cuts)}."


def tallies(counts: Iterable[tuple[int, str, str]]) -> list[str]:
    """Such as "2 notes left out", for each count, noun and fate whose count is not 0."""
    return [f"{counted(count, noun)} {fate}" for count, noun, fate in counts if count]


def _choose(groups: Sequence[Sequence[Block]], room: int) -> list[str]:
    """The chosen form of each block, or "" for one that is left out."""
    chosen: list[str] = []
    for group in groups:
        costs = [[estimate_tokens(form) for form in block.forms] for block in group]
        levels = _levels(costs, room)
        chosen += (block.forms[level] for block, level in zip(group, levels, strict=False))
        chosen += [""] * (len(group) - len(levels))
        room -= sum(cost[level] for cost, level in zip(costs, levels, strict=False))
        if len(levels) < len(group):
            room = 0
    return chosen


def _levels(costs: list[list[int]], room: int) -> list[int]:
    """Which form each of the leading blocks gets.

    The best block may take half of the room; then breadth comes before detail.
    """
    levels: list[int] = []
    for cost in costs:
        share = 0 if levels else room // 2
        level = max((level for level, tokens in enumerate(cost) if tokens <= share), default=0)
        if cost[level] > room:
            break
        levels.append(level)
        room -= cost[level]
    for level in range(1, max(map(len, costs), default=0)):
        for index, current in enumerate(levels):
            cost = costs[index]
            if current < level < len(cost) and (extra := cost[level] - cost[current]) <= room:
                levels[index] = level
                room -= extra
    return levels


def _describe_cut(blocks: list[Block], forms: list[str]) -> str:
    cuts = Counter(
        (block.noun, "shortened" if form else "left out")
        for block, form in zip(blocks, forms, strict=True)
        if form != block.forms[-1]
    )
    return cut_words(tallies((count, noun, fate) for (noun, fate), count in cuts.items()))
