"""A class's ancestors, in the order in which members are looked up."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from theus.model.declarations import ADDED_BASE, CLASS_KINDS, VARIABLE_KINDS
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
    Union,
    Value,
    bound_of,
    substitute,
)

if TYPE_CHECKING:
    from theus.resolve.evaluator import Evaluator

_MAX_ANCESTORS = 100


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
        found = self._trees.declaring(name, "attached", syntax.family, to.name)
        return [d for d in found if d.owner_name == to.name and self._is_owner(to, d)]

    def owner(self, member: Definition) -> Definition | None:
        if member.parent >= 0:
            holder: Definition = member.tree.definitions[member.parent]
            return holder
        owner = self._evaluator.declared(member.tree, member.owner) if member.owner else None
        return owner.of if isinstance(owner, Instance) else None

    def parts(self, of: Definition) -> list[Definition]:
        """The other declarations of the same type."""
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
        return [part for part in found if part is not of and part.kind in CLASS_KINDS]

    def _is_owner(self, to: Definition, member: Definition) -> bool:
        owner = self.owner(member)
        return owner is to or (owner is not None and owner in self.parts(to))

    def _linearize(self, of: Definition) -> Linearization:
        self._trees.touch(of)
        parts = dict.fromkeys((of, *self.parts(of)))
        written = [(part, base) for part in parts for base in part.bases]
        written += [(added, added.value) for added in self.attached(of, ADDED_BASE)]
        if of.kind in VARIABLE_KINDS and of.value:
            written.append((of, of.value))
        values: list[Value | None] = []
        for part, expression in written:
            value = bound_of(self._evaluator.value(part.tree, expression, {}))
            values += value.choices if isinstance(value, Union) else (value,)
        ahead, lenders = _mixed_in(values, Super), _mixed_in(values, ClassOf)
        if of.tree.syntax.members.mixins:
            values = [v for v in reversed(values) if not isinstance(v, Super | ClassOf)]
            values.sort(key=lambda v: isinstance(v, Instance) and v.of.kind == "class")
        bases = [v for v in values if isinstance(v, Instance) and v.of not in parts]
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
                if isinstance(view, Instance) and view.of not in parts:
                    order.append(view)
        # A shared ancestor comes after all of its descendants.
        last = {view.of: view for view in reversed(order)}
        ancestors = tuple(reversed(last.values()))[:_MAX_ANCESTORS]
        return Linearization(names, ancestors, tuple(bases), is_open, lenders)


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
