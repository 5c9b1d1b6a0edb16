"""A class's ancestors, in the order in which members are looked up."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import dropwhile, islice
from typing import TYPE_CHECKING, NamedTuple

from theus.model.declarations import ADDED_BASE, ALIAS, CLASS_KINDS, VARIABLE_KINDS
from theus.model.expressions import SELF, TYPE
from theus.resolve.item_tree import Definition, ItemTree, prelude_of
from theus.resolve.values import (
    EXTERNAL,
    NO_BINDINGS,
    Bindings,
    ClassOf,
    Instance,
    Super,
    TypeVariable,
    Value,
    Values,
    bound_of,
    choices_of,
    substitute,
)

if TYPE_CHECKING:
    from theus.resolve.evaluator import Evaluator

_MAX_ANCESTORS, _MAX_DESCENDANTS = 100, 150


class Linearization(NamedTuple):
    """Each ancestor has its type arguments in terms of the class's own parameters."""

    type_parameters: tuple[str, ...]
    ancestors: tuple[Instance, ...]
    bases: tuple[Instance, ...]
    # Whether some ancestor is not the repository's, and may have members of its own.
    is_open: bool
    # The types whose instances' members are members of the class itself.
    lenders: tuple[Instance, ...] = ()


class Hierarchy:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._trees = evaluator, evaluator.trees
        self._recall = evaluator.memo.recall

    def linearization(self, of: Definition) -> Linearization:
        return self._recall(self._linearize, of) or Linearization((), (Instance(of),), (), False)

    def above(self, of: Definition) -> list[Instance]:
        """The ancestors in which `super` looks."""
        ancestors = self.linearization(of).ancestors
        if of.tree.syntax.members.mixins:
            return list(dropwhile(lambda view: view.of is not of, ancestors))[1:]
        parts = {of, *self.parts(of, _MAX_ANCESTORS)}
        return [view for view in ancestors if view.of not in parts]

    def is_below(self, of: Definition, ancestor: Definition) -> bool:
        """Whether it is that type, or inherits from it."""
        wanted = _identity(ancestor)
        return any(_identity(view.of) == wanted for view in self.linearization(of).ancestors)

    def descendants(self, of: Definition) -> list[Definition]:
        """Those in the files that take part in flows; none if they are too many."""
        return self._recall(self._find_descendants, of) or []

    def members_below(self, of: Definition, name: str, role: int) -> list[Definition]:
        """The members of that name which the type's descendants declare."""
        return self._recall(self._find_members_below, of, name, role) or []

    def _find_descendants(self, of: Definition) -> list[Definition]:
        found, seen = [of], {of}
        for base in found:
            for heir in self._trees.extending(base):
                if heir not in seen and self.is_below(heir, base):
                    seen.add(heir)
                    found.append(heir)
                    if len(found) > _MAX_DESCENDANTS:
                        return []
        return found[1:]

    def _find_members_below(self, of: Definition, name: str, role: int) -> list[Definition]:
        members = (d for heir in self.descendants(of) for d in self._trees.members_of(heir, name))
        return [member for member in members if member.roles & role and member.kind != ALIAS]

    def bindings(self, instance: Instance) -> Bindings:
        if not instance.arguments:
            return NO_BINDINGS
        names = instance.of.type_parameters or self.linearization(instance.of).type_parameters
        return dict(zip(names, instance.arguments, strict=False))

    def seen_as(self, instance: Instance, ancestor: Definition) -> Instance | None:
        if instance.of is ancestor:
            return instance
        for view in self.linearization(instance.of).ancestors:
            if view.of is ancestor:
                seen = substitute(view, self.bindings(instance))
                return seen if isinstance(seen, Instance) else None
        return None

    def translated(self, value: Value | None, into: ItemTree) -> Value | None:
        """A built-in type of another language of the family, as the prelude of `into` has it."""
        if not isinstance(value, Instance) or value.of.tree.path:
            return value
        if value.of.tree is prelude_of(into):
            return value
        for view in self.linearization(value.of).ancestors:
            is_top = view.of.name == view.of.tree.syntax.members.top_type
            name = (is_top and into.syntax.members.top_type) or view.of.name
            if found := self._evaluator.names.builtin(into, name, TYPE):
                return Instance(found.found[0][0], value.arguments)
        return EXTERNAL

    def attached(self, to: Definition, name: str) -> list[Definition]:
        """Members that are written outside their type."""
        syntax = to.tree.syntax
        if not syntax.members.attaches:
            return []
        if to.opens:
            return self.attached_to_namespace(syntax.family, to.opens, name)
        found = self._trees.declaring(name, "attached", syntax.family, to.name)
        return [d for d in found if d.owner_name == to.name and self._is_owner(to, d)]

    def attached_to_namespace(self, family: str, namespace: str, name: str) -> list[Definition]:
        last = namespace.rpartition(".")[2]
        found = self._trees.declaring(name, "attached", family, last)
        owners = [(d, self.owner(d)) for d in found if d.owner_name == last]
        return [d for d, owner in owners if owner and owner.opens == namespace]

    def owner(self, member: Definition) -> Definition | None:
        if member.parent >= 0:
            holder: Definition = member.tree.definitions[member.parent]
            return holder
        owner = self._evaluator.declared(member.tree, member.owner) if member.owner else None
        return owner.of if isinstance(owner, Instance) else None

    def parts(self, of: Definition, most: int | None = None) -> list[Definition]:
        """The other declarations of the same type, or the first `most` of them."""
        tree = of.tree
        if of.kind not in CLASS_KINDS or not of.name or not tree.path:
            return []
        if of.namespace is not None and tree.syntax.members.open_types:
            found = self._evaluator.names.namespace_members(
                tree.syntax.family, of.namespace, of.name
            )
        elif of.parent >= 0 and tree.syntax.members.open_types:
            outer = tree.definitions[of.parent]
            found = [
                member
                for part in (outer, *self.parts(outer))
                for member in self._trees.members_of(part, of.name)
            ]
        elif tree.syntax.scopes.assignment_declares or of.namespace is not None:
            return []
        else:
            found = self._trees.members(tree.path, of.parent, of.name)
        others = (part for part in found if part.kind in CLASS_KINDS and part is not of)
        parts = list(islice(others, most))
        self._evaluator.memo.spend(len(parts) + 1)
        return parts

    def _is_owner(self, to: Definition, member: Definition) -> bool:
        owner = self.owner(member)
        return owner is to or (owner is not None and owner in self.parts(to))

    def _linearize(self, of: Definition) -> Linearization:
        self._trees.touch(of)
        if of.opens:
            # One part stands for all, however many files reopen the type.
            parts, values = [of], self._bases_of([of])
            own_bases = {_identity(v.of) for v in values if isinstance(v, Instance)}
            question = (of.tree.syntax.family, of.namespace, of.name)
            values = self._recall(self._bases_of_all_parts, *question) or values
        else:
            parts, own_bases = list(dict.fromkeys((of, *self.parts(of, _MAX_ANCESTORS)))), set()
            values = self._bases_of(parts) + self._added_bases(of)
            if of.kind in VARIABLE_KINDS and of.value:
                values += self._choices(of, of.value)
        itself = set(map(_identity, parts))
        ahead, lenders = _mixed_in(values, Super), _mixed_in(values, ClassOf)
        if of.tree.syntax.members.mixins:
            values = [v for v in reversed(values) if not isinstance(v, Super | ClassOf)]
            values.sort(key=lambda value: _rank(value, own_bases))
        bases = [v for v in values if isinstance(v, Instance) and _identity(v.of) not in itself]
        is_open = len(bases) < len(values) or not of.tree.path
        names = of.type_parameters or _type_variables(bases)
        own = tuple([TypeVariable(name, None) for name in names])
        order = [view for mixin in ahead for view in self.linearization(mixin.of).ancestors]
        order += [Instance(part, own) for part in parts]
        for base in bases:
            linearization = self.linearization(base.of)
            bindings = self.bindings(base)
            is_open = is_open or (
                linearization.is_open and bool(base.of.tree.path or base.of.bases)
            )
            for ancestor in linearization.ancestors:
                view = substitute(ancestor, bindings)
                if isinstance(view, Instance) and _identity(view.of) not in itself:
                    order.append(view)
        # A shared ancestor comes after all of its descendants.
        last = {_identity(view.of): view for view in reversed(order)}
        ancestors = tuple(reversed(last.values()))[:_MAX_ANCESTORS]
        # A member of one that is left out is then sought in vain, and its calls are counted.
        is_open = is_open or len(last) > _MAX_ANCESTORS
        return Linearization(names, ancestors, tuple(bases), is_open, lenders)

    def _bases_of_all_parts(self, family: str, namespace: str, name: str) -> list[Value | None]:
        found = self._evaluator.names.namespace_members(family, namespace, name)
        parts = [part for part in found if part.opens]
        self._evaluator.memo.spend(len(found))
        values = self._bases_of(parts) + [v for one in parts[:1] for v in self._added_bases(one)]
        distinct = {_identity(v.of) if isinstance(v, Instance) else v: v for v in values}
        return list(distinct.values())

    def _bases_of(self, parts: list[Definition]) -> list[Value | None]:
        return [v for part in parts for base in part.bases for v in self._choices(part, base)]

    def _added_bases(self, to: Definition) -> list[Value | None]:
        return [v for one in self.attached(to, ADDED_BASE) for v in self._choices(one, one.value)]

    def _choices(self, definition: Definition, base: int) -> Values:
        return choices_of(bound_of(self._evaluator.value(definition.tree, base, {})))


def _identity(part: Definition) -> Hashable:
    return part.opens or part


def _rank(base: Value | None, own_bases: set[Hashable]) -> int:
    """Mixins come first, then the superclass that this part names, then those of other parts."""
    if not isinstance(base, Instance) or base.of.kind != "class":
        return 0
    return 1 if _identity(base.of) in own_bases else 2


def _mixed_in(bases: list[Value | None], how: type[Super | ClassOf]) -> tuple[Instance, ...]:
    given = [base.instance for base in reversed(bases) if isinstance(base, how)]
    plain = [bound_of(one) for one in given]
    return tuple([one for one in plain if isinstance(one, Instance)])


def _type_variables(bases: list[Instance]) -> tuple[str, ...]:
    """A class that declares no type parameters has those of its bases; the last base's lead."""
    names = [
        argument.name
        for base in reversed(bases)
        for argument in base.arguments
        if isinstance(argument, TypeVariable) and argument.name != SELF
    ]
    return tuple(dict.fromkeys(names))
