"""Static functions that are called as methods of their first parameter.

Invariant: one is found only where its namespace or class is in sight, and only for a receiver
that is not known to be of another type.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from theus.model.declarations import EXTENDS, FUNCTION_KINDS, PROPERTY
from theus.resolve.calls import takes
from theus.resolve.item_tree import Definition, ItemTree
from theus.resolve.values import (
    EXTERNAL,
    MAYBE_EXTERNAL,
    ClassOf,
    ImportedModule,
    Instance,
    Named,
    Value,
    bound_of,
    is_known,
)

if TYPE_CHECKING:
    from theus.resolve.evaluator import Evaluator


def find(evaluator: Evaluator, tree: ItemTree, receiver: Value | None, name: str) -> Named | None:
    if receiver is None or isinstance(receiver, ClassOf | ImportedModule):
        return None
    visible = evaluator.memo.recall(_visible, evaluator, tree, name) or ()
    fitting = [(d, None) for d in visible if _accepts(evaluator, d, receiver)]
    return Named(tuple(fitting), inferred=True) if fitting else None


def takes_receiver(callee: Value | None) -> bool:
    """Whether `find` gave this. Named through its class, the function has an instance."""
    return (
        isinstance(callee, Named)
        and callee.instance is None
        and bool(callee.found[0][0].flags & EXTENDS)
    )


def takes_none(methods: Named, size: int) -> bool:
    """Whether these are the repository's methods, and none takes that many arguments."""
    return all(
        d.tree.path and d.kind in FUNCTION_KINDS and not d.flags & PROPERTY and not takes(d, size)
        for d, _ in methods.found
    )


def _visible(evaluator: Evaluator, tree: ItemTree, name: str) -> list[Definition]:
    declared = evaluator.trees.declaring(name, "method", tree.syntax.family)
    found = [d for d in declared if d.flags & EXTENDS and d.parent >= 0 and d.parameters]
    return [d for d in found if evaluator.names.sees(tree, d.tree.definitions[d.parent])]


def _accepts(evaluator: Evaluator, function: Definition, given: Value | None) -> bool:
    evaluator.trees.touch(function)
    wanted = bound_of(evaluator.declared(function.tree, function.parameters[0]))
    given = bound_of(given)
    if isinstance(wanted, Instance):
        if wanted.of.name == function.tree.syntax.members.top_type:
            return True
        if isinstance(given, Instance):
            return evaluator.hierarchy.seen_as(given, wanted.of) is not None
        return given is MAYBE_EXTERNAL or (given is EXTERNAL and not wanted.of.tree.path)
    if wanted is not None and isinstance(given, Instance) and not is_known(wanted):
        return evaluator.hierarchy.linearization(given.of).is_open
    return True
