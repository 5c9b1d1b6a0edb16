"""Where nodes stand in their files."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from theus.model.graph import Node
from theus.store.reader import Reader

# Nodes are kept by runs of this many lines.
_PAGE = 32


def nodes_beside(reader: Reader, node: Node) -> list[Node]:
    """The node's file, then all of that file's symbols in source order."""
    return reader.nodes_of(reader.block_of(node.id) or 0)


def nodes_around(nodes: Iterable[Node], line: int) -> list[Node]:
    """Those that span the line. In source order, the innermost is the last."""
    return [node for node in nodes if (node.start_line or 1) <= line <= (node.end_line or 0)]


class Spans:
    """`nodes_around` for many lines of one file, whose own node comes first."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._file, self._by_page = nodes[0], defaultdict[int, list[Node]](list)
        for node in nodes[1:]:
            for page in range((node.start_line or 1) // _PAGE, (node.end_line or 0) // _PAGE + 1):
                self._by_page[page].append(node)

    def around(self, line: int) -> list[Node]:
        return [self._file, *nodes_around(self._by_page.get(line // _PAGE, ()), line)]
