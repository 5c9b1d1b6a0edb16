"""Spread a change along the graph to all that depends on it.

Invariant: each node comes once, by its cheapest chain, and ties go by id.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from theus.impact.dependents import ReverseDependencies
from theus.impact.edges import INSIDE, KEYED, MAPS, ImpactEdge
from theus.model.graph import Node
from theus.model.impact import IMPORTS, NAMED, Change, Impacted

# Each costs a further walk of the graph. Past this many, an override is taken to run.
_MOST_CONDITIONS = 8
# A class that this many nodes lead to rules out too little to be worth the walk.
_MOST_HOLDERS = 3000

# Given a class, the ids of what may have an instance of it, or None if that is not known.
Holders = Callable[[Node], frozenset[str] | None]


def spread(
    rdeps: ReverseDependencies,
    changes: Iterable[Change],
    depth: int | None = None,
    holders: Holders | None = None,
) -> Iterator[Impacted]:
    """The changes, at depth 0, then what they reach.

    With `holders`, a chain through an override counts only from where it meets code that may have
    an instance of the override's class.
    """
    queue: list[tuple[int, int, str, int, str, Impacted]] = []
    order = count()
    # A node's id, with the id of the class that its chain still waits for, or "".
    seen: set[tuple[str, str]] = set()
    conditions: dict[str, frozenset[str] | None] = {"": None}

    def push(origin: Node, cost: int, level: int, waits: str, onward: Iterable[ImpactEdge]) -> None:
        for impact_edge in onward if depth is None or level < depth else ():
            if (impact_edge.node.id, "") in seen:
                continue
            needs = waits
            if holders and impact_edge.needs and not waits:
                if impact_edge.needs.id not in conditions and len(conditions) <= _MOST_CONDITIONS:
                    conditions[impact_edge.needs.id] = holders(impact_edge.needs)
                needs = impact_edge.needs.id
            if (allowed := conditions.get(needs)) is None or impact_edge.node.id in allowed:
                needs = ""
            found = Impacted(
                impact_edge.node,
                level + 1,
                impact_edge.verb,
                origin,
                impact_edge.edge,
                impact_edge.lines,
                cost=cost + impact_edge.cost,
            )
            heapq.heappush(
                queue,
                (cost + impact_edge.cost, level, impact_edge.node.id, next(order), needs, found),
            )

    changes = list(dict.fromkeys(changes))
    # A file whose imports alone have changed may yet be reached as a whole.
    seen.update((change.node.id, "") for change in changes if change.how != IMPORTS)
    for change in changes:
        yield Impacted(change.node, 0, change.how, change.former, lines=change.lines)
        push(change.node, 0, 0, "", rdeps.first(change))
        push(change.former or change.node, 0, 0, "", rdeps.entities.stranded(change))
        if change.former:
            push(change.former, 0, 0, "", rdeps.left_behind(change.former))
    while queue:
        cost, _, node_id, _, waits, found = heapq.heappop(queue)
        if (node_id, "") not in seen and (node_id, waits) not in seen:
            seen.add((node_id, waits))
            if not waits:
                yield found
            if found.reason == MAPS:
                # To change a table is to change its model.
                push(found.node, cost, found.depth, waits, rdeps.first(Change(found.node, NAMED)))
            elif found.reason != KEYED:
                push(found.node, cost, found.depth, waits, rdeps.onward(found.node))
            if found.reason == INSIDE:
                push(found.node, cost, found.depth, waits, rdeps.inside(found.node))


def holders_of(rdeps: ReverseDependencies, built: Node) -> frozenset[str] | None:
    """What leads to a use of the class. If no test does, it is built where no edge shows."""
    found, seen = [built], {built.id}
    for node in found:
        if len(found) > _MOST_HOLDERS:
            return None
        for impact_edge in rdeps.onward(node):
            if impact_edge.node.id not in seen:
                seen.add(impact_edge.node.id)
                found.append(impact_edge.node)
    return frozenset(seen) if any(map(rdeps.is_in_tests, found)) else None
