"""Look a member up in a value."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from theus.model.declarations import (
    ALIAS,
    CLASS_KINDS,
    CONFORMS,
    FUNCTION_KINDS,
    HOLDER,
    INCLUDED,
    PROPERTY,
    PROTOTYPE,
    STATIC,
    VARIABLE_KINDS,
)
from theus.model.expressions import CALLED, ELEMENT, INDEXED, SELF, TYPE, VALUE
from theus.resolve.calls import NO_ARGUMENTS
from theus.resolve.item_tree import Definition, ItemTree
from theus.resolve.values import (
    EXTERNAL,
    MAYBE_EXTERNAL,
    Bindings,
    ClassOf,
    Found,
    Function,
    ImportedModule,
    Instance,
    Named,
    ObjectLiteral,
    Super,
    Tuple,
    TypeVariable,
    Union,
    Value,
    bound_of,
    choices_of,
    erased,
    is_known,
    substitute,
    union,
)

if TYPE_CHECKING:
    from theus.resolve.evaluator import Evaluator

_MAX_POINTERS = 4


def in_order(namesakes: list[Definition]) -> list[Definition]:
    """The one that is meant, unless arguments say otherwise, comes first."""
    if len(namesakes) == 1 or namesakes[0].tree.syntax.members.overloads:
        return namesakes
    if namesakes[0].flags & (PROPERTY | PROTOTYPE):
        return namesakes
    # Places in different files are not compared, since no question records them.
    return sorted(namesakes, key=lambda one: (not one.key, one.tree.path, -one.index))


def principal(parts: list[Definition]) -> list[Definition]:
    """Of a type that several files reopen, the parts in a file that is named after it."""

    def is_at_home(part: Definition) -> bool:
        stem: str = part.tree.path.rpartition("/")[2].partition(".")[0]
        return part.kind in CLASS_KINDS and stem.replace("_", "").lower() == part.name.lower()

    return (len(parts) > 1 and list(filter(is_at_home, parts))) or parts


def _is_on_side(member: Definition, static: bool) -> bool:
    """What a type's namespace holds, or is only assigned, is on both sides."""
    return member.namespace is not None or not member.key or bool(member.flags & STATIC) == static


