"""What a call picks, returns and expects: overloads and simple generics."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from theus.model.declarations import FUNCTION_KINDS, HOLDER, PROTOTYPE, VARIADIC
from theus.model.expressions import CALLED, ELEMENT, SELF, VALUE
from theus.resolve.item_tree import Definition
from theus.resolve.memo import LimitError
from theus.resolve.values import (
    EXTERNAL,
    MAYBE_EXTERNAL,
    ClassOf,
    Found,
    Function,
    ImportedModule,
    Instance,
    Named,
    Signature,
    Super,
    Tuple,
    TypeVariable,
    Union,
    Value,
    Values,
    bound_of,
    choices_of,
    is_known,
    substitute,
    union,
)

if TYPE_CHECKING:
    from theus.resolve.evaluator import Evaluator

# A function type may name itself as its result.
_MAX_DEPTH = 5
_MAX_OVERLOADS = 256


class Arguments(NamedTuple):
    """A call's arguments, each worked out only if it matters."""

    size: int
    at: Callable[[int], Value | None]
    types: Values = ()
    labels: str = ""


NO_ARGUMENTS = Arguments(0, lambda position: None)


class CallEvaluator:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._hierarchy = evaluator, evaluator.hierarchy

    def result(self, callee: Value | None, arguments: Arguments) -> Value | None:
        if isinstance(callee, ClassOf):
            return self._construct(callee.instance, arguments)
        if isinstance(callee, Union):
            either = union(self.result(choice, arguments) for choice in callee.choices)
            return either if is_known(either) else None
        callee = self._callable(callee)
        if isinstance(callee, Function):
            found = self.choose(callee, arguments)
            definition = found[0]
            result = self._evaluator.value_of(definition)
            if result is None and definition.flags & HOLDER:
                return Instance(definition)
            if result is None or not result.generic:
                return result if result or definition.tree.path else MAYBE_EXTERNAL
            return substitute(result, self._bindings(callee, found, arguments))
        if isinstance(callee, Signature):
            result, bindings = callee.parts[0], dict[str, Value | None]()
            if result and result.generic:
                self._unify_all(callee.parts[1:], arguments, bindings)
            return substitute(result, bindings)
        if isinstance(callee, ClassOf):
            return self._construct(callee.instance, arguments)
        return MAYBE_EXTERNAL if callee is EXTERNAL or callee is MAYBE_EXTERNAL else None

    def invoked(self, callee: Value | None) -> list[Definition]:
        """The functions and classes that calling a value may run."""
        found: list[Definition] = []
        for choice in choices_of(bound_of(callee)):
            if isinstance(choice, ClassOf):
                made = choices_of(bound_of(choice.instance))
                found += [each.of for each in made if isinstance(each, Instance)]
            elif isinstance(function := self._callable(choice), Function):
                bodies = (d for d, _ in function.found if not d.flags & PROTOTYPE)
                found += [next(bodies, function.found[0][0]), *function.alike]
        return found

    def expected(
        self, callee: Value | None, arguments: Arguments, position: int, result: Value | None
    ) -> Value | None:
        """The type of the parameter at `position`, in a call that is to give `result`."""
        callee = self.constructor(callee, arguments) or self._callable(callee)
        if isinstance(callee, Signature):
            return callee.parts[position + 1] if position + 1 < len(callee.parts) else None
        if not isinstance(callee, Function):
            return MAYBE_EXTERNAL if callee is EXTERNAL or callee is MAYBE_EXTERNAL else None
        found = self.choose(callee, arguments, position)
        taken = self._parameters(found[0])
        if not taken or (position >= len(taken) and not found[0].flags & VARIADIC):
            return None
        trails = position == arguments.size - 1 and found[0].tree.syntax.members.trailing_functions
        wanted = taken[-1 if trails else min(position, len(taken) - 1)]
        if wanted and wanted.generic:
            bindings = self._bindings(callee, found, arguments)
            self.unify(result and self._evaluator.value_of(found[0]), result, bindings)
            return substitute(wanted, bindings)
        return wanted

    def signature(self, value: Value | None) -> Signature | None:
        """A function's type, also when it is an interface with one abstract method."""
        if isinstance(value, Union):
            return next(filter(None, map(self.signature, value.choices)), None)
        if isinstance(value, ClassOf):
            return Signature((value.instance,))
        function = self._callable(value)
        if not isinstance(function, Signature | Function) and isinstance(value, Instance):
            function = self._only_method(value)
        if not isinstance(function, Function):
            return function if isinstance(function, Signature) else None
        definition = function.found[0][0]
        whole = Signature((self._evaluator.value_of(definition), *self._parameters(definition)))
        bound = substitute(whole, self._evaluator.members.bindings(function, function.found[0]))
        return bound if isinstance(bound, Signature) else None

    def choose(self, function: Function, arguments: Arguments, callback: int = -1) -> Found:
        """The overload that fits best. The argument at `callback` is a function."""
        choices = function.found
        first = choices[0][0]
        if len(choices) == 1 or not (
            first.flags & PROTOTYPE or first.tree.syntax.members.overloads
        ):
            return choices[0]
        check_overloads(len(choices))
        fitting = [found for found in choices if takes(found[0], arguments.size)] or [choices[0]]
        if arguments.labels:
            fitting = [f for f in fitting if _has_labels(f[0], arguments.labels)] or fitting
        if len(fitting) == 1:
            return fitting[0]
        return max(fitting, key=lambda found: self._fit(found[0], arguments, callback))

    def unify(
        self,
        wanted: Value | None,
        given: Value | None,
        bindings: dict[str, Value | None],
        override: bool = False,
        depth: int = 0,
    ) -> None:
        """Learn the type variables in `wanted` from a value that is given for it."""
        if wanted is None or not wanted.generic or not is_known(given) or depth > _MAX_DEPTH:
            return
        pairs: zip[tuple[Value | None, Value | None]] | None = None
        if isinstance(wanted, TypeVariable):
            known = bindings.get(wanted.name)
            if wanted.name != SELF and (override or not known or isinstance(known, TypeVariable)):
                bindings[wanted.name] = given
        elif isinstance(wanted, Union):
            plain = [choice for choice in wanted.choices if isinstance(choice, TypeVariable)]
            for choice in [c for c in wanted.choices if c not in plain] + plain:
                self.unify(choice, given, bindings, override, depth + 1)
        elif isinstance(wanted, ClassOf) and isinstance(given, ClassOf):
            self.unify(wanted.instance, given.instance, bindings, override, depth + 1)
        elif isinstance(wanted, Tuple) and isinstance(given, Tuple):
            pairs = zip(wanted.items, given.items, strict=False)
        elif isinstance(wanted, Instance) and (seen := self._seen_as(given, wanted.of)):
            pairs = zip(wanted.arguments, seen, strict=False)
        elif isinstance(given, Signature | Function | ClassOf):
            one, other = self.signature(wanted), self.signature(given)
            if one and other:
                pairs = zip(one.parts[:1], other.parts[:1], strict=False)
        for part, value in pairs or ():
            self.unify(part, value, bindings, override, depth + 1)

    def _seen_as(self, given: Value | None, ancestor: Definition) -> Values | None:
        given = bound_of(given)
        if isinstance(given, ClassOf) and isinstance(given.instance, Instance):
            # A class that is passed as a value, where the language wraps it in a type.
            return (given.instance,) if not ancestor.tree.path and not ancestor.bases else None
        seen = self._hierarchy.seen_as(given, ancestor) if isinstance(given, Instance) else None
        if seen is None and not ancestor.tree.path and isinstance(given, Tuple | Union):
            return (self._evaluator.held(self._evaluator.members.find(given, ELEMENT, VALUE)),)
        return seen.arguments if seen else None

    def _callable(self, value: Value | None) -> Value | None:
        evaluator = self._evaluator
        if isinstance(value, ImportedModule):
            value = evaluator.held(evaluator.names.whole(value))
        plain = bound_of(value)
        if isinstance(plain, Instance):
            if plain.of.kind == "type" and plain.of.bases:
                base = evaluator.declared(plain.of.tree, plain.of.bases[0])
                if isinstance(base, Signature):
                    return substitute(base, self._hierarchy.bindings(plain))
            return evaluator.held(
                evaluator.members.find(value, plain.of.tree.syntax.members.call_member, CALLED)
            )
        return plain

    def _only_method(self, instance: Instance) -> Value | None:
        for view in self._hierarchy.linearization(instance.of).ancestors:
            if view.of.kind != "interface":
                return None
            members = self._evaluator.trees.all_members(view.of)
            if abstract := [member for member in members if member.flags & PROTOTYPE]:
                found = self._evaluator.members.find(instance, abstract[0].name, CALLED)
                return found if len(abstract) == 1 else None
        return None

    def constructor(
        self, callee: Value | None, arguments: Arguments = NO_ARGUMENTS
    ) -> Function | None:
        if not isinstance(callee, ClassOf | Super):
            return None
        instance = callee.instance
        instance = instance.bound or instance if isinstance(instance, TypeVariable) else instance
        if not isinstance(instance, Instance):
            return None
        owner = (
            callee
            if isinstance(callee, Super)
            else Instance(instance.of, arguments.types or instance.arguments)
        )
        found = self._evaluator.members.find(
            owner, instance.of.tree.syntax.members.constructor, CALLED
        )
        is_function = isinstance(found, Named) and found.found[0][0].kind in FUNCTION_KINDS
        return found if is_function and isinstance(found, Named) else None

    def _construct(self, instance: Value, arguments: Arguments) -> Value:
        if not isinstance(instance, Instance) or instance.arguments:
            return instance
        if arguments.types:
            return Instance(instance.of, arguments.types)
        names = self._hierarchy.linearization(instance.of).type_parameters if arguments.size else ()
        constructor = self.constructor(ClassOf(instance), arguments) if names else None
        if constructor is None:
            return instance
        found = self.choose(constructor, arguments)
        seen = self._evaluator.members.bindings(constructor, found)
        bindings: dict[str, Value | None] = {}
        taken = [substitute(parameter, seen) for parameter in self._parameters(found[0])]
        self._unify_all(tuple(taken), arguments, bindings)
        return Instance(instance.of, tuple([bindings.get(name) for name in names]))

    def _parameters(self, definition: Definition) -> Values:
        declared = self._evaluator.declared
        self._evaluator.trees.touch(definition)
        return tuple([(p and declared(definition.tree, p)) or None for p in definition.parameters])

    def _bindings(
        self, function: Function, found: Found, arguments: Arguments
    ) -> dict[str, Value | None]:
        definition = found[0]
        bindings = dict(self._evaluator.members.bindings(function, found))
        own = definition.type_parameters
        if not definition.owner and not definition.extends:
            for name in own:
                bindings.pop(name, None)
        bindings.update(zip(own, arguments.types, strict=False))
        learned: dict[str, Value | None] = {}
        if arguments.size:
            self._unify_all(self._parameters(definition), arguments, learned)
        if function.instance and not function.instance.arguments:
            # A type that is named without its arguments leaves them to the call.
            bindings |= {n: v for n, v in learned.items() if type(bindings.get(n)) is TypeVariable}
        return learned | {name: value for name, value in bindings.items() if value}

    def _unify_all(
        self, taken: Values, arguments: Arguments, bindings: dict[str, Value | None]
    ) -> None:
        for position, wanted in enumerate(taken[: arguments.size]):
            if wanted and wanted.generic:
                self.unify(wanted, arguments.at(position), bindings)

    def _fit(self, definition: Definition, arguments: Arguments, callback: int) -> float:
        score = -0.5 if definition.flags & VARIADIC else 0.0
        top_type = definition.tree.syntax.members.top_type
        for position, wanted in enumerate(self._parameters(definition)[: arguments.size]):
            written = bound_of(arguments.at(position))
            given = self._hierarchy.translated(written, definition.tree)
            if isinstance(wanted, Instance) and wanted.of.name == top_type:
                # Anything fits, though less well than it fits a narrower type.
                is_same = isinstance(given, Instance) and given.of is wanted.of
                score += 2 if is_same else 0.25 if given else 0
            elif position == callback or isinstance(given, Signature):
                score += 1 if self.signature(wanted) else -1
            elif isinstance(given, Instance) and isinstance(wanted, Instance):
                if given.of is wanted.of:
                    score += 2
                else:
                    score += 1 if self._hierarchy.seen_as(given, wanted.of) else -2
            elif given is wanted is EXTERNAL and written is not EXTERNAL:
                # A number of one language is a primitive of the other.
                score += 2
            elif EXTERNAL in (given, wanted):
                other = wanted if given is EXTERNAL else given
                score += 1 if other is EXTERNAL else -1 if isinstance(other, Instance) else 0
        return score


def check_overloads(count: int) -> None:
    """Each call is weighed against each overload, so their number has to be bounded."""
    if count > _MAX_OVERLOADS:
        raise LimitError(f"a name with more than {_MAX_OVERLOADS} overloads is not followed")


def _has_labels(definition: Definition, given: str) -> bool:
    """Whether it has them in that order. Parameters with defaults may be left out between."""
    declared = iter(definition.labels.split())
    return all(label in declared for label in given.split())


def takes(definition: Definition, count: int) -> bool:
    return definition.kind in FUNCTION_KINDS and (
        definition.required <= count
        and (count <= len(definition.parameters) or bool(definition.flags & VARIADIC))
    )
