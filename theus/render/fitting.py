"""Cut text to fit some room, as it will be written."""

import re
from bisect import bisect_left
from collections.abc import Callable

from theus.text.tokens import estimate_tokens

CUT_MARK = "…"
# No token is longer, so longer text need not be measured.
_LONGEST_TOKEN = 20
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。\uff01\uff1f])|\n")


def fits(text: str, room: int) -> bool:
    return len(text) <= room * _LONGEST_TOKEN and estimate_tokens(text) <= room


def most_that_fit(total: int, render: Callable[[int], str], room: int) -> int:
    """The largest count, up to `total`, whose rendering fits. 0 if none does."""
    counts = range(1, min(total, max(room, 0) * _LONGEST_TOKEN) + 1)
    return bisect_left(counts, True, key=lambda count: not fits(render(count), room))


def opening(text: str, render: Callable[[str], str], room: int) -> str:
    """The first whole sentences or lines of `text` that fit, with a mark of the cut; or ""."""
    start = text[: max(room, 0) * _LONGEST_TOKEN]
    ends = [found.start() for found in _SENTENCE_END.finditer(start)]

    def cut(count: int) -> str:
        return f"{text[: ends[count - 1]].rstrip()}\n{CUT_MARK}"

    count = most_that_fit(len(ends), lambda count: render(cut(count)), room)
    return cut(count) if count else ""
