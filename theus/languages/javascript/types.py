"""TypeScript's types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theus.languages import readers
from theus.languages.readers import children, part, unquoted
from theus.languages.syntax import LoweringContext, TypeReader
from theus.model.expressions import ANY_ROLE, INDEXED, OUTSIDE, SELF, UNKNOWN, VALUE

if TYPE_CHECKING:
    from tree_sitter import Node

# Utility types that leave their first argument's members, or some of them, as they are.
_TRANSPARENT = frozenset(
    {"Readonly", "Partial", "Required", "NonNullable", "NoInfer"}
    | {"Pick", "Omit", "Exclude", "Extract"}
)
_generic = readers.generic_type("name", "type_arguments")


def awaited(reader: LoweringContext, value: int) -> int:
    return reader.table.first([reader.table.member(value, "__awaited__"), value])


def _generic_type(reader: LoweringContext, node: Node) -> int:
    name, arguments = part(node, "name"), children(part(node, "type_arguments"))
    label = reader.text(name) if name and arguments else ""
    if label in _TRANSPARENT:
        return reader.type(arguments[0])
    if label == "Awaited":
        return awaited(reader, reader.type(arguments[0]))
    if label in ("ReturnType", "InstanceType"):
        return reader.table.call(reader.type(arguments[0]))
    return _generic(reader, node)


def _expression(reader: LoweringContext, node: Node) -> int:
    """A base class, whose type arguments stand beside it."""
    following = node.next_named_sibling
    given = children(following) if following and following.type == "type_arguments" else []
    return reader.table.instance(reader.value(node, VALUE), map(reader.type, given))


def _function(reader: LoweringContext, node: Node) -> int:
    taken = [part(parameter, "type") for parameter in parameter_nodes(part(node, "parameters"))]
    result = part(node, "return_type") or part(node, "type")
    first = part(part(node, "parameters") or node, 0)
    receiver = part(first, "type") if first and _is_receiver(first) else None
    return reader.table.function(
        reader.type(result), map(reader.type, taken), reader.type(receiver)
    )


def _is_receiver(parameter: Node) -> bool:
    pattern = part(parameter, "pattern")
    return pattern is not None and pattern.type == "this"


def parameter_nodes(parameters: Node | None) -> list[Node]:
    """A `this` parameter only gives a type: no caller passes it."""
    found = children(parameters)
    return found[1:] if found and _is_receiver(found[0]) else found


def _lookup(reader: LoweringContext, node: Node) -> int:
    owner, key = reader.type(part(node, 0)), part(node, 1)
    name = unquoted(reader.text(key)) if key and key.type == "literal_type" else INDEXED
    return reader.table.held(reader.table.member(owner, name, ANY_ROLE))


def _predefined(reader: LoweringContext, node: Node) -> int:
    return OUTSIDE if reader.text(node) in ("string", "number", "boolean") else UNKNOWN


def _bound(reader: LoweringContext, node: Node) -> int:
    """Of a type parameter without a constraint, its default is the best that is known."""
    return reader.type(part(node, "constraint") or part(node, "value"))


def _conditional(reader: LoweringContext, node: Node) -> int:
    return reader.table.union([reader.type(part(node, f)) for f in ("consequence", "alternative")])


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
    "this_type": lambda reader, node: reader.table.type_variable(SELF),
    "type_query": lambda reader, node: reader.table.held(reader.value(part(node, 0))),
    **dict.fromkeys(("identifier", "member_expression", "call_expression"), _expression),
    **dict.fromkeys(
        ("type_annotation", "parenthesized_type", "readonly_type", "constraint", "optional_type"),
        readers.inner_type(),
    ),
}
