"""The functions that an initializer list puts in fields and arrays: C's dispatch tables."""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from theus.languages.c.declarators import unwrap
from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext
from theus.model.declarations import STORED
from theus.model.expressions import UNKNOWN

_NAMING = ("identifier", "pointer_expression", "qualified_identifier")
_MAX_DEPTH = 8

Place = Callable[[], int]


def read_initializer_list(ctx: LoweringContext, node: Node) -> None:
    holder = node.parent or node
    if holder.type == "compound_literal_expression":
        _items(ctx, node, partial(ctx.type, part(holder, "type")), lambda: UNKNOWN, 0)
    elif holder.parent and (declarator := part(holder, "declarator")):
        name = unwrap(declarator).name
        variable = partial(ctx.name, ctx.text(name or declarator), node.children[-1])
        dimensions = ctx.text(declarator).count("[")
        _items(ctx, node, partial(ctx.type, part(holder.parent, "type")), variable, dimensions)


def _items(
    ctx: LoweringContext, node: Node, of: Place, array: Place, dimensions: int, depth: int = 0
) -> None:
    """`of` is the type that the list makes, or with `dimensions` that of the array's elements."""
    is_in_order = True
    for position, item in enumerate(children(node) if depth < _MAX_DEPTH else ()):
        value, field = part(item, "value") if item.type == "initializer_pair" else item, None
        for designator in item.children_by_field_name("designator"):
            is_in_order = False
            if designator.type.startswith("field_"):
                field = partial(_member, ctx, field or of, ctx.text(designator).lstrip(". "))
        if value and value.type == "cast_expression":
            value = part(value, "value")
        if value and value.type == "initializer_list" and (field or dimensions):
            _items(ctx, value, field or of, field or array, max(dimensions - 1, 0), depth + 1)
        elif value and value.type in _NAMING and (field or dimensions):
            ctx.flow(field or array, STORED, value)
        elif value and value.type in _NAMING and is_in_order:
            ctx.flow(of, position, value)


def _member(ctx: LoweringContext, owner: Place, name: str) -> int:
    return ctx.arena.member(owner(), name)
