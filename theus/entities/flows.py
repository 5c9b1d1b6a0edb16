"""Note where a file hands its tracked objects on: to variables, as results, and as arguments."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.assignments import holder_of, outcomes
from theus.entities.classes import calls_at
from theus.entities.facts import Flow
from theus.entities.shapes import call_around, short_text
from theus.entities.source import Code
from theus.languages.readers import text_of
from theus.model.declarations import VARIABLE_KINDS
from theus.model.entity_facts import Ref

_MAX_OCCURRENCES = 5000
_MAX_NAME_BYTES = 80
_ROUNDS = 3
_GETTER = rb"\b%b(?=\(\)[,)])"


def note_flows(file: Code) -> None:
    if file.tracked:
        flows = _Flows(file)
        flows.through_declarations()
        flows.through_arguments()


class _Flows:
    def __init__(self, file: Code) -> None:
        self._file, self._lowering, self._locations = file, file.lowering, file.locations
        self._tracked = set(file.tracked)
        self._names = {
            name
            for nodes in file.tracked.values()
            for node in nodes
            if (name := short_text(node, _MAX_NAME_BYTES)) and "(" not in name
        }
        self._noted: set[tuple[Ref, Ref]] = set()

    def through_declarations(self) -> None:
        lowering, ref = self._lowering, self._locations.ref
        pairs = [
            (ref(origin.value), Ref(lowering.declared(draft)), draft.name)
            for draft in lowering.binder.drafts
            if draft.kind in VARIABLE_KINDS
            for origin in draft.origins
            if origin.value
        ]
        pairs += [
            (ref(node), self._locations.function(scope), "")
            for scope in lowering.outline.scopes
            for returned in scope.returns
            for node in outcomes(returned)
        ]
        pairs += [
            (ref(outcome), tracked, "")
            for tracked in self._file.tracked
            if tracked.site and tracked.parameter < 0
            if (node := self._file.root.named_descendant_for_byte_range(*tracked.site))
            for outcome in outcomes(node)
            if outcome != node
        ]
        pairs += [(ref(whole), Ref(path=lowering.path), "") for whole in lowering.wholes]
        # A parameter may declare a field too.
        pairs += [
            (self._locations.parameter_at(draft.node), Ref(lowering.declared(draft)), draft.name)
            for draft in lowering.binder.drafts
            if draft.kind == "field" and draft.node.type.endswith("_parameter")
        ]
        # A field is used as a member of its owner, which is another ref than its declaration.
        members = {name.rpartition(".")[2] for name in self._names if "." in name}
        self._tracked.update(sink for _, sink, name in pairs if name and name in members)
        for _ in range(_ROUNDS):
            for source, sink, name in pairs:
                if source in self._tracked or sink in self._tracked:
                    self._note(source, sink)
                    self._names.add(name)

    def through_arguments(self) -> None:
        for nodes in self._file.tracked.values():
            for node in dict.fromkeys(nodes):
                self._pass(node)
                # A local variable that is only handed on is not among the tracked nodes.
                if declaration := self._declaration_of(node):
                    self._names.add(declaration)
        for call in self._getter_calls():
            self._tracked.add(self._locations.ref(call))
            self._pass(call)
        names = b"|".join(re.escape(name.encode()) for name in sorted(self._names) if name)
        pattern = re.compile(rb"(?<![\w$.])(?:%b)(?=\s*[,)};]|\r?\n)" % (names or rb"(?!)"))
        root = self._file.root
        for count, found in enumerate(pattern.finditer(self._lowering.source)):
            if count == _MAX_OCCURRENCES:
                self._file.lose(f"its routers and clients are followed to at most {count:,} places")
                break
            name = root.named_descendant_for_byte_range(*found.span())
            if name and name.byte_range == found.span():
                self._pass(name)

    def _getter_calls(self) -> Iterator[Node]:
        """The arguments that are a tracked result of one of its functions, as in `add(app())`."""
        for scope in self._lowering.outline.scopes:
            if scope.draft and scope.returns and self._locations.function(scope) in self._tracked:
                for call in calls_at(
                    self._file, re.compile(_GETTER % re.escape(scope.draft.name.encode()))
                ):
                    yield call.node

    def _declaration_of(self, value: Node) -> str:
        before = self._lowering.source[
            max(value.start_byte - _MAX_NAME_BYTES, 0) : value.start_byte
        ]
        found = re.search(rb"(?<![\w$])([\w$]+) ?:?= ?$", before)
        return found[1].decode() if found else ""

    def _pass(self, node: Node) -> None:
        if holder := holder_of(node):
            self._store(node, holder)
        call = call_around(node)
        if call is None or node not in call.arguments:
            return
        source, callee = self._locations.ref(node), self._file.callee(call.node)
        if source in self._tracked and callee and callee.parameter < 0:
            self._note(source, replace(callee, parameter=call.arguments.index(node)))

    def _store(self, node: Node, holder: Node) -> None:
        if (source := self._locations.ref(node)) not in self._tracked:
            return
        if holder.type == "keyed_element":
            record = self._lowering.value(holder.parent and holder.parent.parent)
            key = text_of(holder.child_by_field_name("key"))
            self._note(source, Ref(self._lowering.arena.member(record, key)))
        elif not self._locations.is_local(holder):
            self._note(source, self._locations.ref(holder))

    def _note(self, source: Ref, sink: Ref) -> None:
        if (source, sink) not in self._noted:
            self._noted.add((source, sink))
            self._tracked |= {source, sink}
            self._file.add(Flow(self._file.intern(source), self._file.intern(sink)))
