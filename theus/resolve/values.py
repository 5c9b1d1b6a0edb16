"""What an expression can come to. `None` is a value of which nothing is known."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING

from theus.languages.modules import Module

if TYPE_CHECKING:
    from theus.resolve.item_tree import Definition, ItemTree

# Types can be built to nest without end. Past this many parts, the inner ones are dropped.
_MAX_SIZE = 60
# Nothing is known of a value with more choices than this, so calls on it count as unresolved.
_MAX_CHOICES = 256


class Value:
    __slots__ = ("generic", "size")

    def __init__(self) -> None:
        # Whether a type variable is in it, and how many values are.
        self.generic = False
        self.size = 1

    def _hold(self, parts: Values) -> Values:
        self.generic, self.size = False, 1
        for part in parts:
            if part:
                self.generic |= part.generic
                self.size += part.size
        if self.size <= _MAX_SIZE:
            return parts
        return self._hold(tuple([p if p and p.size == 1 else None for p in parts[: _MAX_SIZE - 1]]))


Values = tuple[Value | None, ...]
Bindings = Mapping[str, Value | None]
NO_BINDINGS: Bindings = {}

# An external name or type, and whatever calling one returns.
# The second may be the repository's after all, so calls on it are counted as unresolved.
EXTERNAL, MAYBE_EXTERNAL = Value(), Value()


class Instance(Value):
    __slots__ = ("arguments", "of")

    def __init__(self, of: Definition, arguments: Values = ()) -> None:
        self.of = of
        self.generic, self.size = False, 1
        self.arguments = arguments and self._hold(arguments)


class ClassOf(Value):
    __slots__ = ("instance",)

    def __init__(self, instance: Value) -> None:
        self.instance, self.generic, self.size = instance, instance.generic, instance.size + 1


class Super(Value):
    """An instance whose members are looked up from its bases on."""

    __slots__ = ("instance",)

    def __init__(self, instance: Value) -> None:
        super().__init__()
        self.instance = instance


class TypeVariable(Value):
    __slots__ = ("bound", "name")

    def __init__(self, name: str, bound: Value | None) -> None:
        self.name = name
        (self.bound,) = self._hold((bound,))
        self.generic = True


class Union(Value):
    __slots__ = ("choices", "identity")

    def __init__(self, choices: dict[Hashable, Value]) -> None:
        self.choices: Values = tuple(choices.values())
        self.identity = frozenset(choices)
        self.generic = any(choice.generic for choice in choices.values())
        # Only the choices of a generic one are ever rebuilt, so only they add up.
        self.size = 1 + (sum if self.generic else max)([each.size for each in choices.values()])


class Tuple(Value):
    __slots__ = ("items",)

    def __init__(self, items: Values) -> None:
        self.items = self._hold(items)


class Signature(Value):
    """A function's type: its result, then its parameters, and what it is called on."""

    __slots__ = ("parts", "receiver")

    def __init__(self, parts: Values, receiver: Value | None = None) -> None:
        held = self._hold((receiver, *parts))
        self.receiver, self.parts = held[0], held[1:]


class ObjectLiteral(Value):
    """An object literal. Its fields are evaluated when they are asked for."""

    __slots__ = ("expression", "tree")

    def __init__(self, tree: ItemTree, expression: int) -> None:
        super().__init__()
        self.tree, self.expression = tree, expression


class ImportedModule(Value):
    """A module or a namespace, as the language of `tree` finds it."""

    __slots__ = ("module", "tree")

    def __init__(self, module: Module, tree: ItemTree) -> None:
        self.generic, self.size = False, 1
        self.module, self.tree = module, tree


# A definition, and its class as the receiver's class inherits it.
Found = tuple["Definition", Instance | None]


class Function(Value):
    """Overloads of one name, and the instance that they were taken from."""

    __slots__ = ("alike", "found", "instance", "receiver")

    def __init__(
        self,
        found: tuple[Found, ...],
        instance: Instance | None = None,
        receiver: Value | None = None,
        alike: tuple[Definition, ...] = (),
    ) -> None:
        self.generic, self.size = False, 1
        self.found, self.instance, self.receiver = found, instance, receiver
        # The others that a name built at run time may pick.
        self.alike = alike


