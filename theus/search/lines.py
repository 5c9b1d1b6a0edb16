"""Pick the few lines of a node that answer a question.

Invariant: lines come from the node's own range with their true numbers, in source order.
"""

import struct

from theus.model.graph import Node
from theus.model.results import Line
from theus.text.terms import TERM_BYTES, chunk_lines, packed_terms, stem, term

MOST_LINES = 3
LONGEST_LINE = 240
_MOST_WORDS = 16
_MOST_CANDIDATES = 120
# A word already shown counts for this much in a further line.
_REPEAT = 0.3


def answering_lines(node: Node, lines: list[str], words: dict[str, float]) -> list[Line]:
    """`lines` are the whole file's, and `words` say how telling each word of the question is."""
    telling = sorted(words, key=lambda word: -words[word])[:_MOST_WORDS]
    worth = {term(word): words[word] for word in telling}
    first = node.start_line or 1
    own = lines[first - 1 : node.end_line]
    held: dict[int, list[int]] = {}
    for at in _candidates(own, telling):
        terms = packed_terms(chunk_lines(own[at]))
        if found := worth.keys() & struct.unpack(f"<{len(terms) // TERM_BYTES}Q", terms):
            held[at] = sorted(found)
    chosen: list[int] = []
    while held and len(chosen) < MOST_LINES:
        best = -max([(sum(map(worth.__getitem__, terms)), -at) for at, terms in held.items()])[1]
        chosen.append(best)
        for each in held.pop(best):
            worth[each] *= _REPEAT
    return [Line(first + at, _shortened(own[at].rstrip(), telling)) for at in sorted(chosen)]


def _candidates(lines: list[str], words: list[str]) -> list[int]:
    """Lines that hold the start of a word, the more telling words first: far cheaper than terms."""
    lowered = [line.lower() for line in lines]
    whole = "\n".join(lowered)
    foreign = (
        [] if whole.isascii() else [at for at, line in enumerate(lowered) if not line.isascii()]
    )
    found: dict[int, None] = {}
    for word in words:
        start = _start(word)
        holders = foreign
        if start in whole:
            holders = [at for at, line in enumerate(lowered) if start in line]
        found |= dict.fromkeys(holders[: _MOST_CANDIDATES // 2])
        if len(found) >= _MOST_CANDIDATES:
            break
    return list(found)


def _start(word: str) -> str:
    stemmed = stem(word)
    return stemmed[: min(5, max(2, len(stemmed) - 1))]


def _shortened(line: str, words: list[str]) -> str:
    if len(line) <= LONGEST_LINE:
        return line
    places = (line.lower().find(_start(word)) for word in words)
    start = max(0, next((at for at in places if at >= 0), 0) - LONGEST_LINE // 3)
    end = start + LONGEST_LINE
    return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))
