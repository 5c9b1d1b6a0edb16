"""What C#'s expressions come to, and what type their places ask of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from theus.languages import readers
from theus.languages.csharp.types import named, simple_name
from theus.languages.readers import children, children_of, part
from theus.languages.syntax import LoweringContext, ValueReader
from theus.model.declarations import CONSTRUCTOR
from theus.model.expressions import CALLED, ELEMENT, INDEXED, OUTSIDE, UNKNOWN, VALUE

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_CHAIN = 200
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


def _receiver(reader: LoweringContext, node: Node) -> int:
    """What stands before `.` or `[`. After `?` that is further up the tree."""
    if not node.type.endswith("binding_expression"):
        return reader.value(node.child(0))
    outer = node.parent
    for _ in range(_MAX_CHAIN):
        if outer is None:
            break
        if outer.type == "conditional_access_expression" and outer.start_byte < node.start_byte:
            return reader.value(outer.child(0))
        outer = outer.parent
    return UNKNOWN


def _member(reader: LoweringContext, node: Node, role: int) -> int:
    written, table = part(node, "name"), reader.table
    if written is None:
        return UNKNOWN
    name, arguments = simple_name(reader, written)
    owner = _receiver(reader, node)
    if arguments and role != CALLED:
        return table.either(*[table.member(owner, name + n) for n in (f"`{len(arguments)}", "")])
    given = part(node.parent, "arguments") if role == CALLED and node.parent else None
    if given and owner > OUTSIDE:
        return table.called(owner, name, len(children(given)))
    return table.member(owner, name, role)


def _this(reader: LoweringContext, node: Node, role: int) -> int:
    """`: this(…)` calls another constructor."""
    this = reader.this(node)
    return reader.table.member(this, CONSTRUCTOR, CALLED) if role == CALLED else this


def _generic(reader: LoweringContext, node: Node, role: int) -> int:
    if role == CALLED:
        return reader.name(simple_name(reader, node)[0], node, role)
    return reader.table.name_of(named(reader, node))


def _type_name(reader: LoweringContext, node: Node, role: int) -> int:
    return reader.table.name_of(reader.type(node))


def _indexed(reader: LoweringContext, node: Node, role: int) -> int:
    return reader.table.held(reader.table.member(_receiver(reader, node), INDEXED))


def _last(reader: LoweringContext, node: Node, role: int) -> int:
    """`this` is no named child, so `readers.inner` would miss it."""
    return reader.value(node.children[-1], role) if node.child_count else UNKNOWN


def _child(position: int) -> ValueReader:
    def read(reader: LoweringContext, node: Node, role: int) -> int:
        inside = node.child(position) if position < node.child_count else None
        return reader.table.held(reader.value(inside))

    return read


def _awaited(reader: LoweringContext, node: Node, role: int) -> int:
    return reader.table.held(reader.table.member(_last(reader, node, VALUE), "Result"))


def _binary(reader: LoweringContext, node: Node, role: int) -> int:
    operator = (part(node, "operator") or node).type
    if operator in _COMPARISONS:
        return reader.table.builtin("Boolean")
    if operator == "+" and any(side.type == "string_literal" for side in children(node)):
        return reader.table.builtin("String")
    return readers.one_of("left", "right")(reader, node, role) if operator == "??" else UNKNOWN


def _real(reader: LoweringContext, node: Node, role: int) -> int:
    suffix = reader.text(node)[-1:].lower()
    return reader.table.builtin({"f": "Single", "m": "Decimal"}.get(suffix, "Double"))


def _implicit_array(reader: LoweringContext, node: Node, role: int) -> int:
    items = children(part(node, -1))[:1]
    return reader.table.builtin("Array", *[reader.table.held(reader.value(one)) for one in items])


def _switch(reader: LoweringContext, node: Node, role: int) -> int:
    arms = children_of(node, "switch_expression_arm")[:3]
    return reader.table.first([_last(reader, arm, VALUE) for arm in arms])


def _query(reader: LoweringContext, node: Node, role: int) -> int:
    selected = children_of(node, "select_clause")[-1:]
    return reader.table.builtin("IEnumerable", *[_last(reader, one, VALUE) for one in selected])


def initialized(reader: LoweringContext, name: Node) -> int:
    """The member that `name` sets in `new T { name = value }`."""
    initializer = name.parent.parent if name.parent else None
    made = initializer.parent if initializer else None
    if made is None or not made.type.endswith("object_creation_expression"):
        return UNKNOWN
    return reader.table.member(reader.value(made), reader.text(name), VALUE)


def _assigned(reader: LoweringContext, node: Node, child: Node) -> int:
    left = part(node, "left")
    if left and node.parent and node.parent.type == "initializer_expression":
        return reader.table.held(initialized(reader, left))
    return reader.table.held(reader.value(left, VALUE))


def _declared(reader: LoweringContext, node: Node, child: Node) -> int:
    return reader.type(part(node.parent or node, "type"))


def _element_of_place(reader: LoweringContext, node: Node, child: Node) -> int:
    return reader.table.held(reader.table.member(reader.expected(node), ELEMENT, VALUE))


VALUES: dict[str, ValueReader] = {
    **dict.fromkeys(("member_access_expression", "member_binding_expression"), _member),
    **dict.fromkeys(("element_access_expression", "element_binding_expression"), _indexed),
    **dict.fromkeys(("qualified_name", "alias_qualified_name", "predefined_type"), _type_name),
    **dict.fromkeys(("argument", "conditional_access_expression", "ref_expression"), _last),
    **dict.fromkeys(("postfix_unary_expression", "with_expression"), _child(0)),
    **dict.fromkeys(("cast_expression", "default_expression"), readers.typed("type")),
    **dict.fromkeys(
        ("string_literal", "verbatim_string_literal", "raw_string_literal"),
        readers.builtin("String"),
    ),
    "interpolated_string_expression": readers.builtin("String"),
    "integer_literal": readers.builtin("Int32"),
    "real_literal": _real,
    "boolean_literal": readers.builtin("Boolean"),
    "character_literal": readers.builtin("Char"),
    "typeof_expression": readers.builtin("Type"),
    "this": _this,
    "base": readers.parent_class,
    "generic_name": _generic,
    "parenthesized_expression": _child(1),
    "await_expression": _awaited,
    "as_expression": readers.typed("right"),
    "declaration_expression": readers.typed("type"),
    "assignment_expression": readers.one_of("left"),
    "conditional_expression": readers.one_of("consequence", "alternative"),
    "binary_expression": _binary,
    "array_creation_expression": readers.typed("type"),
    "object_creation_expression": readers.typed("type"),
    "implicit_array_creation_expression": _implicit_array,
    "tuple_expression": readers.tuple_value,
    "switch_expression": _switch,
    "query_expression": _query,
}

EXPECTS: dict[str, Callable[[LoweringContext, Node, Node], int]] = {
    **dict.fromkeys(("cast_expression", "property_declaration"), readers.expects_type("type")),
    **dict.fromkeys(
        ("argument", "parenthesized_expression", "conditional_expression", "binary_expression"),
        readers.passes_expectation,
    ),
    "variable_declarator": _declared,
    "assignment_expression": _assigned,
    "collection_expression": _element_of_place,
}
