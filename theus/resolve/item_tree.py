"""Files' declarations, loaded when first needed. Each look into them is recorded."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.msgpack import Decoder, encode

from theus.languages.modules import ModuleRules
from theus.languages.registry import language_named
from theus.model.declarations import (
    AUTOMATIC,
    CLASS_KINDS,
    DETACHED,
    TOP,
    Declaration,
    Flow,
    Flows,
    heirs_key,
    holder_of,
    inner_namespace,
    lookup_key,
    names_key,
    signed,
)
from theus.model.expressions import Expression, Op
from theus.resolve.memo import Memo
from theus.resolve.prelude import read_prelude
from theus.resolve.repository import Repository


class Definition(Declaration, eq=False):
    """A declaration that knows where it is."""

    tree: Any = None
    index: int = 0
    id: str = ""
    # Of the question about its name in its file, once that has been asked.
    lookup: int = 0
    # Where types are namespaces: the one that this is, in all the files that reopen it.
    opens: str = ""


class _Stored(Struct, array_like=True):
    language: str
    expressions: list[Expression]
    definitions: list[Definition]
    flows: Flows | None


# In place of a holder's name, the file itself.
TOP_LEVEL = "<top>"

_DECODER = Decoder(_Stored)
_PRELUDES: dict[Path, ItemTree] = {}


class ItemTree:
    """One file. A prelude is an item tree without a path."""

    def __init__(self, path: str, declarations: bytes) -> None:
        stored = _DECODER.decode(declarations)
        language = language_named(stored.language)
        assert language and language.syntax, stored.language
        self.path, self.syntax, self.rules = path, language.syntax(), rules_of(stored.language)
        self.language, self.flows = stored.language, stored.flows
        self.expressions, self.definitions = stored.expressions, stored.definitions
        self.declared = len(self.expressions)
        self.by_name: dict[str, list[Definition]] = {}
        for index, definition in enumerate(self.definitions):
            definition.tree, definition.index = self, index
            if definition.parent != DETACHED or definition.owner:
                self.by_name.setdefault(definition.name, []).append(definition)
        if path and self.syntax.members.namespace_types:
            for definition in self.definitions:
                if definition.namespace is not None and definition.kind in CLASS_KINDS:
                    definition.opens = inner_namespace(definition)
        # The fields of each object literal that was looked into.
        self.records: dict[int, dict[str, list[int]]] = {}
        self._by_parent: dict[int, list[Definition]] | None = None

    def children(self, parent: int) -> list[Definition]:
        if self._by_parent is None:
            self._by_parent = {}
            for definition in self.definitions:
                self._by_parent.setdefault(definition.parent, []).append(definition)
        return self._by_parent.get(parent, [])

    def written_name(self, index: int) -> str:
        """The name of the type that an expression is, or is written to be of; else ""."""
        op, text, _, *children = self.expressions[index]
        if op in (Op.INSTANCE, Op.CLASS_OF, Op.HELD, Op.TYPE_VARIABLE):
            return self.written_name(children[0])
        return text if op in (Op.GLOBAL, Op.IMPLICIT) and text[:1].isupper() else ""

    def may_be_passed(self, index: int) -> bool:
        """Whether an expression may come to what a caller passes, whatever else it may."""
        found, seen = [index], {index}
        for each in found:
            op, _, is_narrowed, *children = self.expressions[each]
            if op == Op.ARGUMENT:
                return True
            if op in (Op.HELD, Op.UNION) or (op == Op.FIRST and not is_narrowed):
                found += (child for child in children if child not in seen)
                seen.update(children)
        return False

    @cached_property
    def by_base(self) -> dict[str, list[Definition]]:
        heirs: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            for name in definition.base_names:
                heirs.setdefault(name, []).append(definition)
        return heirs

    @cached_property
    def names_by_holder(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for definition in self.definitions:
            names.setdefault(holder_of(definition, self.definitions), []).append(definition.name)
        return names


class ItemTrees:
    def __init__(self, repository: Repository, memo: Memo) -> None:
        self._repository, self._memo = repository, memo
        self._paths = repository.paths()
        self._loaded: dict[str, ItemTree | None] = {}

    def get(self, path: str) -> ItemTree | None:
        if path not in self._loaded:
            declarations = self._repository.declarations(path) if path in self._paths else b""
            self._loaded[path] = ItemTree(path, declarations) if declarations else None
        return self._loaded[path]

    def touch(self, definition: Definition) -> None:
        if not definition.lookup:
            definition.lookup = lookup_key(definition.tree.path, definition.name)
        self._memo.lookups.append(definition.lookup)

    def members(self, path: str, parent: int, name: str) -> list[Definition]:
        self._memo.lookups.append(lookup_key(path, name))
        tree = self.get(path)
        return [d for d in tree.by_name.get(name, ()) if d.parent == parent] if tree else []

    def members_of(self, holder: Definition, name: str) -> list[Definition]:
        tree: ItemTree = holder.tree
        self._memo.lookups.append(lookup_key(tree.path, name))
        found, index = tree.by_name.get(name), holder.index
        return [d for d in found if d.parent == index] if found else []

    def all_members(self, holder: Definition) -> list[Definition]:
        self._memo.lookups.append(members_key(holder.tree.path, holder.name))
        members: list[Definition] = holder.tree.children(holder.index)
        return members

    def top_level(self, path: str) -> list[Definition]:
        self._memo.lookups.append(members_key(path, TOP_LEVEL))
        tree = self.get(path)
        return tree.children(TOP) if tree else []

    def attached_beside(self, holder: Definition) -> list[Definition]:
        """The members that are written outside a type of this name, in its own file."""
        self._memo.lookups.append(members_key(holder.tree.path, holder.name))
        detached = holder.tree.children(DETACHED)
        return [d for d in detached if d.owner and d.owner_name == holder.name]

    def automatic(self, path: str) -> list[Definition]:
        self._memo.lookups.append(automatic_key(path))
        tree = self.get(path)
        return [d for d in tree.children(TOP) if d.flags & AUTOMATIC] if tree else []

    def declaring(self, name: str, *question: str) -> list[Definition]:
        """The definitions of a name in each file that answers one of the shared questions."""
        found: list[Definition] = []
        paths = self.paths_declaring(lookup_key(*question, name))
        self._memo.spend(len(paths))
        for path in paths:
            if tree := self.get(path):
                found += tree.by_name.get(name, ())
        return found

    def flows_in(self, tree: ItemTree, name: str) -> Sequence[Flow]:
        self._memo.lookups.append(own_flows_key(tree.path, name))
        return tree.flows.get(name, ()) if tree.flows else ()

    def extending(self, base: Definition) -> list[Definition]:
        """The types with a base of that one's name."""
        paths = self.paths_declaring(heirs_key(base.tree.syntax.family, base.name))
        self._memo.spend(len(paths))
        trees = filter(None, map(self.get, paths))
        return [heir for tree in trees for heir in tree.by_base.get(base.name, ())]

    def member_names(self, family: str, holder: str) -> set[str]:
        """The names of the members of a type that is a namespace, in all files."""
        names: set[str] = set()
        for path in self.paths_declaring(names_key(family, holder)):
            if tree := self.get(path):
                names.update(tree.names_by_holder.get(holder, ()))
        return names

    def paths_declaring(self, key: int) -> Sequence[str]:
        self._memo.lookups.append(key)
        return self._repository.declaring(signed(key))


def members_key(path: str, holder: str) -> int:
    return lookup_key(path, holder, "members")


def own_flows_key(path: str, name: str) -> int:
    return lookup_key(path, name, "flows")


def automatic_key(path: str) -> int:
    return lookup_key(path, "", "automatic")


def prelude_of(tree: ItemTree) -> ItemTree | None:
    """Languages that share a prelude share its very classes."""
    file = tree.syntax.prelude
    if file and file not in _PRELUDES:
        _PRELUDES[file] = ItemTree("", encode(read_prelude(file, tree.language, tree.syntax)))
    return _PRELUDES[file] if file else None


@cache
def rules_of(language_name: str) -> ModuleRules:
    language = language_named(language_name)
    return language.modules() if language and language.modules else ModuleRules()
