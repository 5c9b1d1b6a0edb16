"""Put an answer and its notices into one text. A model sees no standard error.

Invariant: the two together are within the budget.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from theus.errors import TheusError
from theus.mcp.tool import MOST
from theus.render.budget import CUT, GO_ON, Block, fit
from theus.render.formats import TEXT
from theus.text.terminal import counted, printable, printable_line
from theus.text.tokens import estimate_tokens

# Notices may always take this part of the budget, and more if the answer leaves it.
_NOTICE_SHARE = 3


def reply(render: Callable[[int], str], notices: Iterable[str], budget: int, rest: str = "") -> str:
    """`render` writes the answer within the tokens that it is given.

    `rest` says how to get more of an answer that has no end, and so no budget that holds it all.
    """
    body, notices = printable(render(budget)), list(notices)
    last_line = body.rstrip("\n").rpartition("\n")[2]
    if last_line.startswith(CUT) and GO_ON not in last_line:
        if rest:
            notices.insert(0, f"For more, raise budget or {rest}.")
        else:
            whole = estimate_tokens(printable(render(MOST)) + _told(notices, MOST))
            notices.insert(0, f"For the rest, raise budget to {whole}.")
    spare = budget - estimate_tokens(body)
    told = _told(notices, max(spare, budget // _NOTICE_SHARE))
    if (cost := estimate_tokens(told)) > spare:
        # The renderer's own refusal would name a budget that the model never gave.
        with suppress(TheusError):
            body = printable(render(budget - cost))
    if estimate_tokens(body) + cost > budget:
        raise TheusError(f"A budget of {budget} holds nothing. Raise it.")
    return body + told


def _in_tools(advice: str) -> str:
    """With the one command whose tool has another name spelled as that tool."""
    return advice.replace("theus status --skipped", "check find=skipped")


def listing(noun: str, lines: Sequence[str], budget: int) -> str:
    blocks = [Block(noun, [f"{printable_line(line)}\n"]) for line in lines]
    return fit([blocks], budget, TEXT)


def _told(notices: Iterable[str], room: int) -> str:
    lines = [f"Notice: {printable_line(_in_tools(notice))}\n" for notice in dict.fromkeys(notices)]
    if estimate_tokens(whole := "".join(lines)) <= room:
        return whole
    room -= estimate_tokens(_left_out(len(lines)))
    kept = []
    for line in lines:
        if (cost := estimate_tokens(line)) <= room:
            kept.append(line)
            room -= cost
    return "".join(kept) + _left_out(len(lines) - len(kept))


def _left_out(count: int) -> str:
    return f"{counted(count, 'notice')} left out.\n"
