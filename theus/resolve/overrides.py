"""Edges that no expression spells: overrides, unwritten interfaces, and far-off members."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from theus.model.declarations import CONFORMS, CONSTRUCTOR, FUNCTION_KINDS, PROTOTYPE, STATIC
from theus.model.expressions import CALLED
from theus.resolve.item_tree import Definition
from theus.resolve.memo import LimitError
from theus.resolve.values import ClassOf, Instance, Named, Value

if TYPE_CHECKING:
    from theus.resolve.evaluator import Evaluator

# A name that this many files give to methods says too little to be matched with interfaces.
_MAX_INTERFACES = 200


def overridden(evaluator: Evaluator, method: Definition, owner: Definition) -> Iterator[Definition]:
    """The nearest method of the same name through each base."""
    syntax = method.tree.syntax
    if method.name == CONSTRUCTOR or (syntax.members.overloads and method.flags & STATIC):
        return
    if method.owner and not method.flags & CONFORMS:
        namesakes = evaluator.hierarchy.attached(owner, method.name)
        if any(namesake.flags & CONFORMS for namesake in namesakes):
            return
    for base in evaluator.hierarchy.linearization(owner).bases:
        if syntax.members.structural and base.of.kind != "interface":
            continue
        side = ClassOf(base) if syntax.members.mixins and method.flags & STATIC else base
        found = evaluator.members.find(side, method.name, CALLED)
        rivals = [d for d, _ in found.found] if isinstance(found, Named) else []
        rivals = [rival for rival in rivals if rival.kind in FUNCTION_KINDS]
        if syntax.members.overloads:
            rivals = [rival for rival in rivals if same_parameters(evaluator, method, rival)]
        if syntax.scopes.includes:
            # Calls lead to the body, so that is where an override has to be found from.
            holder = evaluator.hierarchy.owner
            rivals = [rival for rival in rivals if holder(rival) is holder(rivals[0])]
            rivals.sort(key=lambda rival: rival.flags & PROTOTYPE)
        yield from rivals[:1]


def implemented(
    evaluator: Evaluator, method: Definition, owner: Definition
) -> Iterator[Definition]:
    """The methods of each interface whose every method the owner has."""
    if owner.kind == "interface":
        return
    family = method.tree.syntax.family
    for count, wanted in enumerate(evaluator.trees.declaring(method.name, "abstract", family)):
        if count == _MAX_INTERFACES:
            raise LimitError(
                f"a method is matched with at most {count} interfaces that have its name"
            )
        if wanted.flags & PROTOTYPE and wanted.parent >= 0 and _is_alike(evaluator, method, wanted):
            interface = wanted.tree.definitions[wanted.parent]
            if evaluator.memo.recall(_satisfies, evaluator, owner, interface):
                yield wanted


def implemented_by_bases(evaluator: Evaluator, owner: Definition) -> Iterator[Definition]:
    """The interfaces that a type has by way of its bases' methods.

    They are found from the methods in each base's own file: one such method is enough.
    """
    trees = evaluator.trees
    for view in evaluator.hierarchy.linearization(owner).ancestors[1:]:
        for method in (*trees.all_members(view.of), *trees.attached_beside(view.of)):
            if method.kind == "method" and method.tree.path:
                for wanted in implemented(evaluator, method, owner):
                    yield wanted.tree.definitions[wanted.parent]


def _satisfies(evaluator: Evaluator, owner: Definition, interface: Definition) -> bool:
    if interface.kind != "interface":
        return False
    for view in evaluator.hierarchy.linearization(interface).ancestors:
        for wanted in evaluator.trees.all_members(view.of):
            found = evaluator.members.find(Instance(owner), wanted.name, CALLED)
            if not isinstance(found, Named) or not _is_alike(evaluator, found.found[0][0], wanted):
                return False
    return True


def _is_alike(evaluator: Evaluator, method: Definition, wanted: Definition) -> bool:
    return same_parameters(evaluator, method, wanted) and _same_type(
        evaluator, (method, method.value), (wanted, wanted.value)
    )


def same_parameters(evaluator: Evaluator, one: Definition, other: Definition) -> bool:
    return len(one.parameters) == len(other.parameters) and all(
        _same_type(evaluator, (one, left), (other, right))
        for left, right in zip(one.parameters, other.parameters, strict=True)
    )


def _same_type(evaluator: Evaluator, *sides: tuple[Definition, int]) -> bool:
    """Only what is known to differ does."""
    left, right = (evaluator.declared(owner.tree, index) for owner, index in sides)
    if left is None or right is None or left.generic or right.generic:
        return True
    translated = evaluator.hierarchy.translated
    return _is_same(left, translated(right, sides[0][0].tree)) or _is_same(
        right, translated(left, sides[1][0].tree)
    )


def _is_same(left: Value | None, right: Value | None) -> bool:
    if isinstance(left, Instance) and isinstance(right, Instance):
        return left.of is right.of
    return type(left) is type(right)
