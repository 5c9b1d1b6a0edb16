"""How a language's syntax is read: a query, a few readers, and its rules of scope and members.

The query's captures are the same in every language; docs/extending.md lists them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from msgspec import Struct

from theus.languages.arena import ExprArena
from theus.model.declarations import CONSTRUCTOR
from theus.model.expressions import ANY_ROLE, VALUE

if TYPE_CHECKING:
    from tree_sitter import Node

# The way from a destructured value to one of its parts: positions and member names.
Steps = tuple[int | str, ...]


class Parameter(Struct, frozen=True, gc=False):
    pattern: Node | None
    type: Node | None = None
    default: Node | None = None
    optional: bool = False
    variadic: bool = False
    # The protocol that turns the written type into the variable's.
    via: str = ""
    # Whether its type may be a function's, though it is not written as one.
    may_hold_function: bool = False
    # What a call must write before its argument, where that tells overloads apart. "_" is nothing.
    label: str = ""


class SyntheticMatch(NamedTuple):
    """What a pattern would have captured, had the query been able to say it."""

    # The main capture, such as `definition.function`, and its node.
    capture: str
    node: Node
    captures: Mapping[str, list[Node]]
    settings: Mapping[str, str | None]


class LoweringContext(Protocol):
    """One file, as a language's readers and hooks see it. An `int` is an expression.

    Hooks run before all names are bound, so they do not call `value`, `type` or `name`
    themselves: they pass a function that does.
    """

    path: str
    arena: ExprArena

    def text(self, node: Node) -> str: ...

    def value(self, node: Node | None, role: int = VALUE) -> int: ...

    def type(self, node: Node | None) -> int:
        """A value of the type that `node` spells."""

    def name(self, name: str, at: Node, role: int = VALUE) -> int:
        """What the name means at that place."""

    def bound(self, name: str, at: Node, role: int = VALUE) -> int | None:
        """What a scope of the file binds the name to, or None if none does."""

    def is_callee(self, node: Node) -> bool: ...

    def this(self, at: Node) -> int:
        """The receiver of the method around `at`."""

    def namespace(self, at: Node) -> str | None: ...

    def depend(self, module: int, at: Node, member: int = 0) -> None:
        """Record an import of a module, or of one member of it."""

    def alias(
        self, name: str, target: int | Callable[[], int], at: Node, roles: int = ANY_ROLE
    ) -> None:
        """Bind an imported name in the scope around `at`."""

    def wildcard(self, module: int | Callable[[], int], at: Node) -> None:
        """Bring in all the names of a module or a class."""

    def export(self, name: str, target: int | Callable[[], int]) -> None:
        """Offer a name to other files without binding it in this one."""

    def stand_for(self, value: Node) -> None:
        """Those who import the file itself get this value."""

    def bind(self, name: str, value: Callable[[], int], at: Node) -> None:
        """Bind a local variable in the scope around `at`, from the end of `at`."""

    def field(self, name: str, type: Node, at: Node) -> None:
        """Give the class, or else the namespace, around `at` a field that has no node."""

    def unbind(self, name: str, at: Node) -> None:
        """Say that assigning to the name here sets a variable of an outer scope."""

    def expected(self, node: Node) -> int:
        """The type that a value's place asks of it."""

    def narrow(self, name: Node, refine: Callable[[int], int], start: int, end: int) -> None:
        """Say what `refine` makes of a variable, or of a plain `a.b`, between two bytes."""

    def refer(self, kind: str, target: Callable[[], int], at: Node) -> None:
        """Record a reference that no capture can express."""

    def flow(self, target: Callable[[], int], slot: int | str, value: Node) -> None:
        """Record a flow that no capture can express."""

    def assigned(self, name: Node) -> Node | None:
        """The value that a local variable was given."""


ValueReader = Callable[[LoweringContext, "Node", int], int]
TypeReader = Callable[[LoweringContext, "Node"], int]


@dataclass(frozen=True, eq=False)
class ScopeRules:
    """Where a name is seen, in its own file and from others."""

    # If set, other files see only what these `wrappers` hold, or what is exported by name.
    export_wrappers: frozenset[str] = frozenset()
    # Whether a file may call names that it does not import, which `ModuleRules.ambient` finds.
    # One that neither imports nor exports is then a script, and other files see all its names.
    ambient: bool = False
    # Whether other files see the names that this one imports.
    exports_imports: bool = False
    # Which names a wildcard import leaves out.
    is_private: Callable[[str], bool] = lambda name: False
    # The namespace of a file's top level, from its path and its `@namespace` (or ""). If set,
    # top-level names are shared by all the files of that namespace.
    namespace: Callable[[str, str], str] | None = None
    # Whether code sees the names of the namespaces around its own.
    nested_namespaces: bool = False
    # Where a member is seen by its bare name: nowhere, in the class's own body, or in its
    # methods too, inherited members included.
    class_scope: Literal["none", "body", "methods"] = "none"
    # Whether a method's first parameter is its receiver.
    explicit_self: bool = False
    # Whether a variable hides outer names in all of its scope, even above its declaration.
    wide_variables: bool = False
    # Whether assigning to a top-level variable or a field again is the same symbol.
    assignment_declares: bool = False
    # The roles that each kind answers to, where they differ from the usual. Also "local".
    roles: Mapping[str, int] = field(default_factory=dict)
    # Whether a wildcard import of a file pastes it in. A file then sees of a namespace only what
    # it includes, and the bodies of the prototypes among that, unless those are `static`.
    includes: bool = False


