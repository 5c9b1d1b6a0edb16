"""The edges that a file's references and imports give."""

from theus.languages.syntax import Syntax
from theus.model.declarations import (
    CLASS_KINDS,
    FUNCTION_KINDS,
    INDIRECT,
    PROTOTYPE,
    SPECIAL,
    VARIABLE_KINDS,
    Bodies,
    EntityUse,
    Import,
    Reference,
    lookup_key,
)
from theus.model.expressions import CALLED, TYPE, VALUE, Expression, Op
from theus.model.graph import EXACT, GUESS, INFERRED
from theus.resolve import inclusion
from theus.resolve.edges import Edges
from theus.resolve.evaluator import Evaluator
from theus.resolve.extensions import is_for_another_type, takes_receiver
from theus.resolve.item_tree import Definition, ItemTree, prelude_of
from theus.resolve.losses import Losses
from theus.resolve.memo import LimitError
from theus.resolve.values import (
    EXTERNAL,
    MAYBE_EXTERNAL,
    Function,
    ImportedModule,
    Instance,
    Named,
    Super,
    TypeVariable,
    Value,
    bound_of,
    choices_of,
    is_known,
)

# With more namesakes than this, a call on an unknown receiver is only counted.
_MAX_GUESSES = 3
_CALL, _IMPLICIT, _MEMBER = Op.CALL.value, Op.IMPLICIT.value, Op.MEMBER.value
_MATCHING = Op.MATCHING.value
_SPELLED = frozenset({Op.MEMBER, Op.IMPLICIT, Op.GLOBAL, Op.PROVIDED})


