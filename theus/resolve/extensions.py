"""Choose among the extensions of a name that are in scope, by the type that they extend.

Invariant: a true member comes before an extension. An extension either names the type that it
extends, or is a static function that takes the receiver as its first argument.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter
from typing import TYPE_CHECKING

from theus.model.declarations import EXTENDS, EXTENSION_MARK, FUNCTION_KINDS, PROPERTY, lookup_key
from theus.model.expressions import Expression, Op
from theus.resolve.calls import check_overloads, takes
from theus.resolve.item_tree import Definition, ItemTree, prelude_of
from theus.resolve.values import (
    EXTERNAL,
    MAYBE_EXTERNAL,
    ClassOf,
    Found,
    ImportedModule,
    Instance,
    Named,
    TypeVariable,
    Value,
    bound_of,
    choices_of,
)

if TYPE_CHECKING:
    from theus.resolve.evaluator import Evaluator

# Distances beyond that of any ancestor: an extension of every type, and one that only may fit.
_ANY, _PERHAPS = 1000, 2000


def extended(
    evaluator: Evaluator, owner: Value | None, member: Value | None, in_scope: Value | None
) -> Value | None:
    """`member`, with the extensions that fit `owner` as further overloads."""
    if not isinstance(in_scope, Named) or isinstance(owner, ImportedModule):
        return member
    own = member if isinstance(member, Named) else None
    if own and own.found[0][0].kind not in FUNCTION_KINDS:
        return member
    ranked = _ranked(evaluator, owner, in_scope.found)
    fitting = tuple([found for distance, found in ranked if distance < _PERHAPS])
    if not fitting and ranked and not own:
        # A receiver that could be any of several extended types gets none of them.
        fitting = tuple([found for _, found in ranked])
        is_one_type = len({(d.tree, d.extends) for d, _ in fitting}) == 1
        if not is_one_type or (owner is None and _may_be_member(evaluator, fitting[0][0])):
            return member
    if not fitting:
        return member
    if own:
        joined = Named(own.found + fitting, own.instance, own.receiver, True)
        joined.others = own.others
        return joined
    return Named(fitting, in_scope.instance, owner, True)


def static_extended(
    evaluator: Evaluator,
    tree: ItemTree,
    owner: Value | None,
    member: Value | None,
    name: str,
    size: int | None,
) -> Value | None:
    """`member`, or the static functions that fit `owner` if no method takes `size` arguments."""
    if isinstance(member, Named):
        if size is None or not all(_is_refused(method, size) for method, _ in member.found):
            return member
        member = MAYBE_EXTERNAL
    if owner is None or isinstance(owner, ClassOf | ImportedModule):
        return member
    in_scope = evaluator.memo.recall(_static_in_scope, evaluator, tree, name) or ()
    # The receiver is an argument, so the choice of an overload weighs those that only may fit.
    fitting = tuple([found for _, found in _ranked(evaluator, owner, in_scope)])
    return Named(fitting, inferred=True) if fitting else member


def takes_receiver(callee: Value | None) -> bool:
    """Whether `static_extended` gave this. Named through its class, it would have an instance."""
    return (
        isinstance(callee, Named)
        and callee.instance is None
        and bool(callee.found[0][0].flags & EXTENDS)
    )


def is_for_another_type(
    evaluator: Evaluator, tree: ItemTree, call: Expression, extension: Definition
) -> bool:
    """Whether it extends one outside type, and is called on another, which may have the method."""
    member = tree.expressions[call[3]] if call[0] == Op.CALL else call
    if member[0] != Op.MEMBER or evaluator.value(tree, member[3], evaluator.bodies) is not EXTERNAL:
        return False
    taken = extension.parameters[0]
    names = {tree.written_name(member[3]), extension.tree.written_name(taken)}
    return len(names - {""}) == 2 and evaluator.declared(extension.tree, taken) is EXTERNAL


def _is_refused(method: Definition, size: int) -> bool:
    is_ours = method.tree.path and method.kind in FUNCTION_KINDS
    return bool(is_ours) and not method.flags & PROPERTY and not takes(method, size)


def _static_in_scope(evaluator: Evaluator, tree: ItemTree, name: str) -> list[Found]:
    declared = evaluator.trees.declaring(name, "method", tree.syntax.family)
    found = [d for d in declared if d.flags & EXTENDS and d.parent >= 0 and d.parameters]
    return [(d, None) for d in found if evaluator.names.sees(tree, d.tree.definitions[d.parent])]


def _ranked(
    evaluator: Evaluator, owner: Value | None, extensions: Sequence[Found]
) -> list[tuple[int, Found]]:
    check_overloads(len(extensions))
    distances = [(_distance(evaluator, owner, found[0]), found) for found in extensions]
    return sorted([(d, found) for d, found in distances if d is not None], key=itemgetter(0))


def _distance(evaluator: Evaluator, owner: Value | None, extension: Definition) -> int | None:
    """How far the extended type is above the receiver's, or None if it cannot be above it."""
    evaluator.trees.touch(extension)
    is_static = extension.flags & EXTENDS
    written = evaluator.declared(
        extension.tree, extension.parameters[0] if is_static else extension.extends
    )
    wanted, given = _plain(written), _plain(owner)
    if wanted is None and isinstance(written, TypeVariable):
        return _ANY
    if isinstance(wanted, Instance) and wanted.of.name == extension.tree.syntax.members.top_type:
        return _ANY
    if given is None or (is_static and given is MAYBE_EXTERNAL):
        return _PERHAPS
    if not isinstance(given, Instance):
        is_ours = isinstance(wanted, Instance) and wanted.of.tree.path
        return None if is_ours else _PERHAPS
    linearization = evaluator.hierarchy.linearization(given.of)
    if not isinstance(wanted, Instance):
        return _PERHAPS if linearization.is_open and (is_static or given.of.tree.path) else None
    for distance, view in enumerate(linearization.ancestors):
        # Languages of one family each have a prelude, and mean the same by its names.
        are_built_in = not view.of.tree.path and not wanted.of.tree.path
        if view.of is wanted.of or (are_built_in and view.of.name == wanted.of.name):
            return distance
    return None


def _plain(value: Value | None) -> Value | None:
    value = value.instance if isinstance(value, ClassOf) else choices_of(value)[0]
    return bound_of(value)


def _may_be_member(evaluator: Evaluator, extension: Definition) -> bool:
    name, prelude = extension.name.removeprefix(EXTENSION_MARK), prelude_of(extension.tree)
    key = lookup_key("method", extension.tree.syntax.family, name)
    return bool((prelude and name in prelude.by_name) or evaluator.trees.paths_declaring(key))
