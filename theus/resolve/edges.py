"""Collect one file's edges: one for each pair and kind, with all of its lines."""

from collections.abc import Iterable

from theus.model.declarations import EntityUse
from theus.model.graph import EXACT, Edge, Evidence, Node, combined
from theus.model.ids import entity_id, file_id, symbol_id, symbol_prefix
from theus.resolve.item_tree import Definition


def node_id(definition: Definition) -> str:
    if not definition.id:
        definition.id = symbol_id(definition.tree.path, definition.key)
    return definition.id


def _in_order(lines: list[int]) -> tuple[int, ...]:
    return tuple(sorted(set(lines)) if len(lines) > 1 else lines)


class Edges:
    def __init__(self, path: str) -> None:
        self._path = path
        self._prefix = symbol_prefix(path)
        self._edges: dict[tuple[str, str, str, str], Evidence] = {}
        self._entities: dict[str, Node] = {}

    def references(
        self, sites: dict[str, list[int]], target: Definition, kind: str, confidence: str
    ) -> None:
        """`sites` has the lines for each key of a symbol, and under "" the file's own."""
        identity, prefix, edges = node_id(target), self._prefix, self._edges
        for key, lines in sites.items():
            source = prefix + key if key and "%" not in key else self._source(key)
            edge = (source, identity, "references", kind)
            if edge in edges or source == identity:
                self.between(source, identity, kind, confidence, lines)
            else:
                edges[edge] = (confidence, lines.copy())

    def between(
        self, source: str, target: str, kind: str, confidence: str, lines: Iterable[int]
    ) -> None:
        # Only a call can usefully lead back to where it is.
        if source != target or kind == "call":
            self._add((source, target, "references", kind), confidence, lines)

    def contains(self, owner: Definition, member: Definition) -> None:
        self._add((node_id(owner), node_id(member), "contains", ""), None, ())

    def imports(self, path: str, line: int) -> None:
        if path and path != self._path:
            self._add((self._source(""), file_id(path), "imports", ""), None, (line,))

    def imports_package(self, package: str, line: int) -> None:
        self.to_entity(EntityUse("imports", "package", package, "", line))

    def to_entity(self, use: EntityUse) -> None:
        identity = entity_id(use.kind, use.name)
        # A package is known by its name within its ecosystem.
        label = use.name.partition("/")[2] if use.kind == "package" else use.name
        signature = f"{use.kind} {use.name}"
        node = Node(identity, "entity", use.kind, label, None, None, None, None, signature, "")
        self._entities[identity] = node
        if use.type == "references":
            self.between(self._source(use.source), identity, "use", EXACT, (use.line,))
        else:
            self._add((self._source(use.source), identity, use.type, ""), None, (use.line,))

    def finish(self) -> tuple[list[Edge], list[Node]]:
        edges = [
            Edge(source, target, type_, kind or None, _in_order(lines), confidence)
            for (source, target, type_, kind), (confidence, lines) in self._edges.items()
        ]
        return edges, [self._entities[identity] for identity in sorted(self._entities)]

    def _source(self, key: str) -> str:
        return symbol_id(self._path, key) if key else file_id(self._path)

    def _add(
        self, key: tuple[str, str, str, str], confidence: str | None, lines: Iterable[int]
    ) -> None:
        known, found = self._edges.get(key), (confidence, list(lines))
        self._edges[key] = combined(known, found) if known else found
