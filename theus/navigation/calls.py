"""Callers and callees, to any depth.

Invariant: a node is listed once, at its least depth, so cycles end.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from theus.graph.columns import indirect_users
from theus.graph.entity_links import STORED_KINDS, stand_ins
from theus.graph.excerpts import Excerpts
from theus.graph.spans import nodes_around
from theus.graph.unresolved import unresolved_calls
from theus.graph.walking import RUNNING, Step, Walker
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS
from theus.model.graph import GUESS, Edge, Node
from theus.model.walks import Calls, Doubts, Reached
from theus.store.unresolved import unresolved_in

CALLERS, CALLEES = "callers", "callees"


class CallGraph:
    """Serves one question."""

    def __init__(self, walker: Walker, excerpts: Excerpts, *, guesses: bool) -> None:
        self.walker, self.hierarchy, self.excerpts = walker, walker.hierarchy, excerpts
        self.guesses = guesses
        self.notices: list[str] = []
        self._left_out: dict[str, set[Edge]] = {CALLERS: set(), CALLEES: set()}

    def calls(self, subjects: list[Node], direction: str, depth: int) -> Calls:
        results = self.within(subjects, direction, depth)
        overrides = [each for node in subjects for each in self.hierarchy.overrides(node)]
        others = self.other_references(subjects) if direction == CALLERS else []
        doubts = self.doubts(subjects, direction)
        return Calls(direction, subjects, results, overrides, doubts, len(others))

    def within(self, subjects: list[Node], direction: str, depth: int) -> list[Reached]:
        return list(chain.from_iterable(islice(self.levels(subjects, direction), depth)))

    def levels(self, subjects: list[Node], direction: str) -> Iterator[list[Reached]]:
        """What is one step away, then two, and so on. Only recursion lists a subject."""
        frontier, seen = subjects, set[str]()
        for depth in count(1):
            found: dict[Node, tuple[Node, list[Step]]] = {}
            for node in frontier:
                for step in self._steps(node, direction, is_subject=depth == 1):
                    if step.node.id not in seen:
                        previous, steps = found.setdefault(step.node, (node, []))
                        if depth == 1 or previous == node:
                            steps.append(step)
            if not found:
                return
            level = [self.reached(steps, depth, previous) for previous, steps in found.values()]
            yield sorted(level, key=self._caller_order if direction == CALLERS else _callee_order)
            frontier = [node for node in found if node not in subjects]
            seen.update(node.id for node in (*subjects, *found))

    def reached(self, steps: list[Step], depth: int = 1, previous: Node | None = None) -> Reached:
        """`steps` all lead to one node."""
        sites = [self.excerpts.site(step) for step in dict.fromkeys(steps)]
        return Reached(steps[0].node, sites, depth, previous)

    def grouped(self, steps: Iterable[Step]) -> list[Reached]:
        by_node: dict[Node, list[Step]] = {}
        for step in steps:
            by_node.setdefault(step.node, []).append(step)
        return sorted(map(self.reached, by_node.values()), key=self._caller_order)

    def other_references(self, subjects: list[Node]) -> list[Step]:
        steps = [step for node in subjects for step in self.walker.dependents(node, guesses=False)]
        steps += (s for node in subjects for s in self._through_models(node) if s.kind == "type")
        return [step for step in steps if step.kind in ("type", "inherit", "mention")]

    def doubts(self, subjects: list[Node], direction: str) -> Doubts:
        """Of the steps taken so far."""
        guesses = sum(len(edge.lines) for edge in self._left_out[direction])
        connection = self.hierarchy.reader.connection
        if subjects[0].type == "entity":
            return Doubts(guesses, 0)
        if direction == CALLERS:
            named = self.hierarchy.constructed(subjects[0]) or subjects[0]
            return unresolved_calls(self.hierarchy.reader, named.label, subjects, guesses)
        calls = unresolved_in(connection, self.hierarchy.reader.block_of(subjects[0].id) or 0)
        bodies = [
            each for node in subjects for each in self.hierarchy.own_constructors(node) or [node]
        ]
        inside = [line for lines in calls.values() for line in lines if nodes_around(bodies, line)]
        return Doubts(guesses, len(inside))

    def _steps(self, node: Node, direction: str, *, is_subject: bool) -> Iterator[Step]:
        follow = self._callers if direction == CALLERS else self._callees
        for step in follow(node, is_subject):
            if self.guesses or step.edge.confidence != GUESS:
                yield step
            else:
                self._left_out[direction].add(step.edge)

    def _callers(self, node: Node, is_subject: bool) -> Iterator[Step]:
        for target in (node, *(self.hierarchy.own_constructors(node) if is_subject else ())):
            for step in self.walker.dependents(target, guesses=True):
                if step.kind == "contains" and not is_subject:
                    yield from self._callers(step.node, False)
                elif (step.node.kind, node.kind) == ("model", "table"):
                    continue
                elif step.through != node and _is_caller(step, node, is_subject):
                    yield step
        if is_subject:
            yield from (step for step in self._through_models(node) if step.kind in RUNNING)
        if is_subject and node.kind == "column":
            yield from indirect_users(self.walker, node, self.excerpts.lines)

    def _through_models(self, table: Node) -> Iterator[Step]:
        """The uses of a table's model, and of the model's members."""
        for model, _ in stand_ins(self.hierarchy, table):
            for part in (model, *self.hierarchy.members(model)):
                for step in self.walker.dependents(part, guesses=True):
                    if step.node.type != "entity" or step.node.kind not in STORED_KINDS:
                        yield Step(step.node, step.edge, model)

    def _callees(self, node: Node, is_subject: bool) -> Iterator[Step]:
        # Further out, a class's constructors are listed beside it.
        for source in (node, *(self.hierarchy.constructors(node) if is_subject else ())):
            for step in self.walker.dependencies(source, guesses=True):
                is_need = node.type == "entity" and is_subject and step.kind == "use"
                if step.kind == "call" or is_function_use(step) or is_need:
                    yield step

    def _caller_order(self, reached: Reached) -> tuple[bool, bool, bool, str, int, str]:
        node, sites = reached.node, reached.sites
        is_use = all(not site.edge.is_call for site in sites)
        place = node.path or "", node.start_line or 0, node.id
        return self.hierarchy.is_in_test_file(node), is_use, _is_dispatched(reached), *place


def is_function_use(step: Step) -> bool:
    """Whether a step forward passes a function as a value, or reads it as a property."""
    return step.kind == "use" and step.node.kind in FUNCTION_KINDS


def _is_caller(step: Step, node: Node, is_subject: bool) -> bool:
    if step.kind == "imports":
        return is_subject
    return step.kind == "call" or (
        step.kind == "use" and (is_subject or node.kind not in CLASS_KINDS)
    )


def _is_dispatched(reached: Reached) -> bool:
    return all(site.through and site.through.kind in FUNCTION_KINDS for site in reached.sites)


def _callee_order(reached: Reached) -> tuple[bool, str, int]:
    """As the calls are written. Overrides come last, since a base can have hundreds."""
    line = min((line for site in reached.sites for line in site.edge.lines), default=0)
    previous = reached.previous.id if reached.previous and reached.depth > 1 else ""
    return _is_dispatched(reached), previous, line
