"""The entities and edges that entity facts add up to, each under the file that gave rise to it."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from theus.entities.contributions import Contribution, Inline, inline_uses
from theus.entities.fact_index import FactFile, FactIndex
from theus.entities.facts import At
from theus.model.graph import EXACT, Edge, Node
from theus.model.ids import entity_id
from theus.model.paths import shown

# These kinds end in `@<folder>` under a nested manifest.
_SCOPED = frozenset(("route", "model", "command"))
_MAX_NAME = 500


class EntityGraph:
    def __init__(self, facts: FactIndex) -> None:
        self._facts = facts
        self.edges: dict[str, list[Edge]] = defaultdict(list)
        self.nodes: dict[str, dict[str, Node]] = defaultdict(dict)
        # The first declaration of each entity, which is the one that its node shows.
        self.declared: dict[str, Node] = {}
        self._homes: dict[str, str] = {}
        self.failures: list[str] = []
        self._inline: dict[str, list[Inline]] = defaultdict(list)

    def identity(self, file: FactFile, kind: str, name: str) -> str:
        scope = self._facts.scope(file.path) if kind in _SCOPED else ""
        return entity_id(kind, f"{name[:_MAX_NAME]}@{scope}" if scope else name[:_MAX_NAME])

    def declare(
        self,
        file: FactFile,
        at: At,
        kind: str,
        name: str,
        signature: str = "",
        doc: str = "",
        label: str = "",
    ) -> str:
        """Returns the entity's id. Declare the place that its node should show first."""
        identity, label = self.identity(file, kind, name), (label or name)[:_MAX_NAME]
        if identity not in self.declared:
            place = shown(file.path), at.line, at.end_line, file.language
            node = Node(
                identity, "entity", kind, label, *place, signature or f"{kind} {label}", doc
            )
            self.declared[identity] = self.nodes[file.path][identity] = node
            self._homes[identity] = file.path
        self.declare_again(file, at, identity)
        return identity

    def declare_again(self, file: FactFile, at: At, entity: str, doc: str = "") -> None:
        """One more place that declares an entity. Its `doc` counts if the entity has none."""
        self.edges[file.path].append(Edge(file.node(at), entity, "defines", None, (at.line,)))
        if doc and not self.declared[entity].doc:
            node = replace(self.declared[entity], doc=doc)
            self.declared[entity] = self.nodes[self._homes[entity]][entity] = node

    def assume(self, file: FactFile, kind: str, name: str) -> str:
        """The id of an entity that is there whether or not a file declares it."""
        identity, label = self.identity(file, kind, name), name[:_MAX_NAME]
        if identity not in self.declared:
            node = Node(
                identity, "entity", kind, label, None, None, None, None, f"{kind} {label}", ""
            )
            self.nodes[file.path][identity] = node
        return identity

    def use(
        self, file: FactFile, at: At, target: str, kind: str = "use", confidence: str = EXACT
    ) -> None:
        """The code at a place refers to `target`."""
        self.refer(file, file.node(at), target, kind, confidence, (at.line,))

    def refer(
        self,
        file: FactFile,
        source: str,
        target: str,
        kind: str = "use",
        confidence: str = EXACT,
        lines: Iterable[int] = (),
    ) -> None:
        """`lines` are in the source's file, and are dropped if that is not `file`."""
        node = self.declared.get(source)
        lines = tuple(lines) if node is None or node.path == shown(file.path) else ()
        # Scripts count on a call having its lines.
        kind = "use" if kind == "call" and not lines else kind
        if source != target:
            self.edges[file.path].append(
                Edge(source, target, "references", kind, lines, confidence)
            )

    def serve(self, file: FactFile, entity: str, handler: int, besides: int = 0) -> None:
        """The entity uses its handler, or refers to all that an inline handler does.

        `besides` is what it is registered on, which shares a line with it and is no part of it.
        """
        target = file[handler]
        if target.node:
            self.refer(file, entity, target.node)
        elif target.inline:
            is_own = self.declared[entity].path == shown(file.path)
            self._inline[file.path].append(Inline(*target.inline, entity, is_own))
            for reach in target.reaches:
                if reach.target != file[besides].node:
                    self.refer(
                        file, entity, reach.target, reach.kind, reach.confidence, reach.lines
                    )

    def contributions(self) -> dict[str, Contribution]:
        """By path. `finish` has not run: they are finished when those of a file are added up."""
        return {
            path: Contribution(
                self.edges[path], list(self.nodes[path].values()), self._inline[path]
            )
            for path in sorted({*self.edges, *self.nodes, *self._inline})
        }

    def finish(self) -> None:
        for path, handlers in self._inline.items():
            self.edges[path] += inline_uses(self.edges[path], handlers)
