"""Cut a file into chunks: the runs of lines that are ranked, and shown whole or not at all.

Invariant: a chunk lies in one symbol, and no line is in two. A signature is no chunk by itself: it
goes with the first code under it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from theus.model.declarations import FUNCTION_KINDS, VARIABLE_KINDS
from theus.model.graph import Node
from theus.model.results import Line
from theus.render.folding import indent_of, is_comment, prose_in
from theus.render.signatures import Signatures
from theus.text.documents import own_spans

_MOST_LINES = 16
_WORD = re.compile(r"\w")
# A shorter comment stays with its code, and a shorter variable with its neighbours.
_LONG_COMMENT, _LONG_VARIABLE = 4, 4


class Chunk(NamedTuple):
    """`symbol` is the position of the innermost node that holds it. `lines` are not blank."""

    symbol: int
    # The positions of the small variables that it is a run of, or else that of its symbol.
    members: list[int]
    lines: list[int]
    is_prose: bool


def chunks_of(nodes: Sequence[Node], texts: list[str], signatures: Signatures) -> list[Chunk]:
    """`nodes` are the file and its symbols, in source order. So are the chunks."""
    positions = [at for at, node in enumerate(nodes) if not _is_minor(node)]
    owners = [0] * len(texts)
    for at, start, end in own_spans([nodes[at] for at in positions], len(texts)):
        owners[start:end] = [positions[at]] * len(owners[start:end])
    is_code = nodes[0].kind in ("source", "test")
    # The comment above a symbol is that symbol's.
    for at in positions[1:] if is_code else ():
        above = min(nodes[at].start_line or 1, len(texts)) - 2
        while above >= 0 and owners[above] < at and is_comment(texts[above]):
            owners[above], above = at, above - 1
    lines = [Line(number, text) for number, text in enumerate(texts, 1) if text]
    variables = defaultdict(list)
    for at, node in enumerate(nodes):
        if _is_minor(node) and nodes[signatures.parents[at]].kind not in FUNCTION_KINDS:
            variables[node.start_line].append(at)
    chunks = []
    for symbol, group in groupby(lines, lambda line: owners[line.number - 1]):
        own = list(group)
        prose = _long_comments(own) if is_code else set()
        # Unless the signature is all that there is.
        has_body = (nodes[symbol].end_line or 0) not in signatures.over(symbol)
        heads = set(signatures.over(symbol) if has_body else ())
        held: list[int] = []
        for is_prose, run in groupby((line.number for line in own), prose.__contains__):
            for part in _parts(list(run), texts):
                if not is_prose:
                    part, held = held + part, []
                if any(n not in heads and _says_something(texts[n - 1]) for n in part):
                    members = [at for number in part for at in variables.get(number, ())]
                    chunks.append(Chunk(symbol, members or [symbol], part, is_prose))
                elif not is_prose:
                    held = part
    return chunks


def _says_something(text: str) -> bool:
    """More than a decorator, or the end of a block."""
    text = text.strip()
    return bool(_WORD.search(text)) and text != "end" and not (text[0] == "@" and " " not in text)


def _is_minor(node: Node) -> bool:
    size = (node.end_line or 0) - (node.start_line or 0) + 1
    return node.kind in VARIABLE_KINDS and size < _LONG_VARIABLE


def _long_comments(lines: list[Line]) -> set[int]:
    prose = prose_in(lines)
    runs = (list(run) for is_prose, run in groupby(lines, prose.__contains__) if is_prose)
    return {line.number for run in runs if len(run) >= _LONG_COMMENT for line in run}


def _parts(numbers: list[int], texts: list[str]) -> Iterator[list[int]]:
    """Cut where a statement starts: after a blank line if there is one, and least indented."""

    def badness(at: int) -> tuple[int, int]:
        text, before = texts[numbers[at] - 1], texts[numbers[at - 1] - 1]
        is_closing = text.lstrip()[0] in ")]}." or text.split()[0] in ("end", "else", "else:")
        is_torn = is_closing or is_comment(before) or before[-1] in ",(["
        is_spaced = numbers[at] > numbers[at - 1] + 1
        return 99 * is_torn + indent_of(text.expandtabs(4)) - 6 * is_spaced, -at

    start, least = 0, _MOST_LINES // 3
    while len(numbers) - start > _MOST_LINES:
        end = min(
            range(start + least, min(start + _MOST_LINES, len(numbers) - least) + 1), key=badness
        )
        yield numbers[start:end]
        start = end
    yield numbers[start:]
