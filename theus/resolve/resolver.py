"""Turn one file's references into edges."""

import sys
from array import array
from collections import Counter
from contextlib import suppress

from msgspec.msgpack import Decoder

from theus.languages.syntax import Syntax
from theus.model.declarations import (
    ADDED_BASE,
    AUTOMATIC,
    CLASS_KINDS,
    FUNCTION_KINDS,
    PROTOTYPE,
    PROVIDED,
    PROVIDER,
    Bodies,
    Import,
    Reference,
    lookup_key,
)
from theus.model.expressions import CALLED, TYPE, VALUE, Expression, Op
from theus.model.facts import Resolution
from theus.model.graph import EXACT, GUESS, INFERRED
from theus.resolve import inclusion, overrides
from theus.resolve.edges import Edges, node_id
from theus.resolve.evaluator import Evaluator
from theus.resolve.memo import TooDeepError
from theus.resolve.repository import Repository
from theus.resolve.targets import testify
from theus.resolve.units import Definition, Unit, prelude_of
from theus.resolve.values import (
    FOREIGN,
    Imported,
    Instance,
    Named,
    Super,
    TypeVariable,
    Value,
    bound_of,
)

_DECODER = Decoder(Bodies)
# With more namesakes than this, a call on an unknown receiver is only counted.
_MAX_GUESSES = 3
# Expressions and chains of definitions are bounded in depth; this is what the bounds need.
_FRAMES = 20000
# A longer list of arguments may have been cut short.
_FEW_ARGUMENTS = 10
_ROLE = PROVIDED | PROVIDER


class Resolver:
    """Serves one state of the repository."""

    def __init__(self, repository: Repository) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
        self._evaluator = Evaluator(repository)

    def resolve(self, path: str, bodies: bytes) -> Resolution:
        evaluator, decoded = self._evaluator, _DECODER.decode(bodies)
        evaluator.memo.start_file()
        edges, unresolved = Edges(path), Counter[str]()
        for use in decoded.entities:
            if not use.unless:
                edges.to_entity(use)
        unit, evaluator.bodies = evaluator.units.get(path), {}
        try:
            if unit:
                unit.expressions += decoded.expressions
                _FileResolver(evaluator, unit, edges, unresolved).run(decoded)
            found, entities = edges.finish()
            testimony = testify(evaluator, path, decoded.clues, found)
        finally:
            if unit:
                del unit.expressions[unit.declared :]
        if unit:
            # An edited file is resolved again anyway.
            evaluator.memo.lookups -= {lookup_key(path, name) for name in unit.by_name}
        lookups = array("Q", sorted(evaluator.memo.lookups))
        if sys.byteorder == "big":
            lookups.byteswap()
        counts = dict(sorted(unresolved.items()))
        return Resolution(found, entities, counts, lookups.tobytes(), testimony)


