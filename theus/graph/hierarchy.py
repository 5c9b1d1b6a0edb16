"""How nodes are related: files, owners, members, bases, overrides, overloads and constructors.

Invariant: every closure ends on a cycle, and its order depends on ids alone.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache

from theus.graph.spans import nodes_beside
from theus.languages.registry import language_named
from theus.languages.spec import CLASS_NAME
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS
from theus.model.graph import Node, kind_of
from theus.model.ids import file_id
from theus.store.reader import Reader


class SymbolHierarchy:
    """Remembers what it has read, so keep one for as long as its reader."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.node = cache(reader.node)
        self.edges_from = cache(reader.edges_from)
        self.edges_to = cache(reader.edges_to)
        self._is_test_path = cache(self._read_is_test_path)
        self.constructors = cache(self._constructors)
        self.overrides = cache(self._overrides)
        self.descendants = cache(self._descendants)

    def file_of(self, node: Node) -> Node | None:
        return self.node(file_id(node.path or ""))

    def is_in_test_file(self, node: Node) -> bool:
        return self._is_test_path(node.path or "")

    def owner(self, node: Node) -> Node | None:
        """The symbol that contains this one."""
        if node.type != "symbol" or "." not in node.id.partition("::")[2]:
            return None
        # Its id nearly always tells, which spares reading all the edges into a hub.
        if "." not in node.label and (owner := self.node(node.id.rpartition(".")[0])):
            return owner
        return next(iter(self.sources(node, "contains")), None)

    def owners(self, node: Node) -> list[Node]:
        """The symbols around this one, innermost first."""
        return _closure(node, lambda each: filter(None, [self.owner(each)]))

    def enclosing(self, node: Node, kinds: frozenset[str]) -> Node | None:
        """The nearest symbol of these kinds around this one."""
        return next((each for each in self.owners(node) if each.kind in kinds), None)

    def members(self, node: Node) -> list[Node]:
        """In source order. Those of a file are its top-level symbols."""
        found = self.targets(node, "defines" if node.type == "file" else "contains")
        found = [each for each in found if each.type != "entity"]
        return sorted(found, key=lambda n: (n.path != node.path, n.path or "", n.start_line or 0))

    def nested(self, node: Node) -> list[Node]:
        """All that is defined in a function's body, at any depth."""
        return _closure(node, self.members) if node.kind in FUNCTION_KINDS else []

    def overloads(self, node: Node) -> list[Node]:
        """The functions of this name in the same scope, this one included."""
        if node.kind not in FUNCTION_KINDS:
            return [node]
        beside = nodes_beside(self.reader, node)
        return [n for n in beside if n.label == node.label and name_key(n) == name_key(node)]

    def constructed(self, node: Node) -> Node | None:
        """The class whose constructor this is."""
        language = language_named(node.language or "") if node.kind == "method" else None
        if language is None or language.constructor not in (node.label, CLASS_NAME):
            return None
        owner = self.owner(node)
        is_named = language.constructor != CLASS_NAME or (owner and owner.label == node.label)
        return owner if is_named else None

    def own_constructors(self, node: Node) -> list[Node]:
        language = language_named(node.language or "") if node.kind in CLASS_KINDS else None
        if language is None or not language.constructor:
            return []
        label = node.label if language.constructor == CLASS_NAME else language.constructor
        edges = self.edges_from(node.id)
        ids = (e.target for e in edges if e.type == "contains" and label in e.target)
        return [n for n in map(self.node, ids) if n and n.label == label and n.kind == "method"]

    def lineage(self, node: Node) -> list[Node]:
        """The class, then its ancestors, nearest first."""
        return [node, *_closure(node, lambda each: self.targets(each, "inherit"))]

    def heirs(self, node: Node) -> list[Node]:
        """The subclasses that have no constructor but this class's."""
        return _closure(
            node, lambda n: (s for s in self.sources(n, "inherit") if not self.own_constructors(s))
        )

    def overridden(self, node: Node) -> list[Node]:
        """The methods whose calls may run this one instead, nearest first."""
        if node.kind != "method" or self.constructed(node):
            return []
        return _closure(node, lambda each: self.targets(each, "override"))

    def targets(self, node: Node, kind: str) -> list[Node]:
        return self._nodes(e.target for e in self.edges_from(node.id) if kind_of(e) == kind)

    def sources(self, node: Node, kind: str) -> list[Node]:
        return self._nodes(e.source for e in self.edges_to(node.id) if kind_of(e) == kind)

    def _constructors(self, node: Node) -> list[Node]:
        """What a call to the class runs: its own constructors, else those that it inherits."""
        if node.kind not in CLASS_KINDS:
            return []
        lineage = _closure(
            node, lambda n: () if self.own_constructors(n) else self.targets(n, "inherit")
        )
        return [found for each in (node, *lineage) for found in self.own_constructors(each)]

    def _overrides(self, node: Node) -> list[Node]:
        """The methods that a call to this one may run instead, nearest first."""
        if node.kind != "method" or self.constructed(node):
            return []
        return _closure(node, lambda each: self.sources(each, "override"))

    def _descendants(self, node: Node) -> frozenset[Node]:
        """The class and all that inherit from it."""
        return frozenset([node, *_closure(node, lambda each: self.sources(each, "inherit"))])

    def _read_is_test_path(self, path: str) -> bool:
        file = self.node(file_id(path))
        return file is not None and file.kind == "test"

    def _nodes(self, ids: Iterable[str]) -> list[Node]:
        return [node for node in map(self.node, ids) if node]


def name_key(node: Node) -> tuple[str, bool]:
    """Equal for the overloads of one name in one scope, and for nothing else."""
    is_function = node.kind in FUNCTION_KINDS
    return (re.sub(r"~\d+$", "", node.id) if is_function else node.id), is_function


def _closure(start: Node, following: Callable[[Node], Iterable[Node]]) -> list[Node]:
    found, seen = [start], {start.id}
    for node in found:
        for other in following(node):
            if other.id not in seen:
                seen.add(other.id)
                found.append(other)
    return found[1:]
