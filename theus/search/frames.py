"""Weigh the lines of a pasted text: a stack frame counts for less the further it is from the fault.

Invariant: a line outside a stack trace, and the innermost frame of each trace, count in full.
"""

import re

from theus.search import weights

# A file and a line in it: `"a/b.x", line 3`, `a/b.x:3`, `b.x(3)` or `b.x:line 3`.
_PLACE = re.compile(r"\w\.[a-zA-Z]{1,6}(?:(?P<outermost_first>\"?,? line | in )|:line |[:(])\d")
# More lines than this without a frame end a trace. Frames may have their source between them.
_LONGEST_GAP = 2


def weighed_lines(text: str) -> list[tuple[str, float]]:
    lines = text.split("\n")
    worth = [1.0] * len(lines)
    for trace in _traces(lines):
        frames = list(trace)
        if any(trace.values()):
            frames.reverse()
        for depth, at in enumerate(frames):
            worth[at] = max(weights.OUTER_FRAME**depth, weights.OUTERMOST_FRAME)
            if at + 1 < len(lines) and at + 1 not in trace and _is_source_of(*lines[at : at + 2]):
                worth[at + 1] = worth[at]
    return list(zip(lines, worth, strict=True))


def _traces(lines: list[str]) -> list[dict[int, bool]]:
    """The lines of each trace's frames, and whether each is of a form that puts callers first."""
    traces: list[dict[int, bool]] = []
    last = None
    for at, line in enumerate(lines):
        if found := _PLACE.search(line):
            if last is None or at - last > _LONGEST_GAP + 1:
                traces.append({})
            traces[-1][at], last = bool(found["outermost_first"]), at
    return traces


def _is_source_of(frame: str, line: str) -> bool:
    return len(line) - len(line.lstrip()) > len(frame) - len(frame.lstrip())
