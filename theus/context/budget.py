"""Choose how much of each block to print.

Invariant: the estimate of the whole output, the line on what was cut included, is within the
budget. Blocks are whole lines and the estimate is additive over lines, so their costs add up.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from theus.context.formats import Format
from theus.errors import TheusError
from theus.text.terminal import counted
from theus.text.tokens import estimate_tokens


class Block(Struct, frozen=True):
    """One thing to print. `forms` are its renderings, shortest first, each ending in a newline.

    `noun` is what the last line calls it if it is cut.
    """

    noun: str
    forms: Sequence[str]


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
    room = budget - estimate_tokens(heading + style.document(last))
    reserved = 0
    # The last line's length depends on what is cut, and that on the room left for the line.
    while True:
        forms = _choose(groups, room - reserved)
        last_line = style.remark(_describe_cut(blocks, forms))
        output = heading + style.document([*filter(None, forms), *last]) + last_line
        if (needed := estimate_tokens(output)) <= budget:
            return output
        if not any(forms):
            raise TheusError(f"A budget of {budget} holds nothing. Raise it well above {needed}.")
        reserved = max(reserved + 1, estimate_tokens(last_line))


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
    parts = (f"{counted(count, noun)} {how}" for (noun, how), count in cuts.items())
    return f"Cut to fit the budget: {', '.join(parts)}."
