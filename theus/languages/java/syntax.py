"""How Java is read."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from theus.languages import readers
from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext, MemberRules, Parameter, ScopeRules, Syntax
from theus.model.expressions import ANY_ROLE, CALLED, ELEMENT, OUTSIDE, TYPE, UNKNOWN, VALUE

if TYPE_CHECKING:
    from tree_sitter import Node

_HERE = Path(__file__).parent
_PRIMITIVES = ("integral_type", "floating_point_type", "boolean_type", "void_type")
_NUMBERS = ("decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal")


def import_name(reader: LoweringContext, dotted: list[str], at: Node) -> int:
    """Record an import of a package, a class or a member, and return what it names."""
    table = reader.table
    # By convention a class starts with a capital, and the package is what comes before it.
    size = next((n for n, word in enumerate(dotted) if word[:1].isupper()), len(dotted))
    target = table.follow(table.namespace(""), dotted, ANY_ROLE)
    reader.depend(table.module(".".join(dotted[:size])), at, target)
    return target


def _read_import(reader: LoweringContext, node: Node) -> None:
    parts = children(node)
    if not parts or node.has_error:
        return
    dotted = "".join(reader.text(parts[0]).split()).split(".")
    target = import_name(reader, dotted, node)
    if parts[-1].type == "asterisk":
        reader.wildcard(target, node)
    else:
        is_static = any(child.type == "static" for child in node.children)
        reader.alias(dotted[-1], target, node, ANY_ROLE if is_static else TYPE | VALUE)


def _read_method_reference(reader: LoweringContext, node: Node) -> None:
    reader.refer("use", lambda: _method_reference(reader, node, VALUE), node)


def _method_reference(reader: LoweringContext, node: Node, role: int) -> int:
    owner, name = part(node, 0), node.children[-1]
    value = reader.value(owner) or reader.table.class_of(reader.type(owner))
    return value if name.type == "new" else reader.table.member(value, reader.text(name), CALLED)


def _field(reader: LoweringContext, node: Node, role: int) -> int:
    owner, name = part(node, "object"), part(node, "field")
    if name and name.type == "this":
        return reader.type(owner)
    return reader.table.member(reader.value(owner), reader.text(name), role) if name else UNKNOWN


def _element(reader: LoweringContext, node: Node, role: int) -> int:
    return reader.table.held(reader.table.member(reader.value(part(node, "array")), ELEMENT))


def _new_array(reader: LoweringContext, node: Node, role: int) -> int:
    return reader.table.builtin("Array", reader.type(part(node, "type")))


def _class_literal(reader: LoweringContext, node: Node, role: int) -> int:
    return reader.table.builtin("Class", reader.type(part(node, 0)))


def _named(reader: LoweringContext, node: Node) -> int:
    """`var` names no type, so the value decides."""
    return UNKNOWN if reader.text(node) == "var" else readers.named_type(reader, node)


def _array(reader: LoweringContext, node: Node) -> int:
    """The brackets follow the element's type, or else a variable's name."""
    typed = node.parent if node.type == "variable_declarator" and node.parent else node
    value = reader.type(part(node, "element") or part(typed, "type"))
    dimensions = part(node, "dimensions")
    for _ in range(min(reader.text(dimensions).count("["), 8) if dimensions else 1):
        value = reader.table.builtin("Array", value)
    return value


def _parameters(reader: LoweringContext, node: Node) -> Iterator[Parameter]:
    for child in [node] if node.type == "identifier" else children(node):
        if child.type == "identifier":
            yield Parameter(child)
        elif child.type == "formal_parameter":
            yield Parameter(
                part(child, "name"), child if part(child, "dimensions") else part(child, "type")
            )
        elif child.type == "spread_parameter" and (declarator := part(child, -1)):
            yield Parameter(
                part(declarator, "name"), part(child, -2), variadic=True, via="variadic"
            )


SYNTAX = Syntax(
    grammar="java",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="jvm",
    values={
        "field_access": _field,
        "this": readers.this,
        "super": readers.parent_class,
        "array_access": _element,
        "array_creation_expression": _new_array,
        "class_literal": _class_literal,
        "method_reference": _method_reference,
        "cast_expression": readers.typed("type"),
        "parenthesized_expression": readers.inner(),
        "assignment_expression": readers.one_of("left"),
        "ternary_expression": readers.one_of("consequence", "alternative"),
        "string_literal": readers.builtin("String"),
    },
    opaque=dict.fromkeys((*_NUMBERS, "character_literal", "true", "false"), OUTSIDE),
    types={
        "type_identifier": _named,
        "identifier": _named,
        "scoped_type_identifier": readers.qualified_type(0, -1),
        "scoped_identifier": readers.qualified_type("scope", "name"),
        "field_access": readers.value_as_type,
        "generic_type": readers.generic_type(0, -1),
        **dict.fromkeys(("array_type", "variable_declarator", "formal_parameter"), _array),
        "catch_type": readers.union_type,
        "type_bound": readers.union_type,
        "wildcard": readers.inner_type(-1),
        "annotated_type": readers.inner_type(-1),
        **dict.fromkeys(_PRIMITIVES, readers.outside_type),
    },
    parameters=_parameters,
    protocols={
        "element": readers.element,
        "variadic": readers.collected("Array"),
    },
    expects={
        "cast_expression": readers.expects_type("type"),
        "assignment_expression": lambda reader, node, child: readers.one_of("left")(
            reader, node, VALUE
        ),
        **dict.fromkeys(
            ("parenthesized_expression", "ternary_expression"), readers.passes_expectation
        ),
    },
    hooks={"import": _read_import, "method_reference": _read_method_reference},
    scopes=ScopeRules(
        namespace=lambda path, package: package,
        class_scope="methods",
        roles={"method": CALLED}
        | dict.fromkeys(("field", "constant", "variable", "local"), VALUE)
        | dict.fromkeys(("class", "interface", "enum"), TYPE | VALUE),
    ),
    members=MemberRules(implicit_bases={"enum": "Enum"}, top_type="Object", overloads=True),
)
