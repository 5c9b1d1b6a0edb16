"""One step along the graph, as a running program could take it.

Invariant: `dependents` and `dependencies` follow the same rules from opposite ends. A call may
run an override of its target, a call to a class runs its constructor, and what a nested function
does belongs to the function around it.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from theus.graph.hierarchy import SymbolHierarchy
from theus.graph.receivers import MADE_BY, OTHER, OWN, Receivers
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS
from theus.model.graph import GUESS, Edge, Node, kind_of
from theus.store.reader import Reader

# The kinds of reference that can make a function run.
RUNNING = frozenset({"call", "use"})
_FOLLOWED = ("references", "imports")


class Step(Struct, frozen=True):
    """A neighbour, and the edge that makes it one.

    `through` is the edge's target when that is not what runs: the base method of an override, or
    the class of a constructor. Such an edge keeps only the lines that can get through.
    """

    node: Node
    edge: Edge
    through: Node | None = None

    @property
    def kind(self) -> str:
        return kind_of(self.edge)


class Walker:
    """Remembers what it has read, so keep one for as long as its reader."""

    def __init__(self, reader: Reader) -> None:
        self.hierarchy = SymbolHierarchy(reader)
        self._receivers = Receivers(reader)

    def dependents(self, node: Node, *, guesses: bool) -> list[Step]:
        """What refers to the node or imports it, and what reaches it through a base or a class.

        The function around a nested symbol is among them, by a `contains` edge.
        """
        hierarchy = self.hierarchy
        steps = list(self._incoming(node, guesses))
        for base in hierarchy.overridden(node):
            for step in self._incoming(base, guesses, RUNNING):
                if edge := self._dispatched(step.node, step.edge, node):
                    steps.append(Step(step.node, edge, base))
        if built := hierarchy.constructed(node):
            for each in (built, *hierarchy.heirs(built)):
                calls = self._incoming(each, guesses, frozenset({"call"}))
                steps += (Step(step.node, step.edge, each) for step in calls)
        if outer := hierarchy.enclosing(node, FUNCTION_KINDS):
            steps.append(Step(outer, Edge(outer.id, node.id, "contains")))
        return steps

    def dependencies(self, node: Node, *, guesses: bool) -> list[Step]:
        """What the node or its nested symbols refer to or import, and what that may run."""
        hierarchy, steps = self.hierarchy, []
        for source in (node, *hierarchy.nested(node)):
            for edge in hierarchy.edges_from(source.id):
                if not _is_followed(edge, guesses) or not (target := hierarchy.node(edge.target)):
                    continue
                steps.append(Step(target, edge))
                if edge.is_call:
                    steps += (Step(each, edge, target) for each in hierarchy.constructors(target))
                for override in hierarchy.overrides(target) if edge.kind in RUNNING else ():
                    if dispatched := self._dispatched(source, edge, override):
                        steps.append(Step(override, dispatched, target))
        return steps

    def _incoming(
        self, node: Node, guesses: bool, kinds: frozenset[str] | None = None
    ) -> Iterator[Step]:
        for edge in self.hierarchy.edges_to(node.id):
            is_wanted = _is_followed(edge, guesses) and (kinds is None or kind_of(edge) in kinds)
            if is_wanted and (source := self.hierarchy.node(edge.source)):
                yield Step(source, edge)

    def _dispatched(self, source: Node, edge: Edge, override: Node) -> Edge | None:
        """The part of an edge to a base method that can run `override`."""
        lines = tuple(
            line
            for line, receivers in self._receivers.by_line(source, edge, override.label).items()
            if any(self._may_run(source, receiver, override) for receiver in receivers)
        )
        return replace(edge, lines=lines) if lines or not edge.lines else None

    def _may_run(self, source: Node, receiver: str, override: Node) -> bool:
        if receiver.startswith(MADE_BY):
            return self._may_make(source, receiver.removeprefix(MADE_BY), override)
        return receiver == OTHER or (receiver == OWN and self._may_share_object(source, override))

    def _may_make(self, source: Node, name: str, override: Node) -> bool:
        """A new object of one class cannot run the override of a sibling class."""
        hierarchy = self.hierarchy
        edges = (e for e in hierarchy.edges_from(source.id) if e.is_call and name in e.target)
        called = [n for edge in edges if (n := hierarchy.node(edge.target)) and n.label == name]
        owner = hierarchy.owner(override)
        if owner is None or not called or any(each.kind != "class" for each in called):
            return True
        return any(
            not hierarchy.descendants(each).isdisjoint(hierarchy.descendants(owner))
            for each in called
        )

    def _may_share_object(self, source: Node, override: Node) -> bool:
        """Whether some class has both: a sibling's call on itself cannot run the override."""
        hierarchy = self.hierarchy
        owner = hierarchy.owner(override)
        around = hierarchy.enclosing(source, CLASS_KINDS)
        if owner is None or around is None:
            return True
        while around:
            if not hierarchy.descendants(around).isdisjoint(hierarchy.descendants(owner)):
                return True
            around = hierarchy.enclosing(around, CLASS_KINDS)
        return False


def _is_followed(edge: Edge, guesses: bool) -> bool:
    return edge.type in _FOLLOWED and (guesses or edge.confidence != GUESS)
