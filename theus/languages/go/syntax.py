"""How Go is read."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.go.modules import namespace_of
from theus.languages.readers import children, part, unquoted
from theus.languages.syntax import (
    LoweringContext,
    MemberRules,
    Parameter,
    ScopeRules,
    Steps,
    Syntax,
)
from theus.model.expressions import ELEMENT, INDEXED, OUTSIDE, TYPE, UNKNOWN, VALUE

_HERE = Path(__file__).parent
_VERSION = re.compile(r"[/.]v\d+$")
_DECORATION = re.compile(r"^go[-.]|[-.]go$")
# Each of these may give a second result, which says whether there was a first.
_COMMA_OK = frozenset({"index_expression", "type_assertion_expression", "unary_expression"})


def _read_import(ctx: LoweringContext, node: Node) -> None:
    written, given = part(node, "path"), part(node, "name")
    path = unquoted(ctx.text(written)) if written else ""
    module = ctx.arena.module(path)
    ctx.depend(module, node)
    if given and given.type == "dot":
        ctx.wildcard(module, node)
    elif given:
        ctx.alias(ctx.text(given), module, node)
    else:
        # A package names itself, by convention after its folder.
        last = _DECORATION.sub("", _VERSION.sub("", path).rpartition("/")[2])
        words = re.split(r"[-.]", last)
        for name in {"".join(words), "_".join(words), words[-1], path.rpartition("/")[2]}:
            ctx.alias(name, module, node)


def _read_embedded(ctx: LoweringContext, node: Node) -> None:
    ctx.field(ctx.text(node).partition("[")[0].rpartition(".")[2], node, node)


def _read_type_switch(ctx: LoweringContext, node: Node) -> None:
    alias, value = part(node, "alias"), part(node, "value")
    if alias is None or value is None:
        return
    ctx.bind(ctx.text(alias), partial(ctx.value, value), value)
    for case in children(node):
        types = case.children_by_field_name("type") if case.type == "type_case" else []
        if len(types) == 1:
            ctx.bind(ctx.text(alias), partial(ctx.type, types[0]), types[0])


def _call(ctx: LoweringContext, node: Node, role: int) -> int:
    callee, arguments = part(node, "function"), part(node, "arguments")
    name = ctx.text(callee) if callee and callee.type == "identifier" else ""
    first = part(arguments, 0) if arguments and name in ("new", "make", "append") else None
    return ctx.arena.held(ctx.value(first)) if name == "append" else ctx.type(first)


def _expressions(ctx: LoweringContext, node: Node, role: int) -> int:
    items = children(node)
    if len(items) == 1:
        left = part(node.parent, "left") if node.parent and items[0].type in _COMMA_OK else None
        if left is None or left.named_child_count == 1:
            return ctx.value(items[0])
    return ctx.arena.tuple([ctx.value(item) for item in items])


def _unary(ctx: LoweringContext, node: Node, role: int) -> int:
    operator, value = part(node, "operator"), ctx.value(part(node, "operand"))
    received = operator is not None and operator.type == "<-"
    return ctx.arena.held(ctx.arena.member(value, ELEMENT) if received else value)


def _index(ctx: LoweringContext, node: Node, role: int) -> int:
    arena, owner = ctx.arena, ctx.value(part(node, "operand"), role)
    # A function that is indexed is given its type argument.
    return owner if role != VALUE else arena.held(arena.member(owner, INDEXED))


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    for child in children(node):
        variadic = child.type == "variadic_parameter_declaration"
        names: list[Node | None] = [*child.children_by_field_name("name")]
        for name in names or [None]:
            via = "variadic" if variadic else ""
            yield Parameter(name, part(child, "type"), variadic=variadic, via=via)


def _results(ctx: LoweringContext, node: Node) -> int:
    types = [ctx.type(parameter.type) for parameter in _parameters(ctx, node)]
    return types[0] if len(types) == 1 else ctx.arena.tuple(types)


def _function_type(ctx: LoweringContext, node: Node) -> int:
    taken = part(node, "parameters")
    types = [ctx.type(one.type) for one in _parameters(ctx, taken)] if taken else []
    return ctx.arena.function(ctx.type(part(node, "result")), types)


def _patterns(ctx: LoweringContext, node: Node) -> Iterator[tuple[Node, Steps]]:
    names = children(node)
    for position, name in enumerate(names):
        yield name, (position,) if len(names) > 1 else ()


def _qualified(ctx: LoweringContext, node: Node) -> int:
    package, name = part(node, "package"), part(node, "name")
    if package is None or name is None:
        return UNKNOWN
    module = ctx.name(ctx.text(package), package, TYPE)
    return ctx.arena.instance(ctx.arena.member(module, ctx.text(name), TYPE))


def _named(ctx: LoweringContext, node: Node) -> int:
    return UNKNOWN if ctx.text(node) == "any" else readers.named_type(ctx, node)


SYNTAX = Syntax(
    grammar="go",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="go",
    dotted="selector_expression",
    values={
        "selector_expression": readers.member("operand", "field"),
        "call_expression": _call,
        "expression_list": _expressions,
        "unary_expression": _unary,
        "index_expression": _index,
        "parenthesized_expression": readers.inner(),
        "slice_expression": readers.one_of("operand"),
        "type_instantiation_expression": lambda ctx, node, role: ctx.arena.name_of(
            ctx.type(part(node, "type"))
        ),
        **dict.fromkeys(
            ("composite_literal", "type_assertion_expression", "type_conversion_expression"),
            readers.typed("type"),
        ),
    },
    opaque=dict.fromkeys(
        ("interpreted_string_literal", "raw_string_literal", "int_literal", "true", "false"),
        OUTSIDE,
    ),
    types={
        "type_identifier": _named,
        "identifier": _named,
        "qualified_type": _qualified,
        "selector_expression": readers.value_as_type,
        "interface_type": readers.value_as_type,
        "struct_type": lambda ctx, node: ctx.arena.instance(ctx.value(part(node, 0))),
        "generic_type": readers.generic_type("type", "type_arguments"),
        "map_type": readers.builtin_type("Map", "key", "value"),
        "channel_type": readers.builtin_type("Channel", "value"),
        "function_type": _function_type,
        "parameter_list": _results,
        **dict.fromkeys(
            ("slice_type", "array_type", "implicit_length_array_type"),
            readers.builtin_type("Slice", "element"),
        ),
        **dict.fromkeys(
            ("pointer_type", "parenthesized_type", "type_elem", "type_constraint"),
            readers.inner_type(),
        ),
    },
    parameters=_parameters,
    patterns=_patterns,
    protocols={
        "key": lambda arena, value: arena.member(value, "__key__"),
        "element": readers.element,
        "variadic": readers.collected("Slice"),
    },
    hooks={"import": _read_import, "embedded": _read_embedded, "type_switch": _read_type_switch},
    wrappers=frozenset({"type_declaration", "var_declaration", "const_declaration"}),
    scopes=ScopeRules(namespace=namespace_of, is_private=lambda name: not name[:1].isupper()),
    members=MemberRules(attaches=True, structural=True),
)
