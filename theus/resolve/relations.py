"""The edges that a file's definitions give by themselves, with no reference to spell them."""

from collections.abc import Callable

from theus.model.declarations import ADDED_BASE, AUTOMATIC, PROTOTYPE, PROVIDED, PROVIDER
from theus.model.graph import EXACT, INFERRED
from theus.resolve import inclusion, overrides
from theus.resolve.edges import Edges, node_id
from theus.resolve.evaluator import Evaluator
from theus.resolve.item_tree import Definition, ItemTree
from theus.resolve.losses import Losses
from theus.resolve.values import Instance

_ROLE = PROVIDED | PROVIDER


class Relations:
    def __init__(self, evaluator: Evaluator, tree: ItemTree, edges: Edges, losses: Losses) -> None:
        self._evaluator, self._tree, self._edges, self._losses = evaluator, tree, edges, losses

    def link(self) -> None:
        definitions = self._tree.definitions
        for definition in definitions:
            if relate := self._relation_of(definition):
                with self._losses:
                    relate(definition)
        if self._tree.syntax.scopes.includes:
            for definition in definitions:
                with self._losses:
                    self._tie(definition)
        if takers := [d for d in definitions if d.flags & _ROLE == PROVIDED and d.key]:
            with self._losses:
                self._automatic(takers)

    def _relation_of(self, definition: Definition) -> Callable[[Definition], None] | None:
        if definition.key and (definition.kind == "method" or definition.owner):
            return self._member
        if definition.key and definition.bases and self._tree.syntax.members.structural:
            return self._embedding
        return self._added_base if definition.name == ADDED_BASE else None

    def _tie(self, body: Definition) -> None:
        """A definition fulfils its declarations."""
        if body.key and not body.flags & PROTOTYPE:
            for prototype in inclusion.prototypes_of(self._evaluator, body):
                if prototype.key:
                    self._edges.references({body.key: []}, prototype, "override", EXACT)

    def _automatic(self, takers: list[Definition]) -> None:
        tree = self._tree
        for provider in self._evaluator.names.automatic(tree):
            if provider.key:
                self._edges.references(
                    {taker.key: [] for taker in takers}, provider, "use", INFERRED
                )
        for provider in tree.definitions:
            if provider.flags & AUTOMATIC and provider.parent >= 0 and provider.key:
                keys = [taker.key for taker in takers if taker.parent == provider.parent]
                self._edges.references({key: [] for key in keys}, provider, "use", INFERRED)

    def _added_base(self, added: Definition) -> None:
        owner, base = self._evaluator.hierarchy.owner(added), self._evaluator.value_of(added)
        if owner and owner.key and isinstance(base, Instance) and base.of.key:
            self._edges.between(node_id(owner), node_id(base.of), "inherit", EXACT, ())

    def _embedding(self, owner: Definition) -> None:
        if owner.kind == "struct":
            for interface in overrides.implemented_by_bases(self._evaluator, owner):
                if interface.key:
                    self._edges.between(node_id(owner), node_id(interface), "inherit", INFERRED, ())

    def _member(self, member: Definition) -> None:
        evaluator, edges = self._evaluator, self._edges
        owner = evaluator.hierarchy.owner(member)
        if owner is None:
            return
        if member.owner and owner.key and owner.tree.path:
            edges.contains(owner, member)
        if member.kind != "method":
            return
        for base in overrides.overridden(evaluator, member, owner):
            if base.key and base.tree.path:
                edges.references({member.key: []}, base, "override", EXACT)
        if self._tree.syntax.members.structural:
            for wanted in overrides.implemented(evaluator, member, owner):
                interface = wanted.tree.definitions[wanted.parent]
                if wanted.key and interface.key and owner.key:
                    edges.references({member.key: []}, wanted, "override", INFERRED)
                    edges.between(node_id(owner), node_id(interface), "inherit", INFERRED, ())
