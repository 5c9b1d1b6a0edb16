"""Find the signatures that a line stands under, so that no code is shown without its place."""

import re
from collections.abc import Sequence
from itertools import pairwise

from theus.model.graph import Node
from theus.render.folding import indent_of

_LONGEST_HEAD = 12
_WORD = re.compile(r"\w")
# Words that start a block, and not the tail of its signature or a comment.
_OPENER = re.compile(r"\s*\w+\W+\w")


class Signatures:
    """`nodes` are a file and its symbols in source order. A symbol goes by its place among them."""

    def __init__(self, nodes: Sequence[Node], texts: list[str]) -> None:
        self._nodes, self._texts = nodes, texts
        self._over: dict[int, tuple[int, ...]] = {0: ()}
        # The symbol that each one is written inside, or 0.
        self.parents = [0]
        around = [0]
        for at, node in enumerate(nodes[1:], start=1):
            while around[1:] and not _is_inside(node, nodes[around[-1]]):
                around.pop()
            self.parents.append(around[-1])
            around.append(at)

    def symbol_at(self, line: int) -> int:
        """The innermost one."""
        spans = ((n.start_line or 1, n.end_line or 0) for n in self._nodes)
        return max((at for at, span in enumerate(spans) if span[0] <= line <= span[1]), default=0)

    def over(self, symbol: int) -> tuple[int, ...]:
        """The lines of its signature, after those of the symbols around it."""
        unknown = [symbol]
        while unknown[-1] not in self._over:
            unknown.append(self.parents[unknown[-1]])
        for at in reversed(unknown[:-1]):
            own, parent = head_of(self._nodes[at], self._texts), self.parents[at]
            self._over[at] = (*self._over[parent], *self._block_over(own, parent), *own)
        return self._over[symbol]

    def _block_over(self, head: list[int], parent: int) -> list[int]:
        """A block that is no symbol, such as an extension of a type, shows by indentation."""
        indent = indent_of(self._texts[head[0] - 1]) if head and not parent else 0
        for number in range(head[0] - 1, 0, -1) if indent else ():
            text = self._texts[number - 1]
            if indent_of(text) < indent and _OPENER.match(text):
                return [number]
        return []


def head_of(node: Node, texts: list[str]) -> list[int]:
    """The lines of the signature, without the decorators and comments ahead of it."""
    if node.type == "file" or not node.start_line:
        return []
    span = range(node.start_line, min(node.end_line or node.start_line, len(texts)) + 1)
    named = (n for n in span if _has_word(texts[n - 1], node.label))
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


def _has_word(text: str, word: str) -> bool:
    # A pattern for each name would take longer to compile than all else here.
    pieces = text.split(word) if word else []
    return any(not _WORD.search(before[-1:] + after[:1]) for before, after in pairwise(pieces))


def _is_inside(inner: Node, outer: Node) -> bool:
    return (inner.end_line or 0) <= (outer.end_line or 0)
