"""The impact edges to and from entities that no reference shows.

Invariant: entities that share only a name, as the routes of two tests do, pass on no change.
"""

from collections.abc import Callable, Iterator
from functools import cache

from theus.graph.entity_links import declared_by, is_shared, stood_for
from theus.graph.hierarchy import SymbolHierarchy
from theus.impact.edges import LIKELY, SURE, ImpactEdge
from theus.model.declarations import FUNCTION_KINDS
from theus.model.graph import Node
from theus.model.impact import DELETED, NAMED, Change


class EntityHops:
    def __init__(self, hierarchy: SymbolHierarchy, is_in_tests: Callable[[Node], bool]) -> None:
        self._hierarchy, self._is_in_tests = hierarchy, is_in_tests
        self._entity_edges = cache(
            lambda target: hierarchy.reader.edges_to(target, sources="entity:")
        )

    def stranded(self, change: Change) -> Iterator[ImpactEdge]:
        """What used an entity under a name that is gone, and does not use it under the new one."""
        if not change.former_uses:
            return
        moved_on = {edge.source for edge in self._hierarchy.edges_to(change.node.id)}
        for edge in change.former_uses:
            user = None if edge.source in moved_on else self._hierarchy.node(edge.source)
            if user and edge.kind != "mention":
                verb = "called" if edge.is_call else "used"
                yield ImpactEdge(user, SURE, verb, edge, edge.lines)

    def declared_in(self, change: Change) -> Iterator[ImpactEdge]:
        """The entities that changed code declares. One that runs it is reached by that edge."""
        hierarchy, node = self._hierarchy, change.node
        if change.how == DELETED:
            return
        # A diff says itself which declarations changed.
        for entity, edge in (
            declared_by(hierarchy, node) if change.how == NAMED else stood_for(hierarchy, node)
        ):
            if (entity.kind == "model" or self._is_in_tests(node)) and is_shared(hierarchy, entity):
                continue
            if all(each.target != node.id for each in hierarchy.edges_from(entity.id)):
                yield ImpactEdge(entity, SURE, "is declared by", edge)

    def serving(self, view: Node) -> Iterator[ImpactEdge]:
        """A route or command that is handed a whole class may run any of its methods."""
        for edge in self._entity_edges(view.id):
            entity = self._hierarchy.node(edge.source) if edge.is_call and not edge.lines else None
            if entity and not self.is_own_app(view, self._hierarchy.owner(view), entity):
                yield ImpactEdge(entity, LIKELY, "may run", edge)

    def is_handler(self, function: Node) -> bool:
        return any(edge.is_call for edge in self._entity_edges(function.id))

    def is_own_app(self, node: Node, owner: Node | None, entity: Node) -> bool:
        """Tests that each build an application share routes such as `GET /`, and nothing else."""
        if not self._is_in_tests(entity) or not is_shared(self._hierarchy, entity):
            return False
        return not self._is_in_tests(node) or (owner is not None and owner.kind in FUNCTION_KINDS)

    def is_known_caller(self, caller: Node) -> bool:
        """An entity that no test is seen to use may be used by tests all the same."""
        if caller.type != "entity":
            return True
        users = (*self._hierarchy.sources(caller, "call"), *self._hierarchy.sources(caller, "use"))
        return any(map(self._is_in_tests, users))
