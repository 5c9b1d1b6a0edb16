"""What one topic makes of one file, and how the topics' shares of a file add up."""

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from theus.model.graph import Edge, Node


class Inline(Struct, array_like=True, gc=False):
    """Code without a symbol that an entity runs. `is_own` if the entity's node is in this file."""

    around: str
    first: int
    last: int
    entity: str
    is_own: bool


class Share(Struct, array_like=True):
    edges: list[Edge]
    nodes: list[Node]
    inline: list[Inline]


def inline_uses(edges: list[Edge], handlers: list[Inline]) -> list[Edge]:
    """An inline handler's uses of other entities are its entity's too."""
    by_line = defaultdict(list)
    for edge in edges if handlers else ():
        if edge.type == "references" and edge.lines:
            by_line[edge.source, edge.lines[0]].append(edge)
    return [
        replace(edge, source=handler.entity, lines=(line,))
        if handler.is_own
        else replace(edge, source=handler.entity, kind="use", lines=())
        for handler in handlers
        for line in range(handler.first, handler.last + 1)
        for edge in by_line.get((handler.around, line), ())
        if edge.target != handler.entity
    ]


def add_up(shares: list[Share]) -> tuple[list[Edge], list[Node]]:
    edges = [edge for share in shares for edge in share.edges]
    edges += inline_uses(edges, [handler for share in shares for handler in share.inline])
    return edges, [node for share in shares for node in share.nodes]
