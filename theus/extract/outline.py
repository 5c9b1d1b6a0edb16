"""Lay out a file's scopes and definitions from its query's matches.

Patterns that capture the same name describe one thing: their captures and settings add up,
and where they disagree the earlier pattern wins.
"""

import re
from operator import attrgetter, itemgetter

from msgspec import Struct
from tree_sitter import Node

from theus.extract.grammar import ABSENT, Captures, Parsed, Settings, captured
from theus.extract.scopes import BLOCK, CLASS, FILE, FUNCTION, NAMESPACE, Regions, Scope
from theus.languages.syntax import LoweringContext, Syntax
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS

_SCOPED = frozenset({*FUNCTION_KINDS, *CLASS_KINDS, "extension", "type"})
_QUALIFIER = re.compile(r"\s*(?:::|\\|\.)\s*")


class OutlineEntry(Struct, eq=False):
    """A definition, a local or an alias, as the query describes it."""

    kind: str
    node: Node
    name: Node | None
    # Where its name starts, or else its node.
    start: int
    captures: Captures
    settings: Settings
    scope: Scope | None = None


class Outline:
    def __init__(self, parsed: Parsed, syntax: Syntax, lowering: LoweringContext) -> None:
        self.file = Scope(FILE, 0, parsed.root.end_byte, parsed.root, {})
        self.entries = _entries(parsed)
        # Anonymous functions, by their node's id.
        self.functions: dict[int, Scope] = {}
        self.scopes = self._scopes(parsed)
        self.regions = Regions(self.file)
        self._nest(parsed, syntax, lowering)

    def _scopes(self, parsed: Parsed) -> list[Scope]:
        by_node: dict[int, Scope] = {}
        # A definition's body is no scope of its own, whatever else the query says of it.
        bodies = {node.id for entry in self.entries for node in entry.captures.get("body", ())}
        for entry in self.entries:
            if entry.name is None and (entry.node.id in bodies or entry.node.id in by_node):
                entry.kind = ""
            elif entry.kind in _SCOPED:
                scope = _scope(_scope_kind(entry), entry.node, entry.captures, entry.settings)
                entry.scope = by_node.setdefault(entry.node.id, scope)
        self.entries = [entry for entry in self.entries if entry.kind]
        for node, captures, pattern in parsed.each("function"):
            if node.id not in by_node:
                scope = _scope(FUNCTION, node, captures, pattern.settings)
                by_node[node.id] = self.functions[node.id] = scope
        blocks = parsed.nodes("scope")
        blocks += [node for _, found, _ in parsed.each("local") for node in found.get("within", ())]
        for node in blocks:
            if node.id not in by_node and node.id not in bodies:
                by_node[node.id] = Scope(BLOCK, node.start_byte, node.end_byte, node, {})
        return list(by_node.values())

    def _nest(self, parsed: Parsed, syntax: Syntax, lowering: LoweringContext) -> None:
        names: dict[Scope, str] = {}
        if syntax.scopes.namespace:
            self.file.namespace = syntax.scopes.namespace(lowering.path, "")
            names = self._namespaces(parsed, lowering)
        self.scopes += names
        self.scopes.sort(key=lambda scope: (scope.start, -scope.end, scope.kind))
        written: dict[Scope, str] = {}
        for scope in self.scopes:
            parent = scope.parent = self.regions.around(scope.start)
            scope.namespace = parent.namespace
            if scope.kind == NAMESPACE and syntax.scopes.namespace:
                outer = written.get(parent.enclosing(NAMESPACE), "")
                outer = "" if "absolute" in scope.settings else outer
                written[scope] = ".".join(filter(None, (outer, names[scope])))
                scope.namespace = syntax.scopes.namespace(lowering.path, written[scope])
            self.regions.enter(scope.start, scope.end, scope)
        self.regions.close()

    def _namespaces(self, parsed: Parsed, lowering: LoweringContext) -> dict[Scope, str]:
        """One without a body lasts to the next of its sort, or to the end of the file."""
        names: dict[Scope, str] = {}
        open_ended: Scope | None = None
        found = {node.id: (node.start_byte, node, c, p) for node, c, p in parsed.each("namespace")}
        for start, node, captures, pattern in sorted(found.values(), key=itemgetter(0)):
            scope = Scope(NAMESPACE, start, node.end_byte, node, pattern.settings)
            if "body" not in captures:
                if open_ended and "nests" not in pattern.settings:
                    open_ended.end = start
                scope.end, open_ended = self.file.end + 1, scope
            name = captured(captures, "name")
            names[scope] = _QUALIFIER.sub(".", lowering.text(name)).strip(".") if name else ""
        return names


def _entries(parsed: Parsed) -> list[OutlineEntry]:
    entries: dict[int, OutlineEntry] = {}
    for main in ("alias", "local", "extension", "definition"):
        for capture, settings, matches in parsed.patterns.get(main, ()):
            kind = capture.rpartition(".")[2]
            for captures in matches:
                node = captures[capture][0]
                for name in captures.get("name", ABSENT):
                    place = name or node
                    if known := entries.get(identity := place.id):
                        known.captures = captures | known.captures
                        known.settings = settings | known.settings
                    else:
                        start = place.start_byte
                        entries[identity] = OutlineEntry(
                            kind, node, name, start, captures, settings
                        )
    return sorted(entries.values(), key=attrgetter("start"))


def _scope_kind(entry: OutlineEntry) -> int:
    if entry.kind in FUNCTION_KINDS:
        return FUNCTION
    # A type that stands for another has type parameters, and no members of its own.
    is_alias = entry.kind == "type" and "body" not in entry.captures and "type" in entry.captures
    return BLOCK if is_alias else CLASS


def _scope(kind: int, node: Node, captures: Captures, settings: Settings) -> Scope:
    # In some grammars the body follows the definition's node and is not inside it.
    body = captures.get("body", ABSENT)[0]
    end = max(node.end_byte, body.end_byte) if body else node.end_byte
    scope = Scope(kind, node.start_byte, end, node, settings)
    scope.parameter_list = captures.get("parameters", ABSENT)[0]
    if kind == FUNCTION:
        scope.body_start = body.start_byte if body else 0
        scope.result = captures.get("type", ABSENT)[0]
    return scope