@dataclass(frozen=True, eq=False)
class MemberRules:
    """Which members a type has, and which of them a call means."""

    # The class of the prelude that each kind of type extends without saying so.
    implicit_bases: Mapping[str, str] = field(default_factory=dict)
    # The class of the prelude that every value is an instance of.
    top_type: str | None = None
    # Whether functions of one name are told apart by their parameters.
    overloads: bool = False
    # Whether members may be written outside their type, in any file.
    attaches: bool = False
    # Whether a method that its receiver lacks is sought among the functions marked `extends`.
    extension_methods: bool = False
    # Whether a definition with `@extends` is a member of that type wherever its name is in scope.
    scoped_extensions: bool = False
    # The name of the nested class whose members the class around it also answers to.
    companion: str = ""
    # The method whose result has the members that its receiver lacks, as a smart pointer's does.
    dereference: str = ""
    # Whether a function that is a call's last argument goes to the last parameter.
    trailing_functions: bool = False
    # Whether a class's methods hide all of its interfaces' overloads of that name.
    hides_interfaces: bool = False
    # Whether types of one name and namespace are parts of one type.
    open_types: bool = False
    # Whether a type also holds what is declared in the namespace of its name.
    namespace_types: bool = False
    # Whether a class and its instances have their members apart, and later bases come first. A base
    # that is a `class_of` then lends its members to the class, and a `super` comes ahead of it.
    mixins: bool = False
    # Whether a type implements each interface whose methods it has.
    structural: bool = False
    # The names of the members that construct an instance, and that make one callable.
    constructor: str = CONSTRUCTOR
    call_member: str = "<call>"
    # What is followed from arguments to parameters, and into members and containers, where types
    # say nothing: nothing, the functions that are named, or all values.
    flows: Literal["", "functions", "values"] = ""
    # The methods of built-in containers that put their last argument in.
    adders: frozenset[str] = frozenset()
    # What stands before a field's name in that of an accessor which a tool generates.
    accessor_prefixes: tuple[str, ...] = ()
    # Whether a list of values sets the fields of a type in their order.
    positional_fields: bool = False


@dataclass(frozen=True, eq=False)
class Syntax:
    """A language's grammar and how its nodes are read, with its two sets of rules."""

    # Its name in the language pack, or a function that returns a `tree_sitter.Language`.
    grammar: str | Callable[[], object]
    queries: tuple[Path, ...]
    # Languages of one family see each other's namespaces and methods.
    family: str
    scopes: ScopeRules = ScopeRules()
    members: MemberRules = MemberRules()

    # Queries that are run only over the stretch of a file in which one of their words stands.
    rare: Mapping[Path, tuple[bytes, ...]] = field(default_factory=dict)
    # By node type. Calls, definitions and anonymous functions need no entry.
    values: Mapping[str, ValueReader] = field(default_factory=dict)
    types: Mapping[str, TypeReader] = field(default_factory=dict)
    # Node types that are always `OUTSIDE`, as literals are, or always `UNKNOWN`.
    opaque: Mapping[str, int] = field(default_factory=dict)
    # Node types that are a plain name.
    names: frozenset[str] = frozenset({"identifier"})
    # The node type of `a.b.c`, if it is always a chain of members unless a special name is in it.
    dotted: str = ""
    special_names: frozenset[str] = frozenset()
    parameters: Callable[[LoweringContext, Node], Iterable[Parameter]] | None = None
    # The node type of an argument whose first child may be its parameter's name.
    keyword_argument: str = ""
    # By operator or built-in function: the special methods that it runs on an `@operand`.
    operators: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The names in a destructuring pattern.
    patterns: Callable[[LoweringContext, Node], Iterable[tuple[Node, Steps]]] | None = None
    # What `(#set! via NAME)` does to a value, such as taking a loop's element.
    protocols: Mapping[str, Callable[[ExprArena, int], int]] = field(default_factory=dict)
    # By node type: the type that a node expects of a child. Arguments and results need no entry.
    expects: Mapping[str, Callable[[LoweringContext, Node, Node], int]] = field(
        default_factory=dict
    )
    # Called for each `@hook.NAME`.
    hooks: Mapping[str, Callable[[LoweringContext, Node], None]] = field(default_factory=dict)
    # Called for each `@expand`, whose parts nest too freely for a pattern.
    expand: Callable[[Node], Iterable[SyntheticMatch]] | None = None
    # Of all the file's `@env` captures, those that are read from the environment.
    environment: Callable[[LoweringContext, list[Node]], list[Node]] = lambda ctx, nodes: nodes
    # The documentation inside a body, or at the top of a file.
    docstring: Callable[[LoweringContext, Node], str] | None = None
    # For `(#set! naming NAME)`: a definition's label, and the name that it is looked up by.
    namings: Mapping[str, Callable[[LoweringContext, Node], tuple[str, str]]] = field(
        default_factory=dict
    )
    # A symbol's signature and documentation, from its first clause. "" leaves either as usual.
    describe: Callable[[LoweringContext, Node], tuple[str, str]] | None = None
    # From a path and a text that is more than code: the code, with every line in its place.
    unwrap: Callable[[str, str], str] | None = None
    # Rewrites the text before it is parsed, keeping every line in its place.
    prepare: Callable[[str], str] | None = None
    # Declarations of built-in types, which make no nodes.
    prelude: Path | None = None

    # Parents that belong to a definition: decorators, modifiers, `export`.
    wrappers: frozenset[str] = frozenset()
    # Siblings that belong to the definition after them, such as attributes.
    attributes: frozenset[str] = frozenset()
