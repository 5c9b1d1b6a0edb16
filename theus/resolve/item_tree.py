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
    holder_of,
    inner_namespace,
    lookup_key,
    names_key,
    signed,
)
from theus.model.expressions import Expression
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


_DECODER = Decoder(_Stored)
_PRELUDES: dict[Path, ItemTree] = {}


class ItemTree:
    """One file. A prelude is an item tree without a path."""

    def __init__(self, path: str, declarations: bytes) -> None:
        stored = _DECODER.decode(declarations)
        language = language_named(stored.language)
        assert language and language.syntax, stored.language
        self.path, self.syntax, self.rules = path, language.syntax(), _rules(stored.language)
        self.language = stored.language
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
        self._by_parent: dict[int, list[Definition]] | None = None

    def children(self, parent: int) -> list[Definition]:
        if self._by_parent is None:
            self._by_parent = {}
            for definition in self.definitions:
                self._by_parent.setdefault(definition.parent, []).append(definition)
        return self._by_parent.get(parent, [])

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


def automatic_key(path: str) -> int:
    return lookup_key(path, "", "automatic")


def prelude_of(tree: ItemTree) -> ItemTree | None:
    """Languages that share a prelude share its very classes."""
    file = tree.syntax.prelude
    if file and file not in _PRELUDES:
        _PRELUDES[file] = ItemTree("", encode(read_prelude(file, tree.language, tree.syntax)))
    return _PRELUDES[file] if file else None


@cache
def _rules(language_name: str) -> ModuleRules:
    language = language_named(language_name)
    return language.modules() if language and language.modules else ModuleRules()
