"""What a file can name where files are included as text, and linked afterwards.

Invariant: a prototype that a file includes stands for its body, wherever that is written.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from theus.model.declarations import CLASS_KINDS, PROTOTYPE, STATIC, TOP, WILDCARD
from theus.model.expressions import Op
from theus.resolve.item_tree import Definition, ItemTree
from theus.resolve.overrides import same_parameters
from theus.resolve.values import ImportedModule, Value

if TYPE_CHECKING:
    from theus.resolve.evaluator import Evaluator


class TranslationUnit(NamedTuple):
    """A file with all that it includes."""

    paths: set[str]
    # The namespaces that any of them opens.
    opened: list[Value]
    # Whether nothing is included that the repository lacks.
    is_whole: bool


def translation_unit(evaluator: Evaluator, path: str) -> TranslationUnit:
    return evaluator.memo.recall(_follow_includes, evaluator, path) or TranslationUnit(
        {path}, [], False
    )


def reachable(evaluator: Evaluator, tree: ItemTree, rivals: list[Definition]) -> list[Definition]:
    """Those of a namespace's namesakes that the file can mean."""
    included = translation_unit(evaluator, tree.path)
    seen = [rival for rival in rivals if rival.tree.path in included.paths]
    linked = [d for d in rivals if d.tree.path not in included.paths and not d.flags & STATIC]
    if not seen:
        # A class is often named before it is included; anything else may be a library's.
        return [d for d in linked if included.is_whole or d.kind in CLASS_KINDS]
    prototypes = [d for d in seen if d.flags & PROTOTYPE and not d.flags & STATIC]
    linked += _qualified(evaluator, prototypes[0]) if prototypes else []
    return seen + [d for d in linked if any(is_body_of(evaluator, d, p) for p in prototypes)]


def prototypes_of(evaluator: Evaluator, body: Definition) -> list[Definition]:
    """The declarations of a definition that its own file includes."""
    tree, namespace = body.tree, body.namespace
    rivals: list[Definition] = []
    if owner := evaluator.hierarchy.owner(body):
        rivals = evaluator.trees.members_of(owner, body.name)
    elif body.owner and isinstance(named := evaluator.declared(tree, body.owner), ImportedModule):
        namespace = named.module.namespace
    if namespace is not None:
        paths = translation_unit(evaluator, tree.path).paths
        found = evaluator.names.namespace_members(tree.syntax.family, namespace, body.name)
        rivals = [rival for rival in found if rival.tree.path in paths]
    return [d for d in rivals if d.flags & PROTOTYPE and is_body_of(evaluator, body, d)]


def is_body_of(evaluator: Evaluator, body: Definition, prototype: Definition) -> bool:
    if body.flags & PROTOTYPE or body.kind == "macro":
        return False
    return not body.tree.syntax.members.overloads or same_parameters(evaluator, body, prototype)


def _qualified(evaluator: Evaluator, prototype: Definition) -> list[Definition]:
    """Namesakes that are written outside the prototype's namespace, with its name before theirs."""
    if not prototype.namespace:
        return []
    family, last = prototype.tree.syntax.family, prototype.namespace.rpartition(".")[2]
    found = evaluator.trees.declaring(prototype.name, "attached", family, last)
    return [d for d in found if d.owner_name == last and not evaluator.hierarchy.owner(d)]


def _follow_includes(evaluator: Evaluator, path: str) -> TranslationUnit:
    queue, paths, is_whole = [path], {path}, True
    opened: dict[str, Value] = {}
    while queue:
        for wildcard in evaluator.trees.members(queue.pop(), TOP, WILDCARD):
            source = evaluator.declared(wildcard.tree, wildcard.value)
            op, written = wildcard.tree.expressions[wildcard.value][:2]
            if op == Op.NAMESPACE and source:
                opened[written] = source
            elif not isinstance(source, ImportedModule) or source.module.file is None:
                is_whole = False
            elif source.module.file not in paths:
                paths.add(source.module.file)
                queue.append(source.module.file)
    return TranslationUnit(paths, list(opened.values()), is_whole)
