"""How Dart is read.

The grammar lays `a.b().c` and `p.List<T>?` out flat, so each piece reads the ones before it.
"""

from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.dart.directives import HOOKS
from theus.languages.readers import children, children_of, part
from theus.languages.syntax import LoweringContext, MemberRules, Parameter, ScopeRules, Syntax
from theus.model.declarations import CONSTRUCTOR, EXTENSION_MARK
from theus.model.expressions import CALLED, OUTSIDE, SELF, TYPE, UNKNOWN, VALUE

_MEMBER_ACCESS = ("unconditional_assignable_selector", "conditional_assignable_selector")
_CONSTRUCTORS = tuple(
    f"{sort}constructor_signature" for sort in ("", "constant_", "factory_", "redirecting_factory_")
)


def _before(node: Node, *passed: str) -> Node | None:
    before = node.prev_named_sibling
    while before and (before.is_extra or before.type in passed):
        before = before.prev_named_sibling
    return before


def _receiver(name: Node) -> Node | None:
    """The piece that a member's name is looked up in, or None if it is a bare name."""
    around = name.parent
    if around is None:
        return None
    if around.type in _MEMBER_ACCESS:
        is_wrapped = around.parent is not None and around.parent.type == "selector"
        return _before(around.parent if is_wrapped and around.parent else around) or around
    if around.type == "cascade_selector" and around.parent:
        return _before(around.parent, "cascade_section") or around
    if name.prev_sibling and name.prev_sibling.type == ".":
        return _before(name, "type_arguments")
    return None


def _name(ctx: LoweringContext, node: Node, role: int) -> int:
    name, receiver = ctx.text(node), _receiver(node)
    if receiver is None:
        return ctx.name(name, node, role)
    owner = ctx.value(receiver)
    if role & TYPE or (owner == UNKNOWN and role != CALLED):
        return ctx.arena.member(owner, name, role)
    extension = ctx.name(EXTENSION_MARK + name, node, role)
    return ctx.arena.extended(owner, name, role, extension)


def _selector(ctx: LoweringContext, node: Node, role: int) -> int:
    inside = part(node, 0)
    if inside is None or inside.type == "type_arguments":
        return ctx.value(_before(node), role)
    # A call is left to the engine.
    return UNKNOWN if inside.type == "argument_part" else ctx.value(inside, role)


def _initial(ctx: LoweringContext, node: Node, role: int) -> int:
    """The last piece after `=`, before any cascade."""
    pieces = [child for child in children(node) if child.type != "cascade_section"]
    is_set = any(child.type == "=" for child in node.children)
    return ctx.value(pieces[-1]) if is_set and pieces else UNKNOWN


def _named_type(ctx: LoweringContext, node: Node) -> int:
    if ctx.text(node) == "dynamic":
        return UNKNOWN
    return ctx.arena.instance(_name(ctx, node, TYPE | VALUE))


def _declared_type(ctx: LoweringContext, node: Node) -> int:
    """The type that stands before a name, or that the name of an enum is."""
    if node.parent and node.parent.type == "enum_declaration":
        return _named_type(ctx, node)
    written = _before(node, "type_arguments", "nullable_type")
    return ctx.type(written) if written and written.type == "type_identifier" else UNKNOWN


def _constructed(ctx: LoweringContext, signature: Node) -> int:
    names = children_of(signature, "identifier")
    return _named_type(ctx, names[0]) if names else UNKNOWN


def _constructor_name(ctx: LoweringContext, node: Node) -> tuple[str, str]:
    signature = next(child for child in children(node) if child.type in _CONSTRUCTORS)
    header = ctx.text(signature).partition("(")[0].replace(".", " . ").split() or [""]
    return header[-1], header[-1] if "." in header else CONSTRUCTOR


def _operator_name(ctx: LoweringContext, node: Node) -> tuple[str, str]:
    label = "operator " + ctx.text(node).partition("operator")[2].partition("(")[0].strip()
    return label, label


def _read_extension(ctx: LoweringContext, extended: Node) -> None:
    body = part(extended.parent or extended, "body")
    if body and (brace := body.child(0)):
        ctx.bind(SELF, lambda: ctx.type(extended), brace)


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    for child in children(node):
        for one in children(child) if child.type == "optional_formal_parameters" else [child]:
            names = children_of(one, "identifier")
            if one.type == "formal_parameter" and names:
                yield Parameter(names[-1], names[-1], optional=one is not child)


SYNTAX = Syntax(
    grammar="dart",
    queries=(Path(__file__).with_name("query.scm"),),
    family="dart",
    names=frozenset({"identifier_dollar_escaped"}),
    values={
        **dict.fromkeys(("identifier", "type_identifier"), _name),
        **dict.fromkeys((*_MEMBER_ACCESS, "cascade_selector"), readers.inner()),
        **dict.fromkeys(
            (
                "initialized_variable_definition",
                "initialized_identifier",
                "static_final_declaration",
            ),
            _initial,
        ),
        "selector": _selector,
        "this": readers.this,
        "super": readers.parent_class,
        "parenthesized_expression": readers.inner(-1),
    },
    opaque=dict.fromkeys(
        ("string_literal", "list_literal", "set_or_map_literal", "decimal_integer_literal"), OUTSIDE
    ),
    types={
        "type_identifier": _named_type,
        **dict.fromkeys(
            ("identifier", "initialized_identifier_list", "static_final_declaration_list"),
            _declared_type,
        ),
        **dict.fromkeys(_CONSTRUCTORS, _constructed),
    },
    parameters=_parameters,
    hooks=HOOKS | {"extension": _read_extension},
    namings={"constructor": _constructor_name, "operator": _operator_name},
    attributes=frozenset({"annotation"}),
    scopes=ScopeRules(class_scope="methods"),
    members=MemberRules(scoped_extensions=True),
)
