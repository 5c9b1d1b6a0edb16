"""One step from a change to something that depends on it."""

from typing import NamedTuple

from theus.model.graph import Edge, Node

# The verbs that decide how a chain goes on.
INSIDE, MAPS, KEYED = "is in", "stands for", "refers to"
# Costs.
SURE, LIKELY, POSSIBLE = 1, 2, 4


class ImpactEdge(NamedTuple):
    node: Node
    cost: int
    verb: str
    edge: Edge | None = None
    lines: tuple[int, ...] = ()
    # The class of which there must be an instance for this edge to be taken.
    needs: Node | None = None