class Named(Function):
    """Definitions of any kind, reached by name: only this makes an edge."""

    __slots__ = ("inferred", "others")

    def __init__(
        self,
        found: tuple[Found, ...],
        instance: Instance | None = None,
        receiver: Value | None = None,
        inferred: bool = False,
    ) -> None:
        self.generic, self.size = False, 1
        self.found, self.instance, self.receiver = found, instance, receiver
        self.inferred, self.alike = inferred, ()
        # What else it may mean: in a union's other choices, or on other platforms.
        self.others: tuple[Named, ...] = ()


def named(definitions: Iterable[Definition]) -> Named:
    return Named(tuple([(definition, None) for definition in definitions]))


def is_known(value: Value | None) -> bool:
    return value is not None and value is not EXTERNAL and value is not MAYBE_EXTERNAL


def is_vague(value: Value | None) -> bool:
    """Whether it is a type variable without a bound, or a container of nothing known."""
    if isinstance(value, TypeVariable):
        return value.bound is None
    return isinstance(value, Instance) and not value.of.tree.path and value.size == 1


def bound_of(value: Value | None) -> Value | None:
    """A type variable's bound. Any other value is itself."""
    return value.bound if isinstance(value, TypeVariable) else value


def choices_of(value: Value | None) -> Values:
    return value.choices if isinstance(value, Union) else (value,)


def union(values: Iterable[Value | None]) -> Value | None:
    choices: list[Value | None] = []
    fallback = None
    for value in values:
        if isinstance(value, Union):
            choices += value.choices
        elif is_known(value):
            choices.append(value)
        else:
            fallback = fallback or value
    if len(choices) < 2:
        return choices[0] if choices else fallback
    distinct = {_identity(choice): choice for choice in choices if choice}
    if len(distinct) > _MAX_CHOICES:
        return None
    # An empty container says nothing beside a filled one.
    for choice in choices:
        if isinstance(choice, Instance) and choice.size > 1 and not choice.of.tree.path:
            distinct.pop((choice.of, *[None] * len(choice.arguments)), None)
            distinct.pop((choice.of,), None)
    return Union(distinct) if len(distinct) > 1 else next(iter(distinct.values()))


def _identity(value: Value | None) -> Hashable:
    """Equal for values that say the same."""
    match value:
        case Instance():
            return (value.of, *map(_identity, value.arguments))
        case ClassOf() | Super():
            return isinstance(value, Super), _identity(value.instance)
        case Function():
            return Function, value.found[0][0], value.alike, _identity(value.instance)
        case TypeVariable():
            return value.name, _identity(value.bound)
        case Tuple():
            return (Tuple, *map(_identity, value.items))
        case Signature():
            return (Signature, *map(_identity, (*value.parts, value.receiver)))
        case ObjectLiteral():
            return value.tree, value.expression
        case ImportedModule():
            return value.module
    return value.identity if isinstance(value, Union) else value


def erased(value: Value | None) -> Value | None:
    """With each type variable's bound in its place, so that it means the same anywhere."""
    if value is None or not value.generic:
        return value
    match value:
        case TypeVariable():
            return erased(value.bound)
        case Instance():
            return Instance(value.of, tuple(map(erased, value.arguments)))
        case ClassOf():
            return class_of(erased(value.instance))
        case Tuple():
            return Tuple(tuple(map(erased, value.items)))
    return union(map(erased, value.choices)) if isinstance(value, Union) else None


def class_of(value: Value | None) -> Value | None:
    return ClassOf(value) if value and is_known(value) and value.size < _MAX_SIZE else value


def substitute(value: Value | None, bindings: Bindings) -> Value | None:
    if value is None or not value.generic or not bindings:
        return value
    if isinstance(value, TypeVariable):
        given = bindings.get(value.name) or value
        # One variable that stands for another still keeps to the other's bound.
        if value.bound and isinstance(given, TypeVariable) and given.bound is None:
            return TypeVariable(given.name, value.bound)
        return given
    if isinstance(value, Instance):
        return Instance(value.of, _each(value.arguments, bindings))
    if isinstance(value, ClassOf):
        return class_of(substitute(value.instance, bindings))
    if isinstance(value, Union):
        return union(_each(value.choices, bindings))
    if isinstance(value, Tuple):
        return Tuple(_each(value.items, bindings))
    if isinstance(value, Signature):
        return Signature(_each(value.parts, bindings), substitute(value.receiver, bindings))
    return value


def _each(values: Values, bindings: Bindings) -> Values:
    return tuple([substitute(value, bindings) for value in values])
