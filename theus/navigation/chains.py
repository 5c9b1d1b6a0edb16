"""The shortest chain from one node to another.

Invariant: a chain of calls wins over a shorter one of other edges, and ties fall the same way
whatever the history of the index.
"""

from collections.abc import Callable, Iterator
from functools import cache

from theus.graph.columns import is_field_of
from theus.graph.entity_links import declared_by, stood_for
from theus.graph.walking import Step
from theus.model.graph import GUESS, Node, kind_of
from theus.model.walks import Chain, Reached
from theus.navigation.calls import CallGraph, is_function_use

_Rule = Callable[[Step], bool]
_RULES: tuple[_Rule, ...] = (
    lambda step: step.kind == "call",
    lambda step: step.kind == "call" or is_function_use(step),
    lambda step: True,
)


def _is_running(step: Step) -> bool:
    """Code uses a table, a variable or a model, and never calls it."""
    return step.kind in ("call", "use", "defines", "contains")


def _leads_to_entity(step: Step) -> bool:
    return step.kind not in ("imports", "mention")


def _is_detour(node: Node, step: Step, depth: int) -> bool:
    """To use a table is not to use those that its keys point to."""
    return depth > 1 and node.kind == step.node.kind == "table"


class Chains:
    """`depth` is the most steps that a chain may have."""

    def __init__(self, graph: CallGraph, depth: int | None) -> None:
        self._graph, self._depth = graph, depth
        self._steps = cache(self._read_steps)

    def between(self, starts: list[Node], goals: list[Node]) -> Chain:
        guesses = self._graph.guesses
        if found := self._best(starts, goals):
            return Chain(starts[0], goals[0], found, [])
        needs_guesses = not guesses and bool(self._shortest(starts, goals, _RULES[1], True))
        return Chain(starts[0], goals[0], [], self._best(goals, starts), needs_guesses)

    def _best(self, starts: list[Node], goals: list[Node]) -> list[Reached]:
        rules = list(_RULES)
        if goals[0].type == "entity":
            rules[-1:-1] = _is_running, _leads_to_entity
        chains = (self._shortest(starts, goals, rule, self._graph.guesses) for rule in rules)
        return next(filter(None, chains), [])

    def _shortest(
        self, starts: list[Node], goals: list[Node], rule: _Rule, guesses: bool
    ) -> list[Reached]:
        hierarchy = self._graph.hierarchy
        frontier = [each for node in starts for each in (node, *hierarchy.constructors(node))]
        wanted = {each.id for node in goals for each in (node, *hierarchy.own_constructors(node))}
        if same := [node for node in frontier if node.id in wanted]:
            return [Reached(same[0], depth=0)]
        # Only the two ends stand for what they hold: to name a class on the way runs no method.
        holders = {node.id for node in starts} | self._inside(starts)
        if rule is _RULES[-1]:
            wanted |= self._inside(goals) - holders
        came: dict[str, tuple[Node, Step] | None] = dict.fromkeys(node.id for node in frontier)
        depth = 0
        while frontier and depth != self._depth:
            depth, nearer, frontier = depth + 1, frontier, []
            for node in nearer:
                held = self._held(node) if node.id in holders else ()
                for step in (*self._steps(node), *held):
                    if _is_detour(node, step, depth):
                        continue
                    is_allowed = rule(step) and (guesses or step.edge.confidence != GUESS)
                    if is_allowed and step.node.id not in came:
                        came[step.node.id] = node, step
                        if node.type == "entity" and step.kind == "call" and not step.edge.lines:
                            # A route that is handed a class runs its methods.
                            holders.add(step.node.id)
                        if step.node.id in wanted:
                            return self._traced(step.node, depth, came)
                        frontier.append(step.node)
        return []

    def _traced(
        self, node: Node, depth: int, came: dict[str, tuple[Node, Step] | None]
    ) -> list[Reached]:
        chain: list[Reached] = []
        while link := came[node.id]:
            node, step = link
            chain.append(self._graph.reached([step], depth - len(chain), node))
        return [Reached(node, depth=0), *reversed(chain)]

    def _read_steps(self, node: Node) -> list[Step]:
        """The surest first."""
        steps = self._graph.walker.dependencies(node, guesses=True)
        steps += (Step(*pair) for pair in stood_for(self._graph.hierarchy, node))
        declared = declared_by(self._graph.hierarchy, node)
        steps += (Step(column, edge) for column, edge in declared if is_field_of(node, column))
        steps.sort(key=lambda s: (s.edge.confidence == GUESS, s.kind != "call", bool(s.through)))
        return steps

    def _inside(self, nodes: list[Node]) -> set[str]:
        found, pending = set(), list(nodes)
        while pending:
            for step in self._held(pending.pop()):
                if step.node.id not in found:
                    found.add(step.node.id)
                    pending.append(step.node)
        return found

    def _held(self, node: Node) -> Iterator[Step]:
        hierarchy = self._graph.hierarchy
        for edge in hierarchy.edges_from(node.id):
            is_held = kind_of(edge) in ("defines", "contains", "derived-from")
            if is_held and (target := hierarchy.node(edge.target)):
                yield Step(target, edge)