class _FileResolver:
    def __init__(
        self, evaluator: Evaluator, unit: Unit, edges: Edges, unresolved: Counter[str]
    ) -> None:
        self._evaluator, self._unit, self._seen = evaluator, unit, evaluator.bodies
        self._edges, self._unresolved = edges, unresolved
        self._reached: set[Definition] = set()

    def run(self, bodies: Bodies) -> None:
        for reference in bodies.references:
            try:
                self._reference(reference)
            except TooDeepError:
                self._count(reference, self._unit.expressions[reference.expression])
        for use in bodies.entities:
            with suppress(TooDeepError):
                found = use.unless and self._evaluator.evaluate(self._unit, use.unless, self._seen)
                if use.unless and not isinstance(found, Named):
                    self._edges.to_entity(use)
        for imported in bodies.imports:
            with suppress(TooDeepError):
                self._import(imported)
        for definition in self._unit.definitions:
            if definition.key and (definition.kind == "method" or definition.owner):
                with suppress(TooDeepError):
                    self._member(definition)
            elif definition.key and definition.bases and self._unit.syntax.structural:
                with suppress(TooDeepError):
                    self._embedding(definition)
            elif definition.name == ADDED_BASE:
                with suppress(TooDeepError):
                    self._added_base(definition)
        if self._unit.syntax.includes:
            for definition in self._unit.definitions:
                with suppress(TooDeepError):
                    self._tie(definition)
        if takers := [d for d in self._unit.definitions if d.flags & _ROLE == PROVIDED and d.key]:
            self._automatic(takers)

    def _tie(self, body: Definition) -> None:
        """A definition fulfils its declarations."""
        if body.key and not body.flags & PROTOTYPE:
            for prototype in inclusion.prototypes_of(self._evaluator, body):
                if prototype.key:
                    self._edges.references({body.key: []}, prototype, "override", EXACT)

    def _automatic(self, takers: list[Definition]) -> None:
        unit = self._unit
        for provider in self._evaluator.names.automatic(unit):
            if provider.key:
                self._edges.references(
                    {taker.key: [] for taker in takers}, provider, "use", INFERRED
                )
        for provider in unit.definitions:
            if provider.flags & AUTOMATIC and provider.parent >= 0 and provider.key:
                keys = [taker.key for taker in takers if taker.parent == provider.parent]
                self._edges.references({key: [] for key in keys}, provider, "use", INFERRED)

    def _reference(self, reference: Reference) -> None:
        evaluator, unit, index = self._evaluator, self._unit, reference.expression
        call = expression = unit.expressions[index]
        if expression[0] == Op.CALL:
            index = expression[3]
            expression = unit.expressions[index]
        found = evaluator.evaluate(unit, index, self._seen)
        if type(found) is not Named and found:
            found = self._as_named(found, reference.kind)
        if isinstance(found, Named):
            for one in (found, *found.others):
                self._link(reference, one, call)
        elif reference.kind == "call" and (found is None or found is FOREIGN):
            self._count(reference, expression)
            while expression[0] == Op.IMPLICIT:
                expression = unit.expressions[expression[4]]
            if found is None and expression[0] == Op.MEMBER:
                self._guess(reference, expression)

    def _as_named(self, found: Value, kind: str) -> Value | None:
        if isinstance(found, Super) and kind == "call":
            instance = found.instance
            bound = bound_of(instance)
            if isinstance(bound, Instance):
                bases = self._evaluator.hierarchy.lineage(bound.of).bases
                classes = [base.of for base in bases[:1] if base.of.kind != "interface"]
                return Named(((classes[0], None),)) if classes else found
        return self._evaluator.names.whole(found) if isinstance(found, Imported) else found

    def _link(self, reference: Reference, found: Named, call: Expression) -> None:
        target, kind = found.found[0][0], reference.kind
        if len(found.found) > 1:
            target = self._pick(kind, found, call)
        if target.key and target.unit.path and not self._is_outside_overload(found, call):
            if kind == "type" and target.kind in FUNCTION_KINDS:
                kind = "use"
            self._reached.add(target)
            confidence = INFERRED if found.inferred else EXACT
            self._edges.references(reference.sites, target, kind, confidence)

    def _is_outside_overload(self, found: Named, call: Expression) -> bool:
        """Whether the call has too few arguments for ours, and an outside base may take them."""
        if call[0] != Op.CALL or found.instance is None:
            return False
        size = len(call) - 4 - call[2]
        lacking = (d.kind == "method" and d.required > size for d, _ in found.found)
        differs = size < _FEW_ARGUMENTS and all(lacking) and found.instance.of.unit.syntax.overloads
        return differs and self._evaluator.hierarchy.lineage(found.instance.of).is_open

    def _pick(self, kind: str, found: Named, call: Expression) -> Definition:
        role = {"call": CALLED, "use": VALUE}.get(kind, TYPE)
        rivals = [d for d, _ in found.found if d.roles & role] or [found.found[0][0]]
        target = rivals[0]
        if call[0] == Op.CALL and target.kind in FUNCTION_KINDS:
            arguments = self._evaluator.arguments(self._unit, call, self._seen)
            target = self._evaluator.calls.choose(found, arguments)[0]
        if target.flags & PROTOTYPE:
            # A declaration stands for the body that is written elsewhere for it.
            owner, size = self._evaluator.hierarchy.owner, len(target.parameters)
            if self._unit.syntax.includes:
                rivals = [d for d in rivals if inclusion.is_body_of(self._evaluator, d, target)]
            for rival in rivals:
                has_body = not rival.flags & PROTOTYPE
                if has_body and len(rival.parameters) == size and owner(rival) is owner(target):
                    return rival
        return target

    def _count(self, reference: Reference, expression: Expression) -> None:
        if reference.kind == "call" and expression[1]:
            self._unresolved[expression[1]] += sum(map(len, reference.sites.values()))

    def _guess(self, reference: Reference, member: Expression) -> None:
        """Only a receiver of which nothing is known is guessed at."""
        evaluator, unit = self._evaluator, self._unit
        receiver = evaluator.value(unit, member[3], self._seen)
        if receiver is None or (isinstance(receiver, TypeVariable) and receiver.bound is None):
            for target in (
                evaluator.memo.recall(
                    _namesakes, evaluator, unit.syntax, prelude_of(unit), member[1]
                )
                or ()
            ):
                self._edges.references(reference.sites, target, "call", GUESS)

    def _import(self, imported: Import) -> None:
        evaluator, unit, edges = self._evaluator, self._unit, self._edges
        source = evaluator.evaluate(unit, imported.module, self._seen)
        member = evaluator.evaluate(unit, imported.member, self._seen)
        if isinstance(member, Imported) and member.module.file and isinstance(source, Imported):
            inside = member.module.file.startswith(tuple(f"{f}/" for f in source.module.folders))
            source = member if inside or source.module.file is None else source
        if isinstance(member, Imported) and member.module.namespace is not None:
            source = member
        if isinstance(member, Named) and not (isinstance(source, Imported) and source.module.file):
            source = member
        if isinstance(source, Named):
            edges.imports(source.found[0][0].unit.path, imported.line)
        elif isinstance(source, Imported):
            module = source.module
            if module.file:
                edges.imports(module.file, imported.line)
            elif module.package:
                edges.imports_package(module.package, imported.line)
            elif module.namespace is not None and (source is member or not imported.member):
                folders = tuple(f"{folder}/".lstrip("/") for folder in module.folders) or ""
                for target in self._reached:
                    is_inside = target.unit.path.startswith(folders)
                    if is_inside and self._namespace_of(target) == module.namespace:
                        edges.imports(target.unit.path, imported.line)

    def _namespace_of(self, definition: Definition) -> str | None:
        while definition.namespace is None and (
            owner := self._evaluator.hierarchy.owner(definition)
        ):
            if owner.kind not in CLASS_KINDS and owner.kind != "type":
                break
            definition = owner
            if not definition.owner and definition.parent < 0:
                break
        return definition.namespace

    def _added_base(self, added: Definition) -> None:
        owner, base = self._evaluator.hierarchy.owner(added), self._evaluator.value_of(added)
        if owner and owner.key and isinstance(base, Instance) and base.of.key:
            self._edges.between(node_id(owner), node_id(base.of), "inherit", EXACT, ())

    def _embedding(self, owner: Definition) -> None:
        if owner.kind == "struct":
            for interface in overrides.implemented_by_bases(self._evaluator, owner):
                if interface.key:
                    self._edges.between(node_id(owner), node_id(interface), "inherit", INFERRED, ())

    def _member(self, member: Definition) -> None:
        evaluator, edges = self._evaluator, self._edges
        owner = evaluator.hierarchy.owner(member)
        if owner is None:
            return
        if member.owner and owner.key and owner.unit.path:
            edges.contains(owner, member)
        if member.kind != "method":
            return
        for base in overrides.overridden(evaluator, member, owner):
            if base.key and base.unit.path:
                edges.references({member.key: []}, base, "override", EXACT)
        if self._unit.syntax.structural:
            for wanted in overrides.implemented(evaluator, member, owner):
                interface = wanted.unit.definitions[wanted.parent]
                if wanted.key and interface.key and owner.key:
                    edges.references({member.key: []}, wanted, "override", INFERRED)
                    edges.between(node_id(owner), node_id(interface), "inherit", INFERRED, ())


def _namesakes(
    evaluator: Evaluator, syntax: Syntax, prelude: Unit | None, name: str
) -> list[Definition]:
    if prelude and name in prelude.by_name:
        return []
    paths = evaluator.units.paths_declaring(lookup_key("method", syntax.family, name))
    if len(paths) > _MAX_GUESSES:
        return []
    found = evaluator.units.declaring(name, "method", syntax.family)
    methods = {(d.unit, d.key): d for d in found if d.kind == "method" and d.key}
    return list(methods.values()) if len(methods) <= _MAX_GUESSES else []
