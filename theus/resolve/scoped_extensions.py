"""Choose among the extensions of a name that are in scope, by the type that they extend.

Invariant: a true member comes before an extension, and a receiver that could be any of several
extended types gets none of them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from theus.model.declarations import EXTENSION_MARK, FUNCTION_KINDS, lookup_key
from theus.resolve.item_tree import Definition, prelude_of
from theus.resolve.values import (
    ClassOf,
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
    ranked = [
        (distance, found)
        for found in in_scope.found
        if (distance := _distance(evaluator, owner, found[0])) is not None
    ]
    ranked.sort(key=lambda pair: pair[0])
    fitting = tuple([found for distance, found in ranked if distance < _PERHAPS])
    if not fitting and ranked and not own:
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


def _distance(evaluator: Evaluator, owner: Value | None, extension: Definition) -> int | None:
    """How far the extended type is above the receiver's, or None if it cannot be above it."""
    evaluator.trees.touch(extension)
    written = evaluator.declared(extension.tree, extension.extends)
    wanted, given = _plain(written), _plain(owner)
    if wanted is None and isinstance(written, TypeVariable):
        return _ANY
    if isinstance(wanted, Instance) and wanted.of.name == extension.tree.syntax.members.top_type:
        return _ANY
    if given is None:
        return _PERHAPS
    if not isinstance(given, Instance):
        is_ours = isinstance(wanted, Instance) and wanted.of.tree.path
        return None if is_ours else _PERHAPS
    linearization = evaluator.hierarchy.linearization(given.of)
    if not isinstance(wanted, Instance):
        return _PERHAPS if linearization.is_open and given.of.tree.path else None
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
