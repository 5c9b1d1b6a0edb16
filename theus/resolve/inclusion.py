"""What a file can name where files are included as text, and linked afterwards.

Invariant: a prototype that a file includes stands for its body, wherever that is written.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from theus.model.declarations import CLASS_KINDS, PROTOTYPE, STATIC, TOP, WILDCARD, lookup_key
from theus.model.expressions import Op
from theus.resolve.item_tree import Definition, ItemTree
from theus.resolve.overrides import same_parameters
from theus.resolve.values import ImportedModule, Value

if TYPE_CHECKING:
    from theus.resolve.evaluator import Evaluator

_FEW_FILES = 4


class TranslationUnit(NamedTuple):
    """A file with all that it includes."""

    paths: set[str]
    # The namespaces that any of them opens.
    opened: list[Value]
    # Whether nothing is included that the repository lacks.
    is_whole: bool


class _Includes(NamedTuple):
    """The same, of a file's own lines."""

    files: tuple[str, ...]
    opened: dict[str, Value]
    is_whole: bool


def translation_unit(evaluator: Evaluator, path: str) -> TranslationUnit:
    return evaluator.memo.recall(_follow_includes, evaluator, path) or TranslationUnit(
        {path}, [], False
    )


def candidates(
    evaluator: Evaluator, tree: ItemTree, namespace: str, name: str, role: int
) -> list[Definition]:
    """Hundreds of files may define a name. They are not loaded if an included one settles it."""
    family = tree.syntax.family
    paths = evaluator.memo.recall(_declaring, evaluator, family, namespace, name) or ()
    if len(paths) > _FEW_FILES:
        seen = [d for d in _included(evaluator, tree, namespace, name) if d.roles & role]
        if seen and not any(map(_has_body_elsewhere, seen)):
            return seen
    return evaluator.names.namespace_members(family, namespace, name) if paths else []


def reachable(evaluator: Evaluator, tree: ItemTree, rivals: list[Definition]) -> list[Definition]:
    """Those of a namespace's namesakes that the file can mean."""
    included = translation_unit(evaluator, tree.path)
    seen = [rival for rival in rivals if rival.tree.path in included.paths]
    linked = [d for d in rivals if d.tree.path not in included.paths and not d.flags & STATIC]
    if not seen:
        # A class is often named before it is included; anything else may be a library's.
        return [d for d in linked if included.is_whole or d.kind in CLASS_KINDS]
    prototypes = [d for d in seen if _has_body_elsewhere(d)]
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
        rivals = _included(evaluator, tree, namespace, body.name)
    return [d for d in rivals if d.flags & PROTOTYPE and is_body_of(evaluator, body, d)]


def is_body_of(evaluator: Evaluator, body: Definition, prototype: Definition) -> bool:
    if body.flags & PROTOTYPE or body.kind == "macro":
        return False
    return not body.tree.syntax.members.overloads or same_parameters(evaluator, body, prototype)


def _included(evaluator: Evaluator, tree: ItemTree, namespace: str, name: str) -> list[Definition]:
    paths = evaluator.memo.recall(_declaring, evaluator, tree.syntax.family, namespace, name)
    included = translation_unit(evaluator, tree.path).paths & (paths or frozenset())
    trees = filter(None, map(evaluator.trees.get, sorted(included)))
    return [d for each in trees for d in each.by_name.get(name, ()) if d.namespace == namespace]


def _declaring(evaluator: Evaluator, family: str, namespace: str, name: str) -> frozenset[str]:
    return frozenset(evaluator.trees.paths_declaring(lookup_key("in", family, namespace, name)))


def _has_body_elsewhere(definition: Definition) -> bool:
    return bool(definition.flags & PROTOTYPE) and not definition.flags & STATIC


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
        if direct := evaluator.memo.recall(_direct_includes, evaluator, queue.pop()):
            queue += [file for file in direct.files if file not in paths]
            paths.update(direct.files)
            opened |= direct.opened
            is_whole = is_whole and direct.is_whole
    return TranslationUnit(paths, list(opened.values()), is_whole)


def _direct_includes(evaluator: Evaluator, path: str) -> _Includes:
    """A header is asked once, however many files come to include it."""
    files: dict[str, None] = {}
    opened, is_whole = dict[str, Value](), True
    for wildcard in evaluator.trees.members(path, TOP, WILDCARD):
        source = evaluator.declared(wildcard.tree, wildcard.value)
        op, written = wildcard.tree.expressions[wildcard.value][:2]
        if op == Op.NAMESPACE and source:
            opened[written] = source
        elif not isinstance(source, ImportedModule) or source.module.file is None:
            is_whole = False
        else:
            files[source.module.file] = None
    return _Includes(tuple(files), opened, is_whole)
