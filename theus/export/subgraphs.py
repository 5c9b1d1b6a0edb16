"""Build the subgraph to hand on: all of the graph, or the part around some nodes.

Invariant: a subgraph is induced: it has every edge between its nodes, in the order of `graph.json`.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from theus.model.graph import GUESS, Edge, Node
from theus.model.results import Subgraph
from theus.store.reader import Reader
from theus.store.scans import all_edges

_HOLDING = ("defines", "contains")


class SubgraphBuilder:
    """Afterwards, `guesses_left` counts the guesses that were left out at the subgraph's nodes."""

    def __init__(self, reader: Reader, is_wanted: Callable[[Node], bool], *, guesses: bool) -> None:
        self._reader, self._is_wanted, self._guesses = reader, is_wanted, guesses
        self._node = cache(reader.node)
        self.guesses_left: set[Edge] = set()

    def whole(self) -> Subgraph:
        nodes = (node for block in self._reader.blocks() for node in self._reader.nodes_of(block))
        return self._joined(filter(self._is_wanted, nodes), all_edges(self._reader))

    def around(self, seeds: list[Node], depth: int) -> Subgraph:
        """What leads to the seeds and what they lead to, within `depth` edges.

        A walk never turns round, or one shared helper would bring in all its other users.
        """
        nodes = {*seeds, *self._reach(seeds, depth, self._targets)}
        nodes |= self._reach(seeds, depth, self._users)
        # What holds a seed says where it is, but its other users are beside the point.
        nodes |= self._reach(seeds, min(depth, 1), self._holders)
        ids = sorted(node.id for node in nodes)
        return self._joined(nodes, (edge for each in ids for edge in self._reader.edges_from(each)))

    def _reach(
        self, seeds: list[Node], depth: int, step: Callable[[str], Iterable[tuple[Edge, str]]]
    ) -> set[Node]:
        reached, frontier = set(seeds), set(seeds)
        while frontier and depth:
            frontier = {
                other
                for node in frontier
                for edge, other_id in step(node.id)
                if (other := self._node(other_id)) and self._is_wanted(other) and self._takes(edge)
            } - reached
            reached |= frontier
            depth -= 1
        return reached

    def _targets(self, node_id: str) -> Iterator[tuple[Edge, str]]:
        return ((edge, edge.target) for edge in self._reader.edges_from(node_id))

    def _users(self, node_id: str) -> Iterator[tuple[Edge, str]]:
        return ((e, e.source) for e in self._reader.edges_to(node_id) if e.type not in _HOLDING)

    def _holders(self, node_id: str) -> Iterator[tuple[Edge, str]]:
        return ((e, e.source) for e in self._reader.edges_to(node_id) if e.type in _HOLDING)

    def _joined(self, nodes: Iterable[Node], edges: Iterable[Edge]) -> Subgraph:
        by_id = {node.id: node for node in nodes}
        inside = [e for e in edges if e.source in by_id and e.target in by_id and self._takes(e)]
        return Subgraph([by_id[each] for each in sorted(by_id)], inside)

    def _takes(self, edge: Edge) -> bool:
        if self._guesses or edge.confidence != GUESS:
            return True
        self.guesses_left.add(edge)
        return False
