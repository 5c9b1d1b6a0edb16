"""The variables that patterns bind, and the fields that patterns take apart.

A variant's payload is a hidden field of its enum, named `Variant_0` or `Variant_field`.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from theus.languages.arena import ExprArena
from theus.languages.readers import children, part
from theus.languages.rust import paths
from theus.languages.syntax import LoweringContext, Parameter, Steps
from theus.model.expressions import ELEMENT, TYPE, VALUE

_MAX_STEPS = 12
_WRAPPERS = frozenset({"mut_pattern", "ref_pattern", "reference_pattern", "captured_pattern"})
_STANDARD_VARIANTS = frozenset({"Some", "Ok", "Err", "Ready"})


class _Field(NamedTuple):
    """A field of the struct or the variant that `path` names."""

    path: Node
    name: str


_Way = tuple[int | str | _Field, ...]


def associated(arena: ExprArena, value: int, name: str) -> int:
    """A value of one of the associated types of another."""
    return arena.instance(arena.held(arena.member(value, name, TYPE)))


def parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    for child in node.children:
        pattern = part(child, "pattern")
        if child.type == "parameter":
            if pattern is None or pattern.type != "self":
                yield Parameter(pattern, part(child, "type"))
        elif node.type == "closure_parameters" and _is_pattern(child):
            yield Parameter(child)


def parameter_names(ctx: LoweringContext, pattern: Node) -> Iterator[tuple[Node, Steps]]:
    for name, way in _bound(ctx, pattern):
        yield name, tuple([step.name if isinstance(step, _Field) else step for step in way])


def read_pattern(ctx: LoweringContext, node: Node) -> None:
    pattern, source, place = part(node, "pattern"), node, node
    if pattern and node.type == "match_arm":
        pattern = place = pattern.child(0) or pattern
        source = (node.parent and node.parent.parent) or node
    elif node.type != "let_declaration":
        # These variables are the block's own: `else` does not see them.
        holder = node if node.type == "for_expression" else node.parent or node
        block = part(holder, "body") or part(holder, "consequence")
        place = (block and block.child(0)) or node
    for name, way in _bound(ctx, pattern) if pattern else ():
        ctx.bind(ctx.text(name), partial(_value, ctx, source, way), place)


def read_payload(ctx: LoweringContext, node: Node) -> None:
    body = part(node, "body") or node
    prefix = ctx.text(part(node, "name") or node) + "_" if node.type == "enum_variant" else ""
    for position, written in enumerate(body.children_by_field_name("type")):
        ctx.field(f"{prefix}{position}", written, written)
    for field in children(body):
        name, kind = part(field, "name"), part(field, "type")
        if field.type == "field_declaration" and name and kind:
            ctx.field(prefix + ctx.text(name), kind, field)


def _is_pattern(node: Node) -> bool:
    return node.type == "_" or (node.is_named and not node.is_extra)


def _bound(ctx: LoweringContext, pattern: Node) -> Iterator[tuple[Node, _Way]]:
    pending: list[tuple[Node, _Way]] = [(pattern, ())]
    for node, way in pending:
        kind, path = node.type, part(node, "type")
        way = way if len(way) < _MAX_STEPS else ("",)
        if kind in ("identifier", "shorthand_field_identifier"):
            # A capital starts a constant or a variant.
            if not ctx.text(node)[:1].isupper():
                yield node, way
        elif kind in _WRAPPERS or kind == "or_pattern":
            pending += [(child, way) for child in children(node)]
        elif kind == "slice_pattern":
            pending += [(child, (*way, ELEMENT)) for child in children(node)]
        elif kind == "struct_pattern" and path:
            for field in children(node)[1:]:
                if name := part(field, "name"):
                    inner = part(field, "pattern") or name
                    pending.append((inner, (*way, _Field(path, ctx.text(name)))))
        elif kind in ("tuple_pattern", "tuple_struct_pattern"):
            is_counted = True
            items = [child for child in node.children if _is_pattern(child) and child != path]
            for at, item in enumerate(items):
                is_counted = is_counted and item.type != "remaining_field_pattern"
                step = _Field(path, str(at)) if path else at
                pending.append((item, (*way, step if is_counted else "")))


def _value(ctx: LoweringContext, source: Node, way: _Way) -> int:
    arena = ctx.arena
    written = part(source, "type")
    value = ctx.type(written)
    if written is None or "_" in ctx.text(written):
        value = arena.first([value, ctx.value(part(source, "value"))])
    if source.type == "for_expression":
        value = arena.first([arena.member(value, ELEMENT), associated(arena, value, "Item")])
    for step in way:
        value = _field(ctx, value, step) if isinstance(step, _Field) else arena.step(value, step)
    return value


def _field(ctx: LoweringContext, value: int, field: _Field) -> int:
    arena, last = ctx.arena, ctx.text(field.path).rpartition("::")[2]
    payload = f"{last}_{field.name}"
    if last in _STANDARD_VARIANTS and field.name == "0":
        return arena.member(value, payload)
    named = paths.read_path(ctx, field.path, VALUE)
    owners = [(value, payload), (value, field.name), (named, payload)]
    owners.append((arena.instance(named), field.name))
    return arena.first([arena.member(owner, name) for owner, name in owners])
