"""Spread a change along the graph to all that depends on it.

Invariant: each node comes once, by its cheapest chain, and ties go by id. A step costs more the
less sure it is that the code runs, so the order is both nearest and likeliest first.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

from theus.analysis.mentions import Mentions
from theus.analysis.walking import RUNNING, Step, Walker
from theus.languages.registry import language_named
from theus.languages.testing import TestRules
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS, VARIABLE_KINDS
from theus.model.graph import GUESS, Edge, Node
from theus.model.ids import file_id
from theus.model.impact import ADDED, DELETED, IMPORTS, NAMED, Change, Reached
from theus.store.reader import Reader

_SURE, _LIKELY, _POSSIBLE = 1, 2, 4
_VERBS = {
    "call": "calls",
    "inherit": "extends",
    "override": "overrides",
    "imports": "imports",
    "contains": "contains",
}


class _Hop(NamedTuple):
    node: Node
    cost: int
    verb: str
    edge: Edge | None = None
    lines: tuple[int, ...] = ()


@cache
def rules_for(language_name: str | None) -> TestRules:
    language = language_named(language_name or "")
    return language.tests() if language and language.tests else TestRules()


class Reach:
    """With `guesses`, edges by name alone are followed, and so are calls that no edge shows."""

    def __init__(self, reader: Reader, text_of: Callable[[str], str | None], guesses: bool) -> None:
        self._walker, self._guesses = Walker(reader), guesses
        self.kin = self._walker.kin
        self.lines = cache(lambda path: (text_of(path) or "").split("\n"))
        self._mentions = Mentions(self.kin, self.lines)
        self._onward = cache(lambda node: list(self._hops(node)))
        # The guessed edges that were not followed.
        self.guesses_left: set[Edge] = set()

    def spread(self, changes: Iterable[Change], depth: int | None = None) -> Iterator[Reached]:
        """The changes, at depth 0, then what they reach."""
        queue: list[tuple[int, int, str, int, Reached]] = []
        order, seen = count(), set()

        def push(origin: Node, cost: int, level: int, hops: Iterable[_Hop]) -> None:
            for hop in hops if depth is None or level < depth else ():
                if hop.node.id not in seen:
                    found = Reached(hop.node, level + 1, hop.verb, origin, hop.edge, hop.lines)
                    heapq.heappush(queue, (cost + hop.cost, level, hop.node.id, next(order), found))

        changes = list(dict.fromkeys(changes))
        # A file whose imports or symbols alone are new may yet be reached as a whole.
        seen.update(c.node.id for c in changes if c.node.type != "file" or c.how != IMPORTS)
        for change in changes:
            yield Reached(change.node, 0, change.how, change.former, lines=change.lines)
            push(change.node, 0, 0, self._first_hops(change))
            if change.former:
                push(change.former, 0, 0, self._left_behind(change.former))
        while queue:
            cost, *_, found = heapq.heappop(queue)
            if found.node.id not in seen:
                seen.add(found.node.id)
                yield found
                push(found.node, cost, found.depth, self._onward(found.node))
                if found.reason == "is in":
                    push(found.node, cost, found.depth, self._inside(found.node))

    def _first_hops(self, change: Change) -> Iterator[_Hop]:
        node = change.node
        if change.how == DELETED:
            yield from self._left_behind(node)
        elif change.how == IMPORTS:
            users = list(self._mentions.of_imported(node, change.names))
            yield from (_Hop(user, _SURE, "uses an import of", None, at) for user, at in users)
            if not users:
                # It is imported for what it does.
                yield from self._hops(node)
        else:
            yield from self._hops(node, is_changed=True)
            if change.how == NAMED or (change.how != ADDED and node.kind not in FUNCTION_KINDS):
                yield from self._inside(node)

    def _inside(self, node: Node) -> Iterator[_Hop]:
        members = self.kin.members(node) if node.kind not in FUNCTION_KINDS else ()
        return (_Hop(member, _SURE, "is in") for member in members if member.type == "symbol")

    def _left_behind(self, gone: Node) -> Iterator[_Hop]:
        kin = self.kin
        owner = kin.owner(gone)
        if owner and owner.kind in FUNCTION_KINDS:
            yield _Hop(owner, _SURE, "held")
            return
        for node, lines in self._mentions.of_gone(gone):
            yield _Hop(node, _SURE, "still names", None, lines)
        if owner:
            # Its callers may now get an inherited member, or a default.
            yield _Hop(owner, _LIKELY, "held")
            for base in kin.targets(owner, "inherit"):
                for member in kin.members(base):
                    if member.label == gone.label:
                        yield _Hop(member, _LIKELY, "takes the place of")
        elif gone.type == "symbol" and rules_for(gone.language).is_hook(gone):
            yield from self._file_of(gone, "held")

    def _hops(self, node: Node, *, is_changed: bool = False) -> Iterator[_Hop]:
        steps = self._walker.dependents(node, guesses=True)
        for step in steps:
            if step.edge.confidence == GUESS and not self._guesses:
                self.guesses_left.add(step.edge)
            elif step.kind != "mention" and (is_changed or step.kind not in ("type", "override")):
                yield _hop_of(step)
        if node.type != "symbol":
            return
        owner, rules = self.kin.owner(node), rules_for(node.language)
        if owner is None:
            if rules.is_hook(node):
                yield from self._file_of(node, "runs")
        elif owner.kind in CLASS_KINDS and rules.is_hook(node) and self.is_in_tests(node):
            yield _Hop(owner, _SURE, "runs")
        elif self._guesses and owner.kind not in FUNCTION_KINDS and self._runs_unseen(node, steps):
            yield _Hop(owner, _POSSIBLE, "may run")

    def _runs_unseen(self, member: Node, steps: list[Step]) -> bool:
        """Operators, frameworks and reflection call members that no code names."""
        if self.is_in_tests(member) and member.label.lower().startswith("test"):
            return False
        if member.kind in VARIABLE_KINDS or self.kin.constructed(member):
            return True
        return not any(
            step.kind in RUNNING and step.node != member and not self.is_in_tests(step.node)
            for step in steps
            if step.edge.confidence != GUESS
        )

    def is_in_tests(self, node: Node) -> bool:
        file = self.kin.node(file_id(node.path or ""))
        return file is not None and file.kind == "test"

    def _file_of(self, node: Node, verb: str) -> Iterator[_Hop]:
        if file := self.kin.node(file_id(node.path or "")):
            yield _Hop(file, _SURE, verb)


def _hop_of(step: Step) -> _Hop:
    cost = _LIKELY if step.edge.confidence == GUESS else _SURE
    verb = _VERBS.get(step.kind, "uses")
    if step.edge.confidence == GUESS or (step.through and step.through.kind == "method"):
        verb = f"may {verb.removesuffix('s')}"
    return _Hop(step.node, cost, verb, step.edge, step.edge.lines)