class Members:
    def __init__(self, evaluator: Evaluator, base: Members | None = None) -> None:
        """Which class has a member is worked out once, by the `base` if there is one."""
        self._in_classes = (base or self)._inherited
        self._evaluator, self._trees = evaluator, evaluator.trees
        self._hierarchy, self._recall = evaluator.hierarchy, evaluator.memo.recall

    def find(
        self, owner: Value | None, name: str, role: int, receiver: Value | None = None
    ) -> Value | None:
        """`receiver` is what the member's own `self` stands for, if that is not `owner`."""
        if isinstance(owner, Instance):
            found = self._of_instance(owner, name, role, receiver or owner, False, False)
            rules = owner.of.tree.syntax.members
            if rules.dereference:
                return self._through_pointers(owner, name, role, found)
            if found is None and role == CALLED and name.startswith(rules.accessor_prefixes):
                return self._generated_accessor(owner, name)
            return found
        if isinstance(owner, TypeVariable):
            return self.find(owner.bound, name, role, receiver or owner)
        if isinstance(owner, ImportedModule):
            return self._evaluator.names.in_module(owner, name, role)
        if owner is None or owner is EXTERNAL or owner is MAYBE_EXTERNAL:
            return owner
        if isinstance(owner, (ClassOf, Super)):
            return self._of_class(owner, name, role)
        if isinstance(owner, Union):
            return self._of_union(owner, name, role)
        if isinstance(owner, ObjectLiteral):
            # An object may spread itself, by way of a declaration.
            if owner.expression < owner.tree.declared:
                return self._recall(self._of_record, owner.tree, owner.expression, name, role)
            return self._of_record(owner.tree, owner.expression, name, role)
        if isinstance(owner, Tuple) and name in (ELEMENT, INDEXED):
            return union(owner.items)
        if isinstance(owner, Function):
            for definition, _ in owner.found:
                if definition.flags & HOLDER or definition.kind not in FUNCTION_KINDS:
                    return self._of_class(ClassOf(Instance(definition)), name, role)
        return MAYBE_EXTERNAL

    def matching(self, owner: Value | None, pattern: str) -> Value | None:
        """The functions of a class, its descendants, a module or an object that fit `start*end`."""
        owners = (erased(o.instance if isinstance(o, ClassOf) else o) for o in choices_of(owner))
        found: list[Definition] = []
        for each in owners:
            if isinstance(each, Instance):
                found += self._recall(self._matching_members, each.of, pattern) or ()
            elif isinstance(each, ImportedModule) and each.module.file:
                found += self._fitting(self._trees.top_level(each.module.file), pattern)
            elif isinstance(each, ObjectLiteral):
                names = self._fields(each.tree, each.expression)
                fitting = (name for name in names if fnmatchcase(name, pattern))
                held = (self._evaluator.held(self.find(each, name, VALUE)) for name in fitting)
                found += [d for one in held for d in self._evaluator.calls.invoked(one)]
        return Function(((found[0], None),), alike=tuple(found[1:])) if found else None

    def _matching_members(self, of: Definition, pattern: str) -> list[Definition]:
        above = [view.of for view in self._hierarchy.linearization(of).ancestors]
        holders = (*above, *self._hierarchy.descendants(of))
        return self._fitting([d for one in holders for d in self._trees.all_members(one)], pattern)

    def _fitting(self, members: list[Definition], pattern: str) -> list[Definition]:
        """A variable stands for the function that it holds."""
        self._evaluator.memo.spend(len(members))
        found = []
        for member in members:
            if fnmatchcase(member.name, pattern):
                held = self._evaluator.held(Named(((member, None),)))
                found += self._evaluator.calls.invoked(held)
        return found

    def bindings(self, function: Function, found: Found) -> Bindings:
        """What the type variables in a member's declaration stand for."""
        (definition, view), instance = found, function.instance
        bindings: dict[str, Value | None] = {}
        if view and instance and view.arguments:
            seen = substitute(view, self._hierarchy.bindings(instance))
            if isinstance(seen, Instance):
                bindings.update(self._hierarchy.bindings(seen))
                if definition.owner:
                    written = self._evaluator.declared(definition.tree, definition.owner)
                    self._evaluator.calls.unify(written, seen, bindings, override=True)
        if function.receiver:
            bindings[SELF] = function.receiver
            if definition.extends:
                written = self._evaluator.declared(definition.tree, definition.extends)
                self._evaluator.calls.unify(written, function.receiver, bindings)
        return bindings

    def _declared_in(self, holder: Definition, name: str) -> Sequence[list[Definition]]:
        """A type's members of one name: a list for each part that has any, the holder's first."""
        syntax = holder.tree.syntax
        if holder.opens:
            parts = self._recall(self._in_parts, syntax.family, holder.opens, name)
            if not parts:
                return ()
            self._evaluator.memo.spend(len(parts))
            others = [found for part, found in parts.items() if part and part is not holder]
            return [parts.get(holder, []) + parts.get(None, []), *others]
        found = self._trees.members_of(holder, name)
        if syntax.members.attaches:
            found += self._hierarchy.attached(holder, name)
            found.sort(key=lambda definition: definition.flags & CONFORMS)
        return (found,) if found else ()

    def _in_parts(
        self, family: str, namespace: str, name: str
    ) -> dict[Definition | None, list[Definition]]:
        """A reopened type's members by the part that holds them. None holds those of no part."""
        parts: dict[Definition | None, list[Definition]] = {}
        found = self._trees.declaring(name, "in", family, namespace)
        for member in found:
            if (
                member.parent >= 0
                and (part := member.tree.definitions[member.parent]).opens == namespace
            ):
                parts.setdefault(part, []).append(member)
        loose = principal([member for member in found if member.namespace == namespace])
        if loose := loose + self._hierarchy.attached_to_namespace(family, namespace, name):
            parts[None] = loose
        return parts

    def _generated_accessor(self, owner: Instance, name: str) -> Function | None:
        """Code that compiles may call `getSize` on a type that only has a field `size`."""
        prefix = next(filter(name.startswith, owner.of.tree.syntax.members.accessor_prefixes))
        rest = name.removeprefix(prefix)
        for label in (rest[:1].lower() + rest[1:], name):
            found = self._of_instance(owner, label, VALUE, owner, False, False)
            if isinstance(found, Named) and found.found[0][0].kind in VARIABLE_KINDS:
                return Function(found.found, found.instance, found.receiver)
        return None

    def _through_pointers(
        self, pointer: Instance, name: str, role: int, own: Value | None
    ) -> Value | None:
        """What the repository adds to a built-in pointer yields to the members of its target."""
        is_added = isinstance(own, Named) and own.found[0][0].tree.path and not pointer.of.tree.path
        if isinstance(own, Named) and not is_added:
            return own
        way = pointer.of.tree.syntax.members.dereference
        for _ in range(_MAX_POINTERS):
            method = self._of_instance(pointer, way, CALLED, pointer, False, False)
            if not isinstance(method, Named):
                break
            target = self._evaluator.calls.result(self._evaluator.held(method), NO_ARGUMENTS)
            bound = bound_of(target)
            if target is None or not isinstance(bound, Instance):
                return (
                    self.find(bound, name, role)
                    if isinstance(bound, Union)
                    else bound and MAYBE_EXTERNAL
                )
            found = self._of_instance(bound, name, role, target, False, False)
            if isinstance(found, Named):
                return found
            pointer = bound
        return own

    def _of_class(self, owner: ClassOf | Super, name: str, role: int) -> Value | None:
        inherited, static = isinstance(owner, Super), isinstance(owner, ClassOf)
        receiver = owner.instance
        if isinstance(receiver, ClassOf):
            receiver, static = receiver.instance, True
        instance = bound_of(receiver)
        if not isinstance(instance, Instance):
            return self.find(instance, name, role)
        found = self._of_instance(instance, name, role, receiver, static, inherited)
        if isinstance(found, Named):
            found.inferred = instance is not receiver
        return found

    def _of_instance(
        self, of: Instance, name: str, role: int, receiver: Value, static: bool, inherited: bool
    ) -> Value | None:
        found = self._recall(self._in_classes, of.of, name, role, static, inherited)
        if (companion := of.of.tree.syntax.members.companion) and (
            static or not isinstance(found, tuple)
        ):
            holders = self._recall(self._in_classes, of.of, companion, VALUE, True, False)
            if isinstance(holders, tuple) and name != of.of.tree.syntax.members.constructor:
                shared = self._recall(self._in_classes, holders[0][0], name, role, False, False)
                if isinstance(shared, tuple):
                    found, of = shared, Instance(holders[0][0])
        if not isinstance(found, tuple):
            return found
        first = found[0][0]
        if first.kind == ALIAS:
            return self._evaluator.declared_name(first.tree, first.value)
        return Named(found, of, receiver, True)

    def _inherited(
        self, of: Definition, name: str, role: int, static: bool, inherited: bool
    ) -> tuple[Found, ...] | Value | None:
        # A type's bases are often named through it, so its own constants do not wait for them.
        if of.opens and role & TYPE and not inherited:
            has_name = name in (self._recall(self._names, of, False) or ())
            if has_name and (own := self._choose(self._declared_in(of, name), role, static)):
                return tuple([(definition, Instance(of)) for definition in own])
        linearization, syntax = self._hierarchy.linearization(of), of.tree.syntax
        overloads, mixins = syntax.members.overloads, syntax.members.mixins
        found: list[Found] = []
        assigned: list[Found] = []
        ancestors: Sequence[Instance] = linearization.ancestors
        if of.opens and (named := self._recall(self._ancestors_with_names, of, static, inherited)):
            ancestors = [view for view, names in named if names is None or name in names]
        elif inherited:
            ancestors = self._hierarchy.above(of)
        hides = syntax.members.hides_interfaces and of.kind != "interface"
        for view in ancestors:
            if found and hides and view.of.kind == "interface":
                continue
            declared = self._declared_in(view.of, name)
            own = self._choose(declared, role, static) if declared else []
            if not own:
                if static and mixins and (lent := self._lent(view.of, name, role)):
                    return lent
                continue
            if self._says_nothing(own[0]):
                assigned = assigned or [(own[0], view)]
                continue
            if found and own[0].kind not in FUNCTION_KINDS:
                continue
            found += [(definition, view) for definition in own]
            if not overloads or own[0].kind not in FUNCTION_KINDS:
                break
        if found or assigned:
            return tuple(found or assigned)
        if of.kind in VARIABLE_KINDS:
            return self.find(self._evaluator.value_of(of), name, role)
        for alias in self._trees.members_of(of, INCLUDED) if of.kind == "module" else ():
            if is_known(passed_on := self.find(self._evaluator.value_of(alias), name, role)):
                return passed_on
        return MAYBE_EXTERNAL if linearization.is_open else None

    def _ancestors_with_names(
        self, of: Definition, static: bool, inherited: bool
    ) -> list[tuple[Instance, set[str] | None]]:
        """A type may have a hundred mixins, and few of them need be asked for any one name."""
        hierarchy = self._hierarchy
        ancestors = hierarchy.above(of) if inherited else hierarchy.linearization(of).ancestors
        return [(view, self._recall(self._names, view.of, static)) for view in ancestors]

    def _names(self, of: Definition, static: bool) -> set[str] | None:
        """The names that a type may have, without its ancestors'. None if they are not known."""
        if not of.opens:
            return None
        names = self._recall(self._own_names, of.tree.syntax.family, of.opens) or set()
        for lender in self._hierarchy.linearization(of).lenders if static else ():
            lent = self._recall(self._ancestors_with_names, lender.of, False, False)
            if lent is None or any(more is None for _, more in lent):
                return None
            names = names.union(*[more or () for _, more in lent])
        return names

    def _own_names(self, family: str, namespace: str) -> set[str]:
        attached = self._trees.member_names(family, "." + namespace.rpartition(".")[2])
        return self._trees.member_names(family, namespace) | attached

    def _choose(
        self, parts: Sequence[list[Definition]], role: int, static: bool
    ) -> list[Definition]:
        """The namesakes that fit, from the first part of a type that says something of them."""
        fallback: list[Definition] = []
        for declared in parts:
            own = [d for d in declared if d.roles & role]
            if own and own[0].tree.syntax.members.mixins:
                own = [d for d in own if _is_on_side(d, static)]
            if len(own) > 1 and not own[0].tree.syntax.members.overloads:
                own = in_order([d for d in own if bool(d.flags & STATIC) == static] or own)
            if own and (len(parts) == 1 or not self._says_nothing(own[0])):
                return own
            fallback = fallback or own
        return fallback

    def _says_nothing(self, member: Definition) -> bool:
        """A field that is only assigned yields to a base that says what it holds."""
        is_assigned = not member.key and member.kind in VARIABLE_KINDS
        return is_assigned and not is_known(self._evaluator.value_of(member))

    def _lent(self, to: Definition, name: str, role: int) -> tuple[Found, ...] | None:
        for lender in self._hierarchy.linearization(to).lenders:
            found = self._recall(self._in_classes, lender.of, name, role, False, False)
            if isinstance(found, tuple):
                return found
        return None

    def _of_union(self, owner: Union, name: str, role: int) -> Value | None:
        found = [self.find(choice, name, role) for choice in owner.choices]
        names = [value for value in found if isinstance(value, Named)]
        if not names:
            return union(found)
        names.sort(key=lambda one: not one.found[0][0].tree.path)
        first = Named(names[0].found, names[0].instance, names[0].receiver, True)
        first.others = tuple(names[1:])
        return first

    def _of_record(self, tree: ItemTree, record: int, name: str, role: int) -> Value | None:
        evaluator, fields = self._evaluator, self._fields(tree, record)
        if name == INDEXED and name not in fields:
            evaluator.memo.spend(len(fields))
            given = (each[0] for label, each in fields.items() if label)
            return union(evaluator.held(evaluator.declared_name(tree, each)) for each in given)
        for label in (name, ""):
            for expression in fields.get(label, ()):
                found = evaluator.declared_name(tree, expression)
                found = found if label else self.find(evaluator.held(found), name, role)
                if isinstance(found, Named):
                    return Named(found.found, found.instance, found.receiver, True)
                if label or is_known(found):
                    return found
        return None

    def _fields(self, tree: ItemTree, record: int) -> dict[str, list[int]]:
        """Those under "" are the objects that it spreads."""
        if record not in tree.records:
            fields = tree.records[record] = {}
            for index in tree.expressions[record][3:]:
                _, label, _, expression = tree.expressions[index]
                fields.setdefault(label, []).append(expression)
        return tree.records[record]
