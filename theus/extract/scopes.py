"""A file's lexical scopes, and the names bound in them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Generic, TypeVar

from msgspec import Struct
from tree_sitter import Node

from theus.extract.grammar import Settings
from theus.languages.syntax import Parameter, Steps

FILE, NAMESPACE, CLASS, FUNCTION, BLOCK = range(5)
T = TypeVar("T")
_BEYOND = 1 << 62


class Origin(Struct, gc=False):
    """Where a variable gets its value: a type or a value, a protocol, then steps into it."""

    type: Node | None
    value: Node | None
    via: str = ""
    steps: Steps = ()


class DraftDeclaration(Struct, eq=False):
    """A declaration in the making."""

    name: str
    kind: str
    node: Node
    home: Scope
    settings: Settings
    label: str = ""
    name_node: Node | None = None
    body: Node | None = None
    # The scope of its parameters, members or type parameters.
    scope: Scope | None = None
    origins: list[Origin] = []
    target: int | Callable[[], int] = 0
    bases: list[Node] = []
    owner: Node | None = None
    owner_name: str = ""
    extends: Node | None = None
    holder: DraftDeclaration | None = None
    previous: DraftDeclaration | None = None
    flags: int = 0
    roles: int = 0
    index: int = 0
    key: str = ""
    hidden: bool = False
    exported: bool = False
    # What `this` is in its methods, once that is known for good.
    receiver: int = 0


class Binding(Struct, eq=False):
    """A name in a scope. It is written at `start`, and in force from `visible`."""

    start: int
    visible: int
    roles: int
    draft: DraftDeclaration | None = None
    origins: list[Origin] | None = None
    compute: Callable[[], int] | None = None
    expression: int | None = None
    # An import or a type parameter: unlike a variable, it is the thing that it stands for.
    transparent: bool = False
    hoisted: bool = False
    # For a parameter: its function and position.
    function: Scope | None = None
    position: int = 0


class Scope(Struct, eq=False):
    kind: int
    start: int
    end: int
    node: Node
    settings: Settings
    parent: Scope | None = None
    names: dict[str, list[Binding]] = {}
    draft: DraftDeclaration | None = None
    namespace: str | None = None
    body_start: int = 0
    parameter_list: Node | None = None
    parameters: Sequence[Parameter] = ()
    result: Node | None = None
    # Whether its result is written with the type variable that its receiver is.
    returns_self: bool = False
    # The type of the variable that an anonymous function is the value of.
    declared_as: Node | None = None
    returns: dict[Node, str] = {}
    type_parameters: tuple[str, ...] = ()
    # Names that are assigned here and belong to an outer scope.
    unbound: tuple[str, ...] = ()

    def bind(self, name: str, binding: Binding) -> None:
        self.names.setdefault(name, []).append(binding)

    def function_around(self, node: Node) -> Scope:
        """The nearest function other than `node` itself, or else the file's scope."""
        scope = self
        while scope.parent and (scope.kind != FUNCTION or scope.node == node):
            scope = scope.parent
        return scope

    def enclosing(self, *kinds: int) -> Scope:
        """The nearest scope of one of these kinds, or else the file's."""
        scope = self
        while scope.kind not in kinds and scope.parent:
            scope = scope.parent
        return scope


VISIBLE = attrgetter("visible")


def binding_at(
    bindings: list[Binding], position: int, role: int, deferred: bool, wide: bool
) -> Binding | None:
    """The one of a scope's `bindings`, sorted by `visible`, that a use at `position` means.

    A `deferred` use is in a function that runs later. In a `wide` scope a name is bound even
    above the place where it is written.
    """
    index = len(bindings)
    if bindings[-1].visible > position:
        index = bisect_right(bindings, position, key=VISIBLE)
    for earlier in range(index - 1, -1, -1):
        if bindings[earlier].roles & role:
            return bindings[earlier]
    for later in range(index, len(bindings)):
        binding = bindings[later]
        if binding.roles & role and (
            binding.hoisted or (wide and (deferred or binding.start > position))
        ):
            return binding
    return None


class Regions(Generic[T]):
    """Nested ranges of bytes, each with a value: finds the innermost one at a position."""

    def __init__(self, outermost: T) -> None:
        self.starts = [0]
        self.values = [outermost]
        self._open: list[tuple[int, T]] = [(_BEYOND + 1, outermost)]

    def around(self, start: int) -> T:
        """The value at `start` so far. Ranges are entered in order, outer ones first."""
        while self._open[-1][0] <= start:
            self.starts.append(self._open.pop()[0])
            self.values.append(self._open[-1][1])
        return self._open[-1][1]

    def enter(self, start: int, end: int, value: T) -> None:
        if self._open[-1][0] <= start:
            self.around(start)
        limit = self._open[-1][0]
        self._open.append((end if end < limit else limit, value))
        self.starts.append(start)
        self.values.append(value)

    def close(self) -> None:
        self.around(_BEYOND)

    def at(self, position: int) -> T:
        return self.values[bisect_right(self.starts, position) - 1]
