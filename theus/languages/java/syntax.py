"""How Java is read."""

from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext, MemberRules, Parameter, ScopeRules, Syntax
from theus.model.expressions import ANY_ROLE, CALLED, ELEMENT, OUTSIDE, TYPE, UNKNOWN, VALUE

_HERE = Path(__file__).parent
_PRIMITIVES = ("integral_type", "floating_point_type", "boolean_type", "void_type")
_NUMBERS = ("decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal")


def import_name(ctx: LoweringContext, dotted: list[str], at: Node) -> int:
    """Record an import of a package, a class or a member, and return what it names."""
    arena = ctx.arena
    # By convention a class starts with a capital, and the package is what comes before it.
    size = next((n for n, word in enumerate(dotted) if word[:1].isupper()), len(dotted))
    target = arena.follow(arena.namespace(""), dotted, ANY_ROLE)
    ctx.depend(arena.module(".".join(dotted[:size])), at, target)
    return target


def _read_import(ctx: LoweringContext, node: Node) -> None:
    parts = children(node)
    if not parts or node.has_error:
        return
    dotted = "".join(ctx.text(parts[0]).split()).split(".")
    target = import_name(ctx, dotted, node)
    if parts[-1].type == "asterisk":
        ctx.wildcard(target, node)
    else:
        is_static = any(child.type == "static" for child in node.children)
        ctx.alias(dotted[-1], target, node, ANY_ROLE if is_static else TYPE | VALUE)


def _read_method_reference(ctx: LoweringContext, node: Node) -> None:
    ctx.refer("use", lambda: _method_reference(ctx, node, VALUE), node)


def _method_reference(ctx: LoweringContext, node: Node, role: int) -> int:
    owner, name = part(node, 0), node.children[-1]
    value = ctx.value(owner) or ctx.arena.class_of(ctx.type(owner))
    return value if name.type == "new" else ctx.arena.member(value, ctx.text(name), CALLED)


def _field(ctx: LoweringContext, node: Node, role: int) -> int:
    owner, name = part(node, "object"), part(node, "field")
    if name and name.type == "this":
        return ctx.type(owner)
    return ctx.arena.member(ctx.value(owner), ctx.text(name), role) if name else UNKNOWN


def _element(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.held(ctx.arena.member(ctx.value(part(node, "array")), ELEMENT))


def _new_array(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.builtin("Array", ctx.type(part(node, "type")))


def _class_literal(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.builtin("Class", ctx.type(part(node, 0)))


def _named(ctx: LoweringContext, node: Node) -> int:
    """`var` names no type, so the value decides."""
    return UNKNOWN if ctx.text(node) == "var" else readers.named_type(ctx, node)


def _array(ctx: LoweringContext, node: Node) -> int:
    """The brackets follow the element's type, or else a variable's name."""
    typed = node.parent if node.type == "variable_declarator" and node.parent else node
    value = ctx.type(part(node, "element") or part(typed, "type"))
    dimensions = part(node, "dimensions")
    for _ in range(min(ctx.text(dimensions).count("["), 8) if dimensions else 1):
        value = ctx.arena.builtin("Array", value)
    return value


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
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
        "assignment_expression": lambda ctx, node, child: readers.one_of("left")(ctx, node, VALUE),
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
    members=MemberRules(
        implicit_bases={"enum": "Enum"},
        top_type="Object",
        overloads=True,
        accessor_prefixes=("get", "is", "set"),
    ),
)
