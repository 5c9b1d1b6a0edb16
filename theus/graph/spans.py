"""Where nodes stand in their files."""

from collections.abc import Iterable

from theus.model.graph import Node
from theus.store.reader import Reader


def nodes_beside(reader: Reader, node: Node) -> list[Node]:
    """The node's file, then all of that file's symbols in source order."""
    return reader.nodes_of(reader.block_of(node.id) or 0)


def nodes_around(nodes: Iterable[Node], line: int) -> list[Node]:
    """Those that span the line. In source order, the innermost is the last."""
    return [node for node in nodes if (node.start_line or 1) <= line <= (node.end_line or 0)]
