"""What extraction hands to the resolver, inside `FileFacts`.

Invariant: `Declarations` holds no line number, so moving code about changes nothing in it.
"""

from collections.abc import Sequence

from msgspec import Struct
from xxhash import xxh3_64_intdigest

from theus.model.entity_facts import EntityFacts
from theus.model.expressions import Expression

# Parents that are not declarations: other files see the first, and nothing sees the second.
TOP, DETACHED = -1, -2

# Another name for what its value names: an import or an export.
ALIAS = "alias"
FUNCTION_KINDS = frozenset({"function", "method", "macro"})
VARIABLE_KINDS = frozenset({"variable", "constant", "field"})
CLASS_KINDS = frozenset({"class", "interface", "struct", "enum", "module"})

# Names that no source can spell: all the names of a module, the value that a whole module
# stands for, a base added from outside the class, and the names that a wildcard takes.
WILDCARD, WHOLE, ADDED_BASE, PUBLIC = "<*>", "<whole>", "<base>", "<public>"
# What a constructor is looked up by, unless its language has a name for it.
CONSTRUCTOR = "<new>"
# A variable of the root namespace, whose value is a wildcard import of each file in its project.
SHARED_WILDCARD = "<**>"
# An alias inside a module block, for a module whose names the block passes on.
INCLUDED = "<included>"
# What stands before the name of an extension that is found by scope, so that no plain name is it.
EXTENSION_MARK = "."

# Flags.
STATIC = 1
# Reading it gives its result.
PROPERTY = 2
# A signature whose body is elsewhere.
PROTOTYPE = 4
VARIADIC = 8
# It has members: a class, or a variable or function that was given some.
HOLDER = 16
# It supplies the parameters that bear its name.
PROVIDER = 32
# A provider that is run without being asked for.
AUTOMATIC = 64
# Its parameters come from providers.
PROVIDED = 128
# It may be called as a method of its first parameter.
EXTENDS = 256
# It is written for an interface, and yields to a namesake that is the type's own.
CONFORMS = 512
# A method that takes no receiver, where others take it as their first parameter.
NO_RECEIVER = 1024

# A value that is handed on: what it goes to, the slot there, and the value. The slot is the
# position or keyword of an argument, or one of these.
Flow = tuple[int, int | str, int]
STORED, ADDED, RETURNED = "=", "[]", "<result>"
# By each name that what they go to may be defined under. Those under "" may go to anything.
Flows = dict[str, list[Flow]]


class Declaration(Struct, array_like=True, omit_defaults=True, eq=False):
    name: str
    kind: str
    parent: int
    # Its symbol's key, or "" if it has no node. Overload signatures share one.
    key: str
    roles: int
    flags: int
    # A variable's value, a function's result, or what a type or an alias stands for.
    value: int
    parameters: tuple[int, ...] = ()
    required: int = 0
    bases: tuple[int, ...] = ()
    type_parameters: tuple[str, ...] = ()
    # The previous overload in the same scope.
    previous: int = -1
    namespace: str | None = None
    # The type that it is a member of, when it is written outside that type.
    owner: int = 0
    owner_name: str = ""
    # The type that it is called on, when it is an extension that is found by scope.
    extends: int = 0
    # The short, plain string that a variable is set to, for the prefixes of routes and the like.
    literal: str | None = None
    # For flows: the names of its bases, and other names by which it is reached: of the function
    # that may return it, or of a type that stands for it.
    base_names: tuple[str, ...] = ()
    around: tuple[str, ...] = ()
    # The labels of its parameters, with spaces between them.
    labels: str = ""
    # For a record: the paths that it holds, each after its keys with dots between them.
    literals: tuple[tuple[str, str], ...] = ()


class Declarations(Struct, array_like=True):
    language: str
    expressions: list[Expression]
    declarations: list[Declaration]
    # None in a file that takes no part in flows.
    flows: Flows | None = None


# Kinds of reference that no edge has: a call of a value, and a special method that syntax runs.
INDIRECT, SPECIAL = "indirect", "special"


class Reference(Struct, array_like=True, gc=False):
    kind: str
    expression: int
    # The lines, by the key of the innermost symbol, or "" for the file.
    sites: dict[str, list[int]]


class Import(Struct, array_like=True, gc=False):
    """`member` is the name taken from the module, which may be a module itself."""

    module: int
    member: int
    line: int


class EntityUse(Struct, array_like=True, gc=False):
    """An edge of `type` from a symbol, or the file, to an entity."""

    type: str
    kind: str
    name: str
    source: str
    line: int
    # An expression. If it names a definition, that is what is used, and not the entity.
    unless: int = 0


class Bodies(Struct, array_like=True):
    """`expressions` carries on from those of the file's `Declarations`."""

    expressions: list[Expression]
    references: list[Reference]
    imports: list[Import]
    entities: list[EntityUse]
    entity_facts: EntityFacts | None = None


def lookup_key(*parts: str) -> int:
    """The hash of a question that one file can ask about others."""
    return xxh3_64_intdigest("\0".join(parts).encode())


def signed(key: int) -> int:
    """A key in the range that SQLite stores."""
    return key - (1 << 64) if key >> 63 else key


def inner_namespace(holder: Declaration) -> str:
    """The namespace that a type is, where types are namespaces."""
    return f"{holder.namespace}.{holder.name}" if holder.namespace else holder.name


def holder_of(declaration: Declaration, declarations: Sequence[Declaration]) -> str:
    """Where types are namespaces, the full name of the one that has this member, or "".

    For a member that is written outside its type, only a dot and the type's last name are known.
    """
    if declaration.owner:
        return f".{declaration.owner_name}"
    if declaration.parent >= 0 and declarations[declaration.parent].namespace is not None:
        return inner_namespace(declarations[declaration.parent])
    return declaration.namespace or ""


def names_key(family: str, holder: str) -> int:
    """The question which names a type's members have. Nothing else about them is its answer."""
    return lookup_key("names", family, holder)


def flows_key(family: str, name: str) -> int:
    return lookup_key("flows", family, name)


def heirs_key(family: str, base: str) -> int:
    return lookup_key("heirs", family, base)


def shared_keys(family: str, declaration: Declaration, holder: str) -> list[int]:
    """The questions, not about a given file, that this declaration is an answer to."""
    name, keys = declaration.name, [heirs_key(family, base) for base in declaration.base_names]
    if holder and declaration.parent >= 0:
        keys.append(lookup_key("in", family, holder, name))
    if declaration.namespace is not None:
        keys.append(lookup_key("in", family, declaration.namespace, name))
    if declaration.owner:
        keys.append(lookup_key("attached", family, declaration.owner_name, name))
    if declaration.kind == "method" and declaration.key:
        keys.append(lookup_key("method", family, name))
        if declaration.flags & PROTOTYPE:
            keys.append(lookup_key("abstract", family, name))
    return keys


def namespace_keys(declarations: list[Declaration]) -> set[int]:
    """A key for each namespace in use, and for each one around it."""
    keys = set()
    for namespace in {declaration.namespace for declaration in declarations}:
        while namespace:
            keys.add(lookup_key("namespace", namespace))
            namespace = namespace.rpartition(".")[0]
    return keys
