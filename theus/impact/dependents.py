"""What depends directly on a node or a change: by an edge, or by a rule where code runs unseen.

Invariant: an edge costs more the less sure it is that the code runs. No rule names a language.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import takewhile

from theus.graph.columns import fields_of, indirect_users
from theus.graph.entity_links import STORED_KINDS, stand_ins
from theus.graph.walking import RUNNING, Step, Walker
from theus.impact.edges import INSIDE, KEYED, LIKELY, MAPS, POSSIBLE, SURE, ImpactEdge
from theus.impact.entity_dependents import EntityHops
from theus.impact.mentions import Mentions
from theus.languages.registry import language_named
from theus.languages.testing import RunnerSettings, TestRules
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS, VARIABLE_KINDS
from theus.model.graph import GUESS, INFERRED, Edge, Node
from theus.model.ids import file_id
from theus.model.impact import ADDED, DELETED, IMPORTS, NAMED, Change
from theus.store.reader import Reader
from theus.store.unresolved import unresolved_names

_VERBS = {
    "call": "calls",
    "inherit": "extends",
    "override": "overrides",
    "imports": "imports",
    "contains": "contains",
}


@cache
def rules_for(language_name: str | None) -> TestRules:
    language = language_named(language_name or "")
    return language.tests() if language and language.tests else TestRules()


class ReverseDependencies:
    """With `guesses`, edges by name alone are followed, and so are calls that no edge shows."""

    def __init__(self, reader: Reader, text_of: Callable[[str], str | None], guesses: bool) -> None:
        self._walker, self._guesses = Walker(reader), guesses
        self.hierarchy = self._walker.hierarchy
        self.lines = cache(lambda path: (text_of(path) or "").split("\n"))
        self.mentions = Mentions(self.hierarchy, self.lines)
        self.onward = cache(lambda node: list(self._rdeps(node)))
        self.entities = EntityHops(self.hierarchy, self.is_in_tests)
        self.settings = RunnerSettings(
            self.lines, lambda path: bool(self.hierarchy.node(file_id(path)))
        )
        self._is_collected = cache(lambda name, path: rules_for(name).collects(self.settings, path))
        # The guessed edges that were not followed.
        self.guesses_left: set[Edge] = set()

    def first(self, change: Change) -> Iterator[ImpactEdge]:
        node = change.node
        yield from self.entities.declared_in(change)
        if change.how == DELETED:
            yield from self.left_behind(node)
        elif change.how == IMPORTS:
            users = list(self.mentions.of_imported(change))
            yield from (ImpactEdge(user, SURE, "uses an import of", None, at) for user, at in users)
            if not users:
                # It is imported for what it does.
                yield from self._rdeps(node, is_changed=True)
        else:
            yield from self._rdeps(node, is_changed=True)
            if change.how == NAMED or (change.how != ADDED and node.kind not in FUNCTION_KINDS):
                yield from self.inside(node)

    def inside(self, node: Node) -> Iterator[ImpactEdge]:
        members = self.hierarchy.members(node) if node.kind not in FUNCTION_KINDS else ()
        return (ImpactEdge(member, SURE, INSIDE) for member in members if member.type == "symbol")

    def left_behind(self, gone: Node) -> Iterator[ImpactEdge]:
        if gone.type == "entity":
            return
        hierarchy = self.hierarchy
        owner = hierarchy.owner(gone)
        if owner and owner.kind in FUNCTION_KINDS:
            yield ImpactEdge(owner, SURE, "held")
            return
        for node, lines in self.mentions.of_gone(gone):
            yield ImpactEdge(node, SURE, "still names", None, lines)
        if owner:
            # Its callers may now get an inherited member, or a default.
            yield ImpactEdge(owner, LIKELY, "held")
            for base in hierarchy.targets(owner, "inherit"):
                for member in hierarchy.members(base):
                    if member.label == gone.label:
                        yield ImpactEdge(member, LIKELY, "takes the place of")
        elif gone.type == "symbol":
            rules, path = rules_for(gone.language), gone.path or ""
            # What a runner loads unasked may have served tests that never named it.
            if rules.is_hook(gone) or (self.is_in_tests(gone) and rules.governs(path, path)):
                yield from self._file_of(gone, "held")

    def _rdeps(self, node: Node, *, is_changed: bool = False) -> Iterator[ImpactEdge]:
        steps, owner = self._walker.dependents(node, guesses=True), self.hierarchy.owner(node)
        if node.kind == "column":
            yield from (ImpactEdge(each, SURE, MAPS) for each in fields_of(self.hierarchy, node))
            steps += indirect_users(self._walker, node, self.lines)
        yield from self._by_edges(node, owner, steps, is_changed)
        if node.type == "symbol":
            yield from self._by_rules(node, owner, steps)

    def _by_edges(
        self, node: Node, owner: Node | None, steps: list[Step], is_changed: bool
    ) -> Iterator[ImpactEdge]:
        models = stand_ins(self.hierarchy, node)
        yield from (ImpactEdge(model, SURE, MAPS, edge, edge.lines) for model, edge in models)
        for step in steps:
            if step.node.type == "entity" and self.entities.is_own_app(node, owner, step.node):
                continue
            if step.node.kind in STORED_KINDS and node.kind in STORED_KINDS:
                if any(step.node == model for model, _ in models):
                    continue
                yield ImpactEdge(step.node, SURE, KEYED, step.edge, step.edge.lines)
            elif step.edge.confidence == GUESS and not self._guesses:
                self.guesses_left.add(step.edge)
            elif self._is_told_by_passer(node, step, steps):
                continue
            elif step.kind != "mention" and (is_changed or self._carries(node, step)):
                yield _edge_of(step, owner)
                if step.node.type == "file" and self._guesses:
                    yield from self._registries(step)

    def _is_told_by_passer(self, node: Node, step: Step, steps: list[Step]) -> bool:
        """A helper that calls what it is given runs the node only for those who give it that."""
        if step.edge.confidence != INFERRED or step.kind != "call" or step.through:
            return False
        hierarchy = self.hierarchy
        is_passed = any(each.kind == "use" and each.node.kind in FUNCTION_KINDS for each in steps)
        outermost = (hierarchy.owners(step.node) or [step.node])[-1]
        is_wrapper = outermost != step.node and outermost in hierarchy.targets(node, "call")
        if not is_passed and not (is_wrapper and outermost.kind in FUNCTION_KINDS):
            return False
        text = self.lines(step.node.path or "")
        return not any(node.label in "".join(text[line - 1 : line]) for line in step.edge.lines)

    def _by_rules(self, node: Node, owner: Node | None, steps: list[Step]) -> Iterator[ImpactEdge]:
        """What runs a symbol with no call that the graph shows."""
        rules = rules_for(node.language)
        if owner and node.kind == "method" and not any(s.node.type == "entity" for s in steps):
            yield from self.entities.serving(owner)
        if owner is None:
            if rules.is_hook(node):
                yield from self._file_of(node, "runs")
            elif self._guesses and node.kind in FUNCTION_KINDS and not self.is_in_tests(node):
                yield from self._registered(node, steps)
        elif owner.kind in CLASS_KINDS and rules.is_hook(node) and self.is_in_tests(node):
            yield ImpactEdge(owner, SURE, "runs")
        elif self._guesses and self._runs_unseen(node, owner, steps):
            yield ImpactEdge(owner, POSSIBLE, "may run")
        if self._guesses and owner is None:
            yield from self._by_name(node, steps)

    def _by_name(self, node: Node, steps: list[Step]) -> Iterator[ImpactEdge]:
        """What no main code is seen to run may be found by a string, or run by generated code."""
        is_run = any(step.kind in RUNNING and not self.is_in_tests(step.node) for step in steps)
        is_alias = node.kind in VARIABLE_KINDS and all(s.kind == "mention" for s in steps)
        can_run = is_alias or node.kind in FUNCTION_KINDS | CLASS_KINDS
        if can_run and not is_run and not self.is_in_tests(node):
            for user, lines in self.mentions.in_strings(node.label):
                if user.type == "symbol":
                    yield ImpactEdge(user, POSSIBLE, "may name", None, lines)

    def _carries(self, node: Node, step: Step) -> bool:
        """Whether the step passes on a change that is not in `node` itself, but in what it runs."""
        rules = rules_for(step.node.language)
        if step.kind == "imports":
            return rules.has_loose_callbacks or self.is_in_tests(step.node)
        if step.kind == "use" and node.kind in CLASS_KINDS and (check := rules.before_type_check):
            text = self.lines(step.node.path or "")
            lines = [text[number - 1] for number in step.edge.lines if number <= len(text)]
            name = re.compile(rf"\b{re.escape(node.label)}\b")
            heads = [line[: found.start()] for line in lines for found in name.finditer(line)]
            return not heads or not all(map(check.search, heads))
        if step.kind == "type":
            # An alias may hold more than a type, and a framework builds what a handler takes.
            is_served = step.node.kind in FUNCTION_KINDS and self.entities.is_handler(step.node)
            return node.kind in VARIABLE_KINDS or is_served
        return step.kind != "override"

    def _registries(self, step: Step) -> Iterator[ImpactEdge]:
        """After `table.add(handler)` outside any symbol, the table's users may run the handler."""
        for edge in self.hierarchy.edges_from(step.node.id) if step.kind == "use" else ():
            if edge.kind == "use" and not set(edge.lines).isdisjoint(step.edge.lines):
                holder = self.hierarchy.node(edge.target)
                if holder and holder.kind in VARIABLE_KINDS:
                    yield ImpactEdge(holder, POSSIBLE, "may hold")

    def _registered(self, function: Node, steps: list[Step]) -> Iterator[ImpactEdge]:
        """A decorator such as `@app.route` hands a function to a framework, which calls it."""
        text, start = self.lines(function.path or ""), function.start_line or 1
        marks = takewhile(lambda line: function.label not in line or "@" in line, text[start - 1 :])
        above = {start + row for row, line in enumerate(marks) if line.lstrip().startswith("@")}
        callers = [step.node for step in steps if step.kind == "call" and step.node != function]
        code = [caller for caller in callers if caller.type != "entity"]
        if not above or not all(map(self.is_in_tests, code)):
            return
        is_tested = any(
            self.entities.is_known_caller(each) for each in callers if each.type == "entity"
        )
        for edge in () if is_tested else self.hierarchy.edges_from(function.id):
            holder = self.hierarchy.node(edge.target) if above.intersection(edge.lines) else None
            if holder and holder.kind in VARIABLE_KINDS:
                yield ImpactEdge(holder, POSSIBLE, "may hold")
        for test, lines in self.mentions.in_tests(function.label):
            yield ImpactEdge(test, LIKELY, "names", None, lines)

    def _runs_unseen(self, member: Node, owner: Node, steps: list[Step]) -> bool:
        """Operators, frameworks and reflection call members that no code names."""
        is_test = self.is_in_tests(member) and member.label.lower().startswith("test")
        is_test = is_test or rules_for(member.language).is_inline(member, self.lines)
        if is_test or owner.kind in FUNCTION_KINDS:
            return False
        implicit = rules_for(member.language).implicit_members
        if self.hierarchy.constructed(member) or (implicit and implicit.fullmatch(member.label)):
            return True
        if member.label in self._open_names:
            return True
        callers = [
            step.node
            for step in steps
            if step.kind in RUNNING and step.node != member and step.edge.confidence != GUESS
            if self.entities.is_known_caller(step.node)
        ]
        if callers and all(map(self.is_in_tests, callers)):
            return self._has_outside_base(owner)
        return not callers

    @cached_property
    def _open_names(self) -> set[str]:
        return unresolved_names(self.hierarchy.reader.connection)

    def _has_outside_base(self, node: Node) -> bool:
        """Whether the header of the class or an ancestor names more than the graph knows of."""
        lineage = self.hierarchy.lineage(node)
        known = {each.label for each in lineage}
        headers = (re.sub(r"\[.*\]|<.*>", "", each.signature) for each in lineage)
        return any(not known.issuperset(re.findall(r"\b[A-Z]\w+", text)) for text in headers)

    def is_in_tests(self, node: Node) -> bool:
        is_collected = self._is_collected(node.language, node.path or "")
        return is_collected or self.hierarchy.is_in_test_file(node) or self._is_inline(node)

    def _is_inline(self, node: Node) -> bool:
        rules = rules_for(node.language)
        if rules.is_inline(node, self.lines):
            return True
        owner = self.hierarchy.owner(node) if rules.has_inline_tests else None
        return owner is not None and rules.is_inline(owner, self.lines)

    def _file_of(self, node: Node, verb: str) -> Iterator[ImpactEdge]:
        if file := self.hierarchy.file_of(node):
            yield ImpactEdge(file, SURE, verb)


def _edge_of(step: Step, owner: Node | None) -> ImpactEdge:
    verb, edge = _VERBS.get(step.kind, "uses"), step.edge
    if step.node.type == "entity" and step.kind == "call":
        verb = "runs"
    if edge.confidence == GUESS or (step.through and step.through.kind == "method"):
        cost = LIKELY if edge.confidence == GUESS else SURE
        return ImpactEdge(step.node, cost, f"may {verb.removesuffix('s')}", edge, edge.lines, owner)
    return ImpactEdge(step.node, SURE, verb, edge, edge.lines)
