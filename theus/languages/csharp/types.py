"""How C# spells types, and the names in them."""

from tree_sitter import Node

from theus.languages import readers
from theus.languages.readers import child_of, children, children_of, part
from theus.languages.syntax import LoweringContext, TypeReader
from theus.model.expressions import OUTSIDE, TYPE, UNKNOWN, VALUE, Op

_KEYWORDS = {"bool": "Boolean", "sbyte": "SByte", "float": "Single"} | {
    **{"short": "Int16", "int": "Int32", "long": "Int64"},
    **{"ushort": "UInt16", "uint": "UInt32", "ulong": "UInt64"},
}
_STRUCTS = frozenset({"Guid", "DateTime", "DateTimeOffset", "TimeSpan"})


def declared_name(ctx: LoweringContext, definition: Node) -> tuple[str, str]:
    """`Box` and `Box<T>` are two types. As in .NET's metadata, the second is ``Box`1``."""
    label = ctx.text(part(definition, "name") or definition)
    parameters = child_of(definition, "type_parameter_list")
    return label, f"{label}`{len(children(parameters))}" if parameters else label


def simple_name(ctx: LoweringContext, node: Node) -> tuple[str, list[Node]]:
    """A name and its type arguments."""
    if node.type != "generic_name":
        return ctx.text(node), []
    return ctx.text(node.children[0]), children(node.children[-1])


def _meaning(ctx: LoweringContext, node: Node, name: str, suffix: str = "") -> int:
    """What the last name of a type means, with `suffix` added to it."""
    arena = ctx.arena
    if node.type == "qualified_name":
        owner = arena.name_of(ctx.type(part(node, "qualifier")))
        return arena.member(owner, name + suffix, TYPE)
    if node.type == "alias_qualified_name":
        return arena.member(arena.namespace(""), name + suffix, TYPE)
    return ctx.name(name + suffix, node, TYPE)


def named(ctx: LoweringContext, node: Node) -> int:
    arena, last = ctx.arena, part(node, "name") or node
    name, arguments = simple_name(ctx, last)
    if last.type != "generic_name":
        if node.parent and node.parent.type == "type_parameter":
            return _bound(ctx, node.parent, name)
        return UNKNOWN if name == "dynamic" else arena.instance(_meaning(ctx, node, name))
    given = [ctx.type(argument) for argument in arguments]
    if given and name in ("Expression", "Nullable"):
        return given[0]
    if given and name == "Func":
        return arena.function(given[-1], given[:-1])
    if name in ("Action", "Predicate"):
        return arena.function(OUTSIDE, given)
    arity = len(given) or ctx.text(last).count(",") + 1
    own = _meaning(ctx, node, name, f"`{arity}")
    return arena.instance(arena.either(own, arena.add(Op.BUILTIN, name, TYPE)), given)


def _bound(ctx: LoweringContext, parameter: Node, name: str) -> int:
    """A type parameter's bounds stand apart from it, in a `where` clause."""
    declaration = parameter.parent.parent if parameter.parent else None
    return ctx.arena.union(
        ctx.type(part(constraint, "type"))
        for clause in children_of(declaration, "type_parameter_constraints_clause")
        if (subject := part(clause, 0)) and ctx.text(subject) == name
        for constraint in children(clause)[1:]
    )


def _attribute(ctx: LoweringContext, node: Node) -> int:
    written = part(node, "name")
    if written is None:
        return UNKNOWN
    name = simple_name(ctx, part(written, "name") or written)[0]
    choices = [_meaning(ctx, written, name, suffix) for suffix in ("Attribute", "")]
    return ctx.arena.instance(ctx.arena.either(*choices))


def _prelude_name(keyword: str) -> str:
    return _KEYWORDS.get(keyword) or keyword.capitalize()


def _predefined(ctx: LoweringContext, node: Node) -> int:
    return ctx.arena.builtin(_prelude_name(ctx.text(node)))


def _nullable(ctx: LoweringContext, node: Node) -> int:
    """`T?` is read as `T`, except for the value types that overloads often tell apart."""
    inner = part(node, "type")
    if inner is None:
        return UNKNOWN
    name = ctx.text(inner)
    if inner.type == "predefined_type" and name not in ("string", "object"):
        return ctx.arena.builtin(f"Nullable{_prelude_name(name)}")
    return ctx.arena.builtin(f"Nullable{name}") if name in _STRUCTS else ctx.type(inner)


def _tuple(ctx: LoweringContext, node: Node) -> int:
    return ctx.arena.tuple([ctx.type(part(item, "type")) for item in children(node)])


def _delegate(ctx: LoweringContext, parameters: Node) -> int:
    result = ctx.type(part(parameters.parent or parameters, "type"))
    taken = [ctx.type(part(one, "type")) for one in children_of(parameters, "parameter")]
    return ctx.arena.function(result, taken)


def _from_place(ctx: LoweringContext, node: Node) -> int:
    """`new()` and `out var x` have the type that their place asks for."""
    return ctx.type(part(node, "type")) or ctx.expected(node)


def _pattern(ctx: LoweringContext, node: Node) -> int:
    """Without a type, a pattern names the value that is tested."""
    tested = part(node.parent, "expression") if node.parent else None
    return ctx.type(part(node, "type")) or ctx.value(tested, VALUE)


TYPES: dict[str, TypeReader] = {
    **dict.fromkeys(("identifier", "generic_name", "qualified_name"), named),
    **dict.fromkeys(("pointer_type", "ref_type", "scoped_type"), readers.inner_type("type")),
    **dict.fromkeys(("implicit_object_creation_expression", "declaration_expression"), _from_place),
    **dict.fromkeys(("declaration_pattern", "recursive_pattern"), _pattern),
    "alias_qualified_name": named,
    "nullable_type": _nullable,
    "array_type": readers.builtin_type("Array", "type"),
    "attribute": _attribute,
    "predefined_type": _predefined,
    "tuple_type": _tuple,
    "parameter_list": _delegate,
}
