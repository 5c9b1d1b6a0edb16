"""Gather what a file refers to. A reference to a local variable is dropped here."""

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate

from tree_sitter import Node

from theus.extract.grammar import Parsed
from theus.extract.lowering import Lowering
from theus.extract.scopes import Regions
from theus.languages.readers import unquoted
from theus.model.declarations import EntityUse, Reference
from theus.model.expressions import NAMING, OUTSIDE, TYPE, VALUE, Op

_VARIABLE_NAME = re.compile(r"[A-Za-z_][\w.-]{0,199}")
_TARGETS = NAMING | {Op.IMPORT, Op.SUPER}


class References:
    def __init__(self, parsed: Parsed, reader: Lowering, sources: Regions[str]) -> None:
        self._parsed, self._reader, self._sources = parsed, reader, sources
        self._sites: defaultdict[tuple[int, str], defaultdict[str, list[int]]]
        self._sites = defaultdict(lambda: defaultdict(list))
        lengths = [len(line) + 1 for line in reader.source.split(b"\n")]
        self._line_starts = list(accumulate(lengths, initial=0))
        # A name that is defined, called or inherited is not also a plain use.
        self._taken_ends: set[int] = set()
        self._taken_starts: set[int] = set()

    def gather(self) -> list[Reference]:
        """Sorted so that an expression comes after its parts."""
        self._definitions()
        self._calls()
        self._types()
        self._uses()
        for kind, target, node in self._reader.extra_references:
            self._add(kind, self._reader.table.name_of(target()), node)
        return [
            Reference(kind, expression, self._sites[expression, kind])
            for expression, kind in sorted(self._sites)
        ]

    def environment(self) -> list[EntityUse]:
        uses = []
        for node in self._parsed.nodes("env"):
            name = unquoted(self._reader.text(node))
            if _VARIABLE_NAME.fullmatch(name):
                source = self._sources.at(node.start_byte)
                uses.append(EntityUse("references", "env", name, source, node.start_point[0] + 1))
        return uses

    def _add(self, kind: str, expression: int, node: Node, named: int = 0) -> None:
        """The line is that of the node's end, where a chain has the name that it refers to."""
        if self._reader.table.expressions[named or expression][0] in _TARGETS:
            sources, last = self._sources, node.end_byte - 1
            source = sources.values[bisect_right(sources.starts, last) - 1]
            self._sites[expression, kind][source].append(bisect_right(self._line_starts, last))

    def _definitions(self) -> None:
        reader = self._reader
        for draft in reader.binder.drafts:
            if draft.name_node:
                self._taken_ends.add(draft.name_node.end_byte)
            for base in draft.bases:
                self._taken_starts.add(base.start_byte)
                self._taken_ends.add(base.end_byte)
                if draft.kind != "extension":
                    kind = "inherit" if draft.key and "borrows" not in draft.settings else "type"
                    self._add(kind, reader.table.name_of(reader.type(base)), base)
            if draft.scope and "provided" in draft.settings:
                for parameter in draft.scope.parameters:
                    if parameter.pattern and not parameter.default and not parameter.variadic:
                        provider = reader.names.context.provider(
                            reader.text(parameter.pattern), draft.scope
                        )
                        self._add("use", provider, parameter.pattern)

    def _calls(self) -> None:
        reader, overloads = self._reader, self._reader.syntax.overloads
        # Inner calls first, so that a long chain is never lowered all at once.
        for identity, call in reversed(reader.calls.items()):
            node = (call.get("callee") or call["type"])[0]
            self._taken_ends.add(node.end_byte)
            if "type" in call:
                self._taken_starts.add(node.start_byte)
            elif identity in reader.settled:
                continue
            callee = reader.callee(call)
            if overloads and "callee" in call and (made := reader.call(call)):
                self._add("call", made, node, callee)
            elif callee > OUTSIDE:
                self._add("call", callee, node)

    def _types(self) -> None:
        reader = self._reader
        for node in sorted(
            self._parsed.nodes("reference"), key=lambda n: (n.start_byte, -n.end_byte)
        ):
            if node.end_byte not in self._taken_ends and node.start_byte not in self._taken_starts:
                self._taken_ends.add(node.end_byte)
                self._add("type", reader.table.name_of(reader.type(node)), node)

    def _uses(self) -> None:
        reader, taken, plain = self._reader, self._taken_ends, self._reader.syntax.names
        annotations = Regions(False)
        for node in sorted(self._parsed.nodes("annotation"), key=lambda node: node.start_byte):
            annotations.enter(node.start_byte, node.end_byte, True)
        annotations.close()
        annotated = len(annotations.starts) > 1
        source, names, linkable = reader.source, reader.names, reader.names.linkable
        spelled = None if linkable is None else {name.encode() for name in linkable}
        for node in self._parsed.nodes("use"):
            if (end := node.end_byte) in taken:
                continue
            start, is_plain = node.start_byte, node.type in plain
            if is_plain and spelled is not None and source[start:end] not in spelled:
                continue
            kind, role = "use", VALUE
            if annotated and annotations.at(start):
                kind, role = "type", TYPE | VALUE
            if is_plain:
                name = reader.text(node)
                binding = None if spelled else names.lookup(name, start, role)[0]
                if not binding or binding.draft or binding.transparent:
                    self._add(kind, names.meaning(name, start, role), node)
            elif start not in self._taken_starts and (value := reader.value(node, role)) > OUTSIDE:
                self._add(kind, value, node)
