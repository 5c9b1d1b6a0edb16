"""Cut each piece into sets of lines, and say how much each set is wanted.

Invariant: every offer holds the signature of its piece and of the symbols around it, so no line
is shown without its place.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from theus.context.folding import by_worth
from theus.context.material import ANSWER, CALLEE, CALLER, CHANGED, MEMBER, TEST, Piece
from theus.model.graph import Node
from theus.model.results import Line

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
_LONGEST_HEAD, _NEAR, _SMALL_CLASS = 12, 3, 30


class Offer(Struct, frozen=True):
    worth: float
    piece: Piece
    numbers: Sequence[int]
    # A whole body is taken only if it leaves room for others. Its steps are offered too.
    is_whole: bool = False


def offers_of(piece: Piece, texts: list[str], *, leads: bool) -> Iterator[Offer]:
    """The piece that `leads` its file is offered early, which spreads a budget over files."""
    of_head, of_body = (piece.weight * each for each in _WORTH[piece.role])
    head = [n for node in (*piece.owners, piece.node) for n in head_of(node, texts)]
    worth = 4 + of_head if leads else of_head
    focus = list(piece.focus)
    if piece.role == CHANGED:
        # Every change is named before any is shown in full.
        yield Offer(worth + 1, piece, head)
        for start in range(0, len(focus), _STEP):
            yield Offer(of_head / (1 + start / 20), piece, head + focus[start : start + _STEP])
    else:
        yield Offer(worth, piece, head + focus[: 1 if head else None])
        yield Offer(min(worth, of_head), piece, head + focus)
        yield Offer(of_head / 2, piece, head)

    main, rest = _body(piece, texts)
    if piece.is_outlined and len(main) > _SMALL_CLASS:
        opening = range(main[0].number, (head or [0])[-1] + _COMMENT + 2) if head else ()
        yield Offer(of_body, piece, head + [n.number for n in main if n.number in opening])
        if piece.role == CHANGED and piece.node.type == "file":
            return
        of_body /= 12
    elif len(main) <= _WHOLE:
        yield Offer(of_body, piece, head + [line.number for line in main], is_whole=True)
    near = {n + step for n in focus for step in range(-_NEAR, _NEAR + 1)}
    if piece.node.type == "symbol" and piece.node.kind != "section" and not piece.is_outlined:
        main = by_worth(main)
    numbers = [line.number for line in sorted(main, key=lambda line: line.number not in near)]
    for start in range(0, len(numbers), _STEP):
        yield Offer(0.9 * of_body / (1 + start / 60), piece, head + numbers[start : start + _STEP])
    for start in range(0, len(rest), _STEP):
        yield Offer(of_body / (6 + start / 6), piece, head + rest[start : start + _STEP])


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
        if depth <= 0 or text.endswith("{"):
            return head
    return head[:1]


def _body(piece: Piece, texts: list[str]) -> tuple[list[Line], list[int]]:
    """The lines of the piece and of the comment above it, and apart, the ends of long comments."""
    node = piece.node
    first = node.start_line or 1
    last = min(node.end_line or len(texts), len(texts))
    lines = [Line(n, texts[n - 1]) for n in range(_comment_start(first, texts), last + 1)]
    if node.kind in ("section", "doc", "config"):
        return [line for line in lines if line.text], []
    prose = _prose(lines)
    main: list[Line] = []
    rest: list[int] = []
    for is_prose, group in groupby((n for n in lines if n.text), key=prose.__contains__):
        run = list(group)
        if is_prose and len(run) > 2 * _COMMENT:
            rest += (line.number for line in run[_COMMENT:-1])
            run = run[:_COMMENT] + run[-1:]
        main += run
    return main, rest


def _comment_start(first: int, texts: list[str]) -> int:
    while 1 < first <= len(texts) and _prose([Line(first - 1, texts[first - 2])]):
        # A docstring that ends there is another symbol's.
        if texts[first - 2].endswith(('"""', "'''")) or not texts[first - 2]:
            break
        first -= 1
    return first


def _prose(lines: list[Line]) -> set[Line]:
    """Comments, documentation and blank lines: what ranks below the innermost code."""
    innermost = Line(0, " " * 1000 + ";")
    ranked = by_worth([innermost, *lines])
    return set(ranked[ranked.index(innermost) + 1 :])
