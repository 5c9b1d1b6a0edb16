"""Resolve the refs of a file's entity facts to abstract locations, named alike in all files."""

from functools import cached_property

from msgspec.msgpack import encode

from theus.languages.modules import Module
from theus.model.declarations import CLASS_KINDS
from theus.model.entity_facts import EntityFacts, Reach, Ref, ResolvedFacts, Target
from theus.model.expressions import VALUE, Op
from theus.model.graph import GUESS, Edge
from theus.model.ids import file_id, symbol_id
from theus.resolve.edges import node_id
from theus.resolve.evaluator import Evaluator
from theus.resolve.item_tree import Definition, ItemTree
from theus.resolve.losses import Losses
from theus.resolve.values import ClassOf, Function, ImportedModule, Instance, Value

_MAX_HOPS = 4


def resolve_facts(
    evaluator: Evaluator, path: str, facts: EntityFacts | None, edges: list[Edge], losses: Losses
) -> bytes:
    """`edges` are the file's own, which code without a symbol takes its share of."""
    if facts is None:
        return b""
    return encode(
        ResolvedFacts(
            facts.by_type, list(map(_Targets(evaluator, path, edges, losses).of, facts.refs))
        )
    )


class _Targets:
    def __init__(self, evaluator: Evaluator, path: str, edges: list[Edge], losses: Losses) -> None:
        self._losses = losses
        self._evaluator, self._path, self._edges = evaluator, path, edges
        self._tree = evaluator.trees.get(path)
        self._by_line: dict[tuple[str, int], list[Edge]] | None = None

    def of(self, ref: Ref) -> Target:
        if ref.path and ref.exported and (export := self._export(ref.path, ref.exported)):
            return export
        target = Target() if ref.path is None else self._place(ref.path)
        if self._tree and ref.expression:
            with self._losses:
                evaluated = self._class if ref.is_class else self._evaluated
                target = evaluated(self._tree, ref.expression)
        if ref.site:
            sources = (target.location, *target.sources) if target.location else ()
            target = Target(f"{self._path}@{ref.site[0]}-{ref.site[1]}", sources=sources)
        if ref.parameter >= 0:
            # A call through an interface or a base hands its arguments to this method too.
            bases = tuple(f"{base}#{ref.parameter}" for base in self._bases.get(target.node, ()))
            return Target(target.location and f"{target.location}#{ref.parameter}", bases=bases)
        if ref.inline and not target.node:
            key, first, last = ref.inline
            around = symbol_id(self._path, key) if key else file_id(self._path)
            target.inline, target.reaches = (around, first, last), self._within(around, first, last)
        return target

    @cached_property
    def _bases(self) -> dict[str, list[str]]:
        """The locations that each of the file's methods overrides."""
        bases: dict[str, list[str]] = {}
        for edge in self._edges:
            if edge.kind == "override":
                bases.setdefault(edge.source, []).append(edge.target.partition(":")[2])
        return bases

    def _export(self, path: str, name: str) -> Target | None:
        if self._evaluator.vfs.is_file(path):
            tree, names = self._evaluator.trees.get(path), self._evaluator.names
            with self._losses:
                found = (
                    names.in_module(ImportedModule(Module(path), tree), name, VALUE)
                    if tree
                    else None
                )
                if (definition := self._definition(found)) and definition.key:
                    sources = self._sources(definition)
                    return Target(_location(definition), node_id(definition), sources=sources)
        return None

    def _place(self, path: str) -> Target:
        vfs = self._evaluator.vfs
        if vfs.is_file(path):
            return Target(path, file_id(path))
        return Target(f"{path}/" if vfs.is_folder(path) else "")

    def _evaluated(self, tree: ItemTree, expression: int) -> Target:
        found = self._evaluator.evaluate(tree, expression, self._evaluator.bodies)
        definition, (op, _, number, *_) = self._definition(found), tree.expressions[expression]
        if definition is None:
            file = self._file(found)
            return (
                Target(file, file_id(file))
                if file
                else Target(literal=self._entry(tree, expression))
            )
        if op == Op.DECLARED and tree.definitions[number].key:
            # Of several overloads, it is this very one.
            definition = tree.definitions[number]
        node = node_id(definition) if definition.key else ""
        location, sources = _location(definition), self._sources(definition)
        if definition.kind == "field" and isinstance(found, Function) and found.instance:
            heir, holder = found.instance.of, definition.parent
            if holder >= 0 and heir is not definition.tree.definitions[holder]:
                # Each subclass has its own value in a field that it inherits.
                location, sources = f"{location}@{_location(heir)}", (location, *sources)
        return Target(location, node, definition.literal, sources)

    def _entry(self, tree: ItemTree, expression: int) -> str | None:
        """The string that a constant record has under the keys that the expression ends in."""
        keys: list[str] = []
        while len(keys) < _MAX_HOPS and tree.expressions[expression][0] == Op.MEMBER:
            _, key, _, expression, *_ = tree.expressions[expression]
            keys.insert(0, key)
            found = self._evaluator.evaluate(tree, expression, self._evaluator.bodies)
            if (record := self._definition(found)) and record.literals:
                return dict(record.literals).get(".".join(keys))
        return None

    def _class(self, tree: ItemTree, expression: int) -> Target:
        found = self._evaluator.value(tree, expression, self._evaluator.bodies)
        found = found.instance if isinstance(found, ClassOf) else found
        if not isinstance(found, Instance) or not found.of.tree.path:
            return Target()
        self._evaluator.trees.touch(found.of)
        above = (each.of for each in self._evaluator.hierarchy.above(found.of))
        return Target(
            _location(found.of), bases=tuple(_location(of) for of in above if of.tree.path)
        )

    def _file(self, found: Value | None) -> str | None:
        """The file that a module is, past those that only hand on another."""
        file = None
        for _ in range(_MAX_HOPS):
            if not isinstance(found, ImportedModule) or not found.module.file:
                break
            file = found.module.file
            found = self._evaluator.names.own_whole(file)
        return file

    def _definition(self, found: Value | None) -> Definition | None:
        found = self._evaluator.names.whole(found)
        if not isinstance(found, Function) or not found.found[0][0].tree.path:
            return None
        self._evaluator.trees.touch(found.found[0][0])
        return found.found[0][0]

    def _sources(self, start: Definition) -> tuple[str, ...]:
        """What a variable was set from, or a function hands on, in files that have no facts."""
        sources: list[str] = []
        definition: Definition | None = start
        while definition and definition.kind not in CLASS_KINDS and len(sources) < _MAX_HOPS:
            tree, index = definition.tree, definition.value
            while tree.expressions[index][0] in (Op.HELD, Op.CALL):
                index = tree.expressions[index][3]
            found = self._evaluator.declared_name(tree, index)
            if definition := self._definition(found):
                sources.append(_location(definition))
            elif file := self._file(found):
                sources.append(file)
        return tuple(sources)

    def _within(self, around: str, first: int, last: int) -> tuple[Reach, ...]:
        if self._by_line is None:
            self._by_line = {}
            for edge in self._edges:
                if edge.type == "references" and edge.confidence != GUESS:
                    for line in edge.lines:
                        self._by_line.setdefault((edge.source, line), []).append(edge)
        found: dict[Edge, list[int]] = {}
        for line in range(first, last + 1):
            for edge in self._by_line.get((around, line), ()):
                found.setdefault(edge, []).append(line)
        return tuple(
            Reach(edge.target, edge.kind or "", edge.confidence or "", tuple(lines))
            for edge, lines in found.items()
        )


def _location(definition: Definition) -> str:
    tree = definition.tree
    if definition.key:
        return f"{tree.path}::{definition.key}"
    holder = tree.definitions[definition.parent].name if definition.parent >= 0 else ""
    return f"{tree.path}::{holder}.{definition.name}"
