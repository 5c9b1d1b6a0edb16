"""TypeScript's types."""

from tree_sitter import Node

from theus.languages import readers
from theus.languages.readers import children, part, unquoted
from theus.languages.syntax import LoweringContext, TypeReader
from theus.model.expressions import ANY_ROLE, INDEXED, OUTSIDE, SELF, UNKNOWN, VALUE

# Utility types that leave their first argument's members, or some of them, as they are.
_TRANSPARENT = frozenset(
    {"Readonly", "Partial", "Required", "NonNullable", "NoInfer"}
    | {"Pick", "Omit", "Exclude", "Extract"}
)
_generic = readers.generic_type("name", "type_arguments")


def awaited(ctx: LoweringContext, value: int) -> int:
    return ctx.arena.first([ctx.arena.member(value, "__awaited__"), value])


def _generic_type(ctx: LoweringContext, node: Node) -> int:
    name, arguments = part(node, "name"), children(part(node, "type_arguments"))
    label = ctx.text(name) if name and arguments else ""
    if label in _TRANSPARENT:
        return ctx.type(arguments[0])
    if label == "Awaited":
        return awaited(ctx, ctx.type(arguments[0]))
    if label in ("ReturnType", "InstanceType"):
        return ctx.arena.call(ctx.type(arguments[0]))
    return _generic(ctx, node)


def _expression(ctx: LoweringContext, node: Node) -> int:
    """A base class, whose type arguments stand beside it."""
    following = node.next_named_sibling
    given = children(following) if following and following.type == "type_arguments" else []
    return ctx.arena.instance(ctx.value(node, VALUE), map(ctx.type, given))


def _function(ctx: LoweringContext, node: Node) -> int:
    taken = [part(parameter, "type") for parameter in parameter_nodes(part(node, "parameters"))]
    result = part(node, "return_type") or part(node, "type")
    first = part(part(node, "parameters") or node, 0)
    receiver = part(first, "type") if first and _is_receiver(first) else None
    return ctx.arena.function(ctx.type(result), map(ctx.type, taken), ctx.type(receiver))


def _is_receiver(parameter: Node) -> bool:
    pattern = part(parameter, "pattern")
    return pattern is not None and pattern.type == "this"


def parameter_nodes(parameters: Node | None) -> list[Node]:
    """A `this` parameter only gives a type: no caller passes it."""
    found = children(parameters)
    return found[1:] if found and _is_receiver(found[0]) else found


def _lookup(ctx: LoweringContext, node: Node) -> int:
    owner, key = ctx.type(part(node, 0)), part(node, 1)
    name = unquoted(ctx.text(key)) if key and key.type == "literal_type" else INDEXED
    return ctx.arena.held(ctx.arena.member(owner, name, ANY_ROLE))


def _predefined(ctx: LoweringContext, node: Node) -> int:
    return OUTSIDE if ctx.text(node) in ("string", "number", "boolean") else UNKNOWN


def _bound(ctx: LoweringContext, node: Node) -> int:
    """Of a type parameter without a constraint, its default is the best that is known."""
    return ctx.type(part(node, "constraint") or part(node, "value"))


def _conditional(ctx: LoweringContext, node: Node) -> int:
    return ctx.arena.union([ctx.type(part(node, f)) for f in ("consequence", "alternative")])


TYPES: dict[str, TypeReader] = {
    "type_identifier": readers.named_type,
    "nested_type_identifier": readers.qualified_type("module", "name"),
    "generic_type": _generic_type,
    "array_type": readers.builtin_type("Array", 0),
    "union_type": readers.union_type,
    "intersection_type": readers.union_type,
    "conditional_type": _conditional,
    "tuple_type": readers.tuple_type,
    "function_type": _function,
    "constructor_type": _function,
    "lookup_type": _lookup,
    "predefined_type": _predefined,
    "type_predicate": readers.builtin_type("TypePredicate", "type"),
    **dict.fromkeys(("type_predicate_annotation", "default_type"), readers.inner_type()),
    "type_parameter": _bound,
    "object_type": readers.value_as_type,
    "this_type": lambda ctx, node: ctx.arena.type_variable(SELF),
    "type_query": lambda ctx, node: ctx.arena.held(ctx.value(part(node, 0))),
    **dict.fromkeys(("identifier", "member_expression", "call_expression"), _expression),
    **dict.fromkeys(
        ("type_annotation", "parenthesized_type", "readonly_type", "constraint", "optional_type"),
        readers.inner_type(),
    ),
}
