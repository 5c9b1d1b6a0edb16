"""Gather what a file refers to. A reference to a local variable is dropped here."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate
from operator import attrgetter

from tree_sitter import Node

from theus.extract.grammar import Parsed
from theus.extract.lowering import Lowering
from theus.extract.scopes import Regions
from theus.languages.readers import unquoted
from theus.model.declarations import INDIRECT, SPECIAL, EntityUse, Reference
from theus.model.expressions import CALLED, NAMING, OUTSIDE, TYPE, VALUE, Op

_VARIABLE_NAME = re.compile(r"[A-Za-z_][\w.-]{0,199}")
_TARGETS = NAMING | {Op.IMPORT, Op.SUPER, Op.MATCHING}
_GLOBAL = Op.GLOBAL.value


class References:
    def __init__(self, parsed: Parsed, lowering: Lowering, sources: Regions[str]) -> None:
        self._parsed, self._lowering, self._sources = parsed, lowering, sources
        # By kind and expression: the last byte of each reference.
        self._ends: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        # Calls that are kept whole, since their arguments choose among overloads.
        self._invocations: set[int] = set()
        self._line_starts = list(accumulate(map(len, BytesIO(lowering.source + b"\n")), initial=0))
        # A name that is defined, called or inherited is not also a plain use.
        self._taken_ends = {node.end_byte for node in parsed.nodes("ignore")}
        self._taken_starts: set[int] = set()

    def gather(self) -> list[Reference]:
        """Sorted so that an expression comes after its parts."""
        self._definitions()
        self._calls()
        self._types()
        self._uses()
        self._operands()
        for kind, target, node in self._lowering.extra_references:
            self._add(kind, self._lowering.arena.name_of(target()), node.end_byte)
        references = [reference for kind in self._ends for reference in self._placed(kind)]
        return sorted(references, key=attrgetter("expression"))

    def environment(self) -> list[EntityUse]:
        uses = []
        for node in self._lowering.syntax.environment(self._lowering, self._parsed.nodes("env")):
            name = unquoted(self._lowering.text(node))
            if _VARIABLE_NAME.fullmatch(name):
                source, line = self._sources.at(node.start_byte), node.start_point[0] + 1
                value = (
                    self._lowering.value(node) if node.type in self._lowering.syntax.names else 0
                )
                unless = 0 if self._lowering.arena.is_bound(value) else value
                uses.append(EntityUse("references", "env", name, source, line, unless))
        return uses

    def _add(self, kind: str, expression: int, end: int) -> None:
        """A reference is placed by its end, where a chain has the name that it refers to."""
        self._ends[kind][expression].append(end - 1)

    def _placed(self, kind: str) -> Iterator[Reference]:
        expressions, is_ambient = (
            self._lowering.arena.expressions,
            self._lowering.syntax.scopes.ambient,
        )
        keeps_globals = self._lowering.names.linkable is None or (is_ambient and kind == "call")
        starts, keys, lines = self._sources.starts, self._sources.values, self._line_starts
        for expression, ends in self._ends[kind].items():
            op = expressions[expression][0]
            if expression in self._invocations and kind == "call":
                op = expressions[expressions[expression][3]][0]
            if (op in _TARGETS or kind == INDIRECT) and (op != _GLOBAL or keeps_globals):
                sites: dict[str, list[int]] = {}
                for end in ends:
                    key = keys[bisect_right(starts, end) - 1]
                    if key in sites:
                        sites[key].append(bisect_right(lines, end))
                    else:
                        sites[key] = [bisect_right(lines, end)]
                yield Reference(kind, expression, sites)

    def _definitions(self) -> None:
        lowering = self._lowering
        for draft in lowering.binder.drafts:
            if draft.name_node:
                self._taken_ends.add(draft.name_node.end_byte)
            for base in draft.bases:
                self._taken_starts.add(base.start_byte)
                self._taken_ends.add(base.end_byte)
                if base.child_count and (generic := base.child_by_field_name("value")):
                    self._taken_ends.add(generic.end_byte)
                if draft.kind != "extension":
                    kind = "inherit" if draft.key and "borrows" not in draft.settings else "type"
                    self._add(
                        kind, lowering.arena.name_of(lowering.type(base)), base.start_byte + 1
                    )
            if draft.scope and "provided" in draft.settings:
                for parameter in draft.scope.parameters:
                    if parameter.pattern and not parameter.default and not parameter.variadic:
                        provider = lowering.names.context.provider(
                            lowering.text(parameter.pattern), draft.scope
                        )
                        self._add("use", provider, parameter.pattern.end_byte)

    def _calls(self) -> None:
        lowering, ends, take = self._lowering, self._ends["call"], self._taken_ends.add
        members, expressions = lowering.syntax.members, lowering.arena.expressions
        # Inner calls first, so that a long chain is never lowered all at once.
        for identity, call in reversed(lowering.calls.items()):
            if "type" in call:
                start = call["type"][0].start_byte
                self._taken_starts.add(start)
                take(call["type"][0].end_byte)
                ends[lowering.callee(call)].append(start)
                continue
            node = call["callee"][0]
            take(end := node.end_byte)
            if identity in lowering.settled:
                continue
            callee = lowering.callee(call)
            if members.flows and callee > OUTSIDE and expressions[callee][0] not in _TARGETS:
                self._ends[INDIRECT][callee].append(end - 1)
                continue
            if members.overloads and (whole := lowering.call(call)):
                self._invocations.add(callee := whole)
            ends[callee].append(end - 1)

    def _operands(self) -> None:
        lowering, operators = self._lowering, self._lowering.syntax.operators
        for node, captures, pattern in self._parsed.each("operand"):
            operator = pattern.settings.get("operator") or lowering.text(captures["operator"][0])
            if operator in operators and (value := lowering.value(node)) > OUTSIDE:
                self._add(SPECIAL, lowering.arena.member(value, operator, CALLED), node.end_byte)

    def _types(self) -> None:
        lowering = self._lowering
        for node in sorted(
            self._parsed.nodes("reference"), key=lambda n: (n.start_byte, -n.end_byte)
        ):
            if node.end_byte not in self._taken_ends and node.start_byte not in self._taken_starts:
                self._taken_ends.add(node.end_byte)
                self._add("type", lowering.arena.name_of(lowering.type(node)), node.end_byte)

    def _uses(self) -> None:
        lowering, taken, plain = self._lowering, self._taken_ends, self._lowering.syntax.names
        annotations = Regions(False)
        for node in sorted(self._parsed.nodes("annotation"), key=lambda node: node.start_byte):
            annotations.enter(node.start_byte, node.end_byte, True)
        annotations.close()
        annotated = len(annotations.starts) > 1
        names, uses, types = lowering.names, self._ends["use"], self._ends["type"]
        spelled = names.spelled if lowering.syntax.dotted else None
        for node in self._possible_uses(self._parsed.nodes("use"), taken):
            start, end, role, ends = node.start_byte, node.end_byte, VALUE, uses
            if annotated and annotations.at(start):
                role, ends = TYPE | VALUE, types
            if node.type in plain:
                name = lowering.text(node)
                binding = None if names.linkable else names.lookup(name, start, role)[0]
                if not binding or binding.draft or binding.transparent:
                    ends[names.meaning(name, start, role)].append(end - 1)
            # In a base such as `a.b.C`, the chain `a.b` is still a use.
            elif spelled or start not in self._taken_starts:
                value = spelled(start, end, role) if spelled else None
                ends[lowering.value(node, role) if value is None else value].append(end - 1)

    def _possible_uses(self, nodes: list[Node], taken: set[int]) -> list[Node]:
        """Most captured names are locals, and are sifted out by their spelling alone."""
        lowering, plain = self._lowering, self._lowering.syntax.names
        if lowering.names.linkable is None:
            return [node for node in nodes if node.end_byte not in taken]
        source, linkable = lowering.source, {name.encode() for name in lowering.names.linkable}
        return [
            node
            for node in nodes
            if (end := node.end_byte) not in taken
            and (node.type not in plain or source[node.start_byte : end] in linkable)
        ]
