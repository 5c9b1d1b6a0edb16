"""What one pass contributes to one file, and how a file's contributions add up."""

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


class Contribution(Struct, array_like=True):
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


def add_up(contributions: list[Contribution]) -> tuple[list[Edge], list[Node]]:
    edges = [edge for contribution in contributions for edge in contribution.edges]
    edges += inline_uses(
        edges, [handler for contribution in contributions for handler in contribution.inline]
    )
    return edges, [node for contribution in contributions for node in contribution.nodes]