class Uses:
    def __init__(self, evaluator: Evaluator, tree: ItemTree, edges: Edges, losses: Losses) -> None:
        self._evaluator, self._tree, self._seen = evaluator, tree, evaluator.bodies
        self._edges, self._losses = edges, losses
        self._reached: dict[Definition, None] = {}
        # The references that may lead further by way of values.
        self.open: list[Reference] = []

    def link(self, bodies: Bodies) -> None:
        for reference in bodies.references:
            try:
                self._reference(reference)
            except LimitError as limit:
                self._losses.note(limit)
                self._count(reference)
        for use in bodies.entities:
            if use.unless:
                with self._losses:
                    self._entity(use)
        # Last, since a namespace's import goes to the files that were reached through it.
        for imported in bodies.imports:
            with self._losses:
                self._import(imported)

    def _entity(self, use: EntityUse) -> None:
        if not isinstance(self._evaluator.evaluate(self._tree, use.unless, self._seen), Named):
            self._edges.to_entity(use)

    def _reference(self, reference: Reference) -> None:
        evaluator, tree, index, kind = (
            self._evaluator,
            self._tree,
            reference.expression,
            reference.kind,
        )
        call = expression = tree.expressions[index]
        if kind == SPECIAL:
            self._operator(reference, expression[1], expression[3])
            return
        if kind == INDIRECT or expression[0] == _MATCHING:
            self.open.append(reference)
            if evaluator.value(tree, index, self._seen) in (None, MAYBE_EXTERNAL):
                self._count(reference)
            return
        if expression[0] == _CALL:
            index = expression[3]
            expression = tree.expressions[index]
        found = evaluator.evaluate(tree, index, self._seen)
        if type(found) is not Named and found:
            found = self._as_named(found, kind)
        if isinstance(found, Named):
            self._link(reference, found, call)
            for other in found.others:
                self._link(reference, other, call)
            is_open = kind == "call" and (
                found.found[0][0].kind in VARIABLE_KINDS or self._has_other_receivers(expression)
            )
        elif kind == "call":
            is_open = is_known(found) or (found is not EXTERNAL and self._may_run(expression, kind))
            if found is None or found is MAYBE_EXTERNAL:
                while expression[0] == _IMPLICIT:
                    expression = tree.expressions[expression[4]]
                if found is None and expression[0] == _MEMBER:
                    self._guess(reference, expression)
                self._count(reference)
        else:
            is_open = found is None and kind == "use" and self._may_run(expression, kind)
        if is_open and tree.syntax.members.flows:
            self.open.append(reference)

    def _may_run(self, name: Expression, kind: str) -> bool:
        """Whether flows could lead to code of ours. They are too costly to follow to data alone."""
        tree = self._tree
        if tree.flows is None or name[0] != _MEMBER:
            return tree.flows is not None
        if self._evaluator.trees.paths_declaring(lookup_key("method", tree.syntax.family, name[1])):
            return True
        prelude = prelude_of(tree)
        return kind == "call" and not (prelude and name[1] in prelude.by_name)

    def _has_other_receivers(self, member: Expression) -> bool:
        """Whether the receiver that is known may be only a default for what callers pass."""
        tree = self._tree
        if member[0] != _MEMBER or tree.flows is None:
            return False
        found = self._evaluator.evaluate(tree, member[3], self._seen)
        if isinstance(found, Named) and (held := found.found[0][0]).kind in VARIABLE_KINDS:
            return bool(held.tree.may_be_passed(held.value))
        return tree.may_be_passed(member[3])

    def _operator(self, reference: Reference, operator: str, operand: int) -> None:
        """Link the special methods that an operator runs. Operands are too many for flows."""
        evaluator = self._evaluator
        for choice in choices_of(bound_of(evaluator.value(self._tree, operand, self._seen))):
            if isinstance(choice, Instance) and choice.of.tree.path:
                for name in self._tree.syntax.operators[operator]:
                    found = evaluator.members.find(choice, name, CALLED)
                    method = found.found[0][0] if isinstance(found, Named) else None
                    if method and method.key and method.tree.path:
                        self._edges.references(reference.sites, method, "use", INFERRED)

    def _as_named(self, found: Value, kind: str) -> Value | None:
        if isinstance(found, Function) and found.found[0][0].kind in VARIABLE_KINDS:
            return Named(found.found, inferred=True)
        if isinstance(found, Super) and kind == "call":
            bound = bound_of(found.instance)
            if isinstance(bound, Instance):
                bases = self._evaluator.hierarchy.linearization(bound.of).bases
                classes = [base.of for base in bases[:1] if base.of.kind != "interface"]
                return Named(((classes[0], None),)) if classes else found
        return self._evaluator.names.whole(found) if isinstance(found, ImportedModule) else found

    def _link(self, reference: Reference, found: Named, call: Expression) -> None:
        target, kind = found.found[0][0], reference.kind
        if len(found.found) > 1:
            target = self._pick(kind, found, call)
        if target.key and target.tree.path and not self._is_external_overload(found, call):
            if kind == "type" and target.kind in FUNCTION_KINDS:
                kind = "use"
            self._reached[target] = None
            confidence = INFERRED if found.inferred else EXACT
            if takes_receiver(found) and is_for_another_type(
                self._evaluator, self._tree, call, target
            ):
                confidence = GUESS
            self._edges.references(reference.sites, target, kind, confidence)

    def _is_external_overload(self, found: Named, call: Expression) -> bool:
        """Whether the call has too few arguments for ours, and an external base may take them."""
        if (
            call[0] != _CALL
            or found.instance is None
            or not found.instance.of.tree.syntax.members.overloads
        ):
            return False
        size = len(call) - 4 - call[2]
        lacking = (d.kind == "method" and d.required > size for d, _ in found.found)
        return all(lacking) and self._evaluator.hierarchy.linearization(found.instance.of).is_open

    def _pick(self, kind: str, found: Named, call: Expression) -> Definition:
        role = {"call": CALLED, "use": VALUE}.get(kind, TYPE)
        rivals = [d for d, _ in found.found if d.roles & role] or [found.found[0][0]]
        target = rivals[0]
        if call[0] == _CALL and target.kind in FUNCTION_KINDS:
            arguments = self._evaluator.arguments(self._tree, call, self._seen)
            target = self._evaluator.calls.choose(found, arguments)[0]
        if target.flags & PROTOTYPE:
            # A declaration stands for the body that is written elsewhere for it.
            owner, size = self._evaluator.hierarchy.owner, len(target.parameters)
            if self._tree.syntax.scopes.includes:
                rivals = [d for d in rivals if inclusion.is_body_of(self._evaluator, d, target)]
            for rival in rivals:
                has_body = not rival.flags & PROTOTYPE
                if has_body and len(rival.parameters) == size and owner(rival) is owner(target):
                    return rival
        return target

    def _count(self, reference: Reference) -> None:
        expressions = self._tree.expressions
        expression = expressions[reference.expression]
        if expression[0] == (Op.HELD if reference.kind == INDIRECT else _CALL):
            expression = expressions[expression[3]]
        if expression[0] in _SPELLED:
            self._losses.count(expression[1], reference)

    def _guess(self, reference: Reference, member: Expression) -> None:
        """Only a receiver of which nothing is known is guessed at."""
        evaluator, tree = self._evaluator, self._tree
        receiver = evaluator.value(tree, member[3], self._seen)
        if receiver is None or (isinstance(receiver, TypeVariable) and receiver.bound is None):
            question = (evaluator, tree.syntax, prelude_of(tree), member[1])
            for target in evaluator.memo.recall(_namesakes, *question) or ():
                self._edges.references(reference.sites, target, "call", GUESS)

    def _import(self, imported: Import) -> None:
        evaluator, tree, edges = self._evaluator, self._tree, self._edges
        source = evaluator.evaluate(tree, imported.module, self._seen)
        member = evaluator.evaluate(tree, imported.member, self._seen)
        if (
            isinstance(member, ImportedModule)
            and member.module.file
            and isinstance(source, ImportedModule)
        ):
            inside = member.module.file.startswith(tuple(f"{f}/" for f in source.module.folders))
            source = member if inside or source.module.file is None else source
        if isinstance(member, ImportedModule) and member.module.namespace is not None:
            source = member
        if isinstance(member, Named) and not (
            isinstance(source, ImportedModule) and source.module.file
        ):
            source = member
        if isinstance(source, Named):
            edges.imports(source.found[0][0].tree.path, imported.line)
        elif isinstance(source, ImportedModule):
            module = source.module
            if module.file:
                edges.imports(module.file, imported.line)
            elif module.package:
                edges.imports_package(module.package, imported.line)
            elif module.namespace is not None and (source is member or not imported.member):
                folders = tuple(f"{folder}/".lstrip("/") for folder in module.folders) or ""
                for target in self._reached:
                    is_inside = target.tree.path.startswith(folders)
                    if is_inside and self._namespace_of(target) == module.namespace:
                        edges.imports(target.tree.path, imported.line)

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


def _namesakes(
    evaluator: Evaluator, syntax: Syntax, prelude: ItemTree | None, name: str
) -> list[Definition]:
    if prelude and name in prelude.by_name:
        return []
    paths = evaluator.trees.paths_declaring(lookup_key("method", syntax.family, name))
    if len(paths) > _MAX_GUESSES:
        return []
    found = evaluator.trees.declaring(name, "method", syntax.family)
    methods = {(d.tree, d.key): d for d in found if d.kind == "method" and d.key}
    return list(methods.values()) if len(methods) <= _MAX_GUESSES else []
