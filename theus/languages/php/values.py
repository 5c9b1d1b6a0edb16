"""What PHP's expressions come to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theus.languages import readers
from theus.languages.php import names
from theus.languages.readers import children, part, unquoted
from theus.languages.syntax import LoweringContext, ValueReader
from theus.model.declarations import CONSTRUCTOR
from theus.model.expressions import CALLED, ELEMENT, INDEXED, OUTSIDE, UNKNOWN, VALUE

if TYPE_CHECKING:
    from tree_sitter import Node

_CLASS_NAMES = ("name", "qualified_name", "relative_name", "relative_scope")
_SCOPED = (
    "scoped_call_expression",
    "class_constant_access_expression",
    "scoped_property_access_expression",
)
_MAX_ITEMS = 6


def scope_of(reader: LoweringContext, node: Node | None) -> int:
    """What stands before `::`, or after `new`."""
    if node and node.type in _CLASS_NAMES:
        return reader.table.class_of(reader.type(node))
    return reader.value(node)


def callable_target(reader: LoweringContext, node: Node) -> int:
    """What `f(...)`, `$a->f(...)` or `[$a, 'f']` names."""
    table = reader.table
    if node.type == "array_creation_expression":
        first, second = children(node)
        owner = reader.value(part(first, 0))
        return owner and table.member(owner, unquoted(reader.text(second)), CALLED)
    name = part(node, "name") or part(node, "function")
    if name and (owner_node := part(node, "object")):
        return table.member(reader.value(owner_node), reader.text(name), CALLED)
    return reader.value(name, CALLED)


def _name(reader: LoweringContext, node: Node, role: int) -> int:
    """Only its place says whether a name is a class, a method, a function or a constant."""
    parent, written = node.parent, reader.text(node)
    if parent and parent.type in _SCOPED:
        if parent.start_byte == node.start_byte:
            return reader.table.name_of(reader.type(node))
        name = CONSTRUCTOR if written == "__construct" else written
        return reader.table.member(scope_of(reader, part(parent, 0)), name, role)
    return names.resolve(reader, written, node, CALLED if role == CALLED else VALUE)


def _variable(reader: LoweringContext, node: Node, role: int) -> int:
    name, table = reader.text(node), reader.table
    value = reader.this(node) if name == "$this" else reader.name(name, node)
    if not table.is_bound(value):
        # It comes from a file that includes this one.
        return UNKNOWN
    if value and role == CALLED:
        return table.either(table.member(value, "__invoke", CALLED), value)
    return value


def _property(reader: LoweringContext, node: Node, role: int) -> int:
    name, table = part(node, "name"), reader.table
    if name is None or name.type != "name":
        return UNKNOWN
    found = table.member(reader.value(part(node, "object")), reader.text(name))
    if found and role == CALLED:
        return table.either(table.member(found, "__invoke", CALLED), table.held(found))
    return found


def _static_member(reader: LoweringContext, node: Node, role: int) -> int:
    owner, name = scope_of(reader, part(node, 0)), reader.text(part(node, -1) or node)
    return owner if name == "class" else reader.table.member(owner, name.lstrip("$"))


def _new(reader: LoweringContext, node: Node, role: int) -> int:
    """A class that is named is left to the query."""
    made = part(node, 0)
    if made is None or made.type in _CLASS_NAMES:
        return UNKNOWN
    value = reader.value(made)
    return reader.table.instance(value) if value > OUTSIDE else UNKNOWN


def _call(reader: LoweringContext, node: Node, role: int) -> int:
    arguments = part(node, "arguments")
    if arguments and arguments.named_child_count == 1 and reader.text(arguments) == "(...)":
        return reader.table.held(callable_target(reader, node))
    return UNKNOWN


def _subscript(reader: LoweringContext, node: Node, role: int) -> int:
    table, owner, key = reader.table, reader.value(part(node, 0)), part(node, 1)
    choices = [table.member(owner, INDEXED), table.member(owner, ELEMENT)]
    if key and key.type == "integer" and (digits := reader.text(key)[:4]).isdecimal():
        choices = [table.item(owner, int(digits))]
    elif key and key.type == "string":
        # A key of an array's shape.
        choices[1] = table.member(owner, unquoted(reader.text(key))[:100])
    return table.first(choices)


def _array(reader: LoweringContext, node: Node, role: int) -> int:
    table, items = reader.table, children(node)[:_MAX_ITEMS]
    values = [reader.value(part(item, -1)) for item in items]
    if any(value > OUTSIDE for value in values) and all(i.child_count == 1 for i in items):
        return table.tuple(values)
    element = table.union(values)
    return table.builtin("array", element if element > OUTSIDE else UNKNOWN)


def _binary(reader: LoweringContext, node: Node, role: int) -> int:
    operator = part(node, "operator")
    if operator and operator.type == "??":
        return readers.one_of("left", "right")(reader, node, role)
    return reader.value(part(node, "left")) if operator and operator.type == "+" else OUTSIDE


def _conditional(reader: LoweringContext, node: Node, role: int) -> int:
    return readers.one_of(-2, -1)(reader, node, role)


def _match(reader: LoweringContext, node: Node, role: int) -> int:
    arms = children(part(node, "body"))[:_MAX_ITEMS]
    return reader.table.union([reader.value(part(arm, -1)) for arm in arms])


VALUES: dict[str, ValueReader] = {
    **dict.fromkeys(("name", "qualified_name", "relative_name"), _name),
    **dict.fromkeys(("member_access_expression", "nullsafe_member_access_expression"), _property),
    **dict.fromkeys(_SCOPED[1:], _static_member),
    **dict.fromkeys(("function_call_expression", "member_call_expression", _SCOPED[0]), _call),
    **dict.fromkeys(
        ("parenthesized_expression", "argument", "clone_expression", "assignment_expression"),
        readers.inner(-1),
    ),
    "error_suppression_expression": readers.inner(),
    "augmented_assignment_expression": readers.one_of("left", "right"),
    "variable_name": _variable,
    "object_creation_expression": _new,
    "subscript_expression": _subscript,
    "array_creation_expression": _array,
    "binary_expression": _binary,
    "conditional_expression": _conditional,
    "match_expression": _match,
}
