"""Cut each piece into sets of lines, and say how much each set is wanted.

Invariant: every candidate holds the signature of its piece and of the symbols around it, so no line
is shown without its place.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from theus.context.material import ANSWER, CALLEE, CALLER, CHANGED, MEMBER, TEST, Piece
from theus.model.declarations import VARIABLE_KINDS
from theus.model.graph import Node
from theus.model.results import Line
from theus.render.folding import indent_of, is_comment, prose_in

# What a piece's weight is multiplied by, for its signature and for its body.
_WORTH = {
    CHANGED: (3.0, 1.0),
    ANSWER: (1.3, 1.0),
    TEST: (2.0, 0.8),
    MEMBER: (1.3, 0.45),
    CALLER: (1.2, 0.12),
    CALLEE: (1.2, 0.2),
}
# In lines: a body that is offered whole, a step of a longer one, and the start of a long comment.
_WHOLE, _STEP, _COMMENT = 70, 6, 3
_LONGEST_HEAD, _SMALL_CLASS = 12, 30
_LEAD = 4
_WORD = re.compile(r"\w")
# Words that start a block, and not the tail of its signature or a comment.
_OPENER = re.compile(r"\s*\w+\W+\w")


class SnippetCandidate(Struct, frozen=True):
    worth: float
    piece: Piece
    numbers: Sequence[int]
    # A whole body is taken only if it leaves room for others. Its steps are offered too.
    is_whole: bool = False


def candidates_of(
    piece: Piece, texts: list[str], *, leads: bool, owner_weight: float
) -> Iterator[SnippetCandidate]:
    """The piece that `leads` its file is offered early, which spreads a budget over files.

    `owner_weight` is that of the class in whose outline the piece stands, or 0.
    """
    of_head, of_body = (piece.weight * each for each in _WORTH[piece.role])
    if owner_weight and not piece.focus and piece.role in (ANSWER, MEMBER):
        # Only its class's name matched, so the rest of the outline says more than its body.
        of_body = min(of_body, _WORTH[MEMBER][1] * piece.weight**2)
    head = _place_of(piece, texts)
    main, rest = _body(piece, texts)
    worth = _LEAD + of_head if leads else of_head
    if piece.role == CHANGED:
        # Every change is named before any is shown in full.
        yield SnippetCandidate(worth + 1, piece, head)
        for start in range(0, len(piece.focus), _STEP):
            changed = piece.focus[start : start + _STEP]
            yield SnippetCandidate(of_head / (1 + start / 20), piece, [*head, *changed])
        if piece.node.type == "file" and piece.is_outlined:
            yield SnippetCandidate(of_body / 2, piece, _with_neighbours(piece.focus, texts))
            return
    else:
        # A line from deep in a long comment says little alone.
        passages = [_passage(n, texts) for n in piece.focus if n not in head and n not in rest]
        passages.sort(key=len)
        yield SnippetCandidate(worth, piece, head + next(iter(passages), []))
        yield SnippetCandidate(of_head * 0.8, piece, head + [n for each in passages for n in each])
        in_outline = 0 if piece.node.kind in VARIABLE_KINDS else 0.3 * owner_weight
        yield SnippetCandidate(max(worth * 0.6, in_outline), piece, head)
    yield from _body_candidates(piece, head, main, rest, of_body)


def _body_candidates(
    piece: Piece, head: list[int], main: list[int], rest: list[int], of_body: float
) -> Iterator[SnippetCandidate]:
    if piece.is_outlined and len(main) > _SMALL_CLASS:
        if head:
            opening = [n for n in main if n <= head[-1] + _COMMENT + 1]
            yield SnippetCandidate(of_body * 0.7, piece, head + opening)
        of_body /= 12
    elif len(main) <= _WHOLE:
        yield SnippetCandidate(of_body, piece, head + main, is_whole=True)
    # A folded body grows outward from its relevant lines and its signature, so it reads in runs.
    starts = sorted({*piece.focus, *head[-1:]} or {1})
    top = piece.node.start_line or 1
    places = {n: at if n < top else _distance(n, starts) for at, n in enumerate(main)}
    main.sort(key=places.__getitem__)
    for start in range(0, len(main), _STEP):
        yield SnippetCandidate(
            0.9 * of_body / (1 + start / 80), piece, head + main[start : start + _STEP]
        )
    for start in range(0, len(rest), _STEP):
        yield SnippetCandidate(of_body / (6 + start / 6), piece, head + rest[start : start + _STEP])


def head_of(node: Node, texts: list[str]) -> list[int]:
    """The lines of the signature, without the decorators and comments ahead of it."""
    if node.type == "file" or not node.start_line:
        return []
    span = range(node.start_line, min(node.end_line or node.start_line, len(texts)) + 1)
    name = re.compile(rf"(?<!\w){re.escape(node.label)}(?!\w)")
    named = (n for n in span if name.search(texts[n - 1]))
    first = next((n for n in named if not texts[n - 1].lstrip().startswith("@")), span.start)
    head, depth = [], 0
    for number in range(first, min(span.stop, first + _LONGEST_HEAD)):
        head.append(number)
        text = texts[number - 1]
        depth += text.count("(") - text.count(")")
        depth += text.endswith("<") - text.lstrip().startswith(">")
        if depth <= 0 or text.endswith("{"):
            return head
    return head[:1]


def _place_of(piece: Piece, texts: list[str]) -> list[int]:
    """Its signature, after those around it. A block that is no symbol is found by indentation."""
    node = piece.node
    own = head_of(node, texts)
    outer = [n for owner in piece.owners for n in head_of(owner, texts)]
    first = node.start_line or 1
    is_held = any((o.start_line or 0) <= first <= (o.end_line or 0) for o in piece.owners[:1])
    if own and not is_held and (indent := indent_of(texts[own[0] - 1])):
        for number in range(first - 1, 0, -1):
            text = texts[number - 1]
            if indent_of(text) < indent and _OPENER.match(text):
                outer.append(number)
                break
    return outer + own


def _passage(number: int, texts: list[str]) -> list[int]:
    """A line of code; for a line of a comment, the next lines too, down to the code it is about."""
    last = number
    while last < min(len(texts), number + _COMMENT) and is_comment(texts[last - 1]):
        last += 1
    return list(range(number, last + 1))


def _with_neighbours(numbers: Sequence[int], texts: list[str]) -> list[int]:
    near = {number + step for number in numbers for step in (-1, 0, 1)}
    return sorted(number for number in near if 1 <= number <= len(texts))


def _distance(number: int, starts: list[int]) -> int:
    at = bisect_left(starts, number)
    return min(abs(number - start) for start in starts[max(at - 1, 0) : at + 1])


def _body(piece: Piece, texts: list[str]) -> tuple[list[int], list[int]]:
    """The lines of the piece and of the comment above it, and apart, the ends of long comments."""
    node = piece.node
    first, last = node.start_line or 1, min(node.end_line or len(texts), len(texts))
    if node.kind in ("section", "doc", "config"):
        return [n for n in range(first, last + 1) if texts[n - 1]], []
    lines = [Line(n, texts[n - 1]) for n in range(_comment_start(first, texts), last + 1)]
    prose = prose_in(lines)
    main: list[int] = []
    rest: list[int] = []
    for is_prose, group in groupby((n for n in lines if n.text), key=prose.__contains__):
        run = [line.number for line in group]
        if is_prose and len(run) > 2 * _COMMENT:
            # A last line with no words closes the comment.
            end = len(run) - (not _WORD.search(texts[run[-1] - 1]))
            start = max(
                n for n in range(1, _COMMENT + 1) if n == 1 or _WORD.search(texts[run[n - 1] - 1])
            )
            rest += run[start:end]
            run = run[:start] + run[end:]
        main += run
    return main, rest


def _comment_start(first: int, texts: list[str]) -> int:
    while 1 < first <= len(texts) and is_comment(texts[first - 2]):
        first -= 1
    return first
