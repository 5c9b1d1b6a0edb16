"""What an expression comes to. An `async fn` is taken to return its output."""

from collections.abc import Sequence

from tree_sitter import Node

from theus.languages import readers
from theus.languages.arena import ExprArena
from theus.languages.readers import children, part
from theus.languages.rust import paths
from theus.languages.rust.patterns import associated
from theus.languages.syntax import LoweringContext, ValueReader
from theus.model.expressions import CALLED, INDEXED, OUTSIDE, UNKNOWN

_LEAVING = ("return_expression", "break_expression", "continue_expression")


def tried(arena: ExprArena, value: int) -> int:
    return arena.method(value, "unwrap")


def awaited(arena: ExprArena, value: int) -> int:
    return arena.first([associated(arena, value, "Output"), value])


def field(arena: ExprArena, owner: int, name: str) -> int:
    found = arena.member(owner, name)
    is_position = name.isascii() and name.isdigit() and len(name) < 3
    return arena.first([found, arena.item(owner, int(name))]) if is_position else found


def called(arena: ExprArena, callee: int, name: str, arguments: Sequence[int]) -> int:
    """A variant is declared as a value of its enum, so calling it gives that value."""
    result = arena.call(callee, arguments)
    return arena.first([result, callee]) if name[:1].isupper() else result


def _call(ctx: LoweringContext, node: Node, role: int) -> int:
    """Only structs and variants: for any other call, the engine's own reading holds."""
    callee = part(node, "function") or part(node, "name")
    if callee is None or callee.type in ("field_expression", "generic_function"):
        return UNKNOWN
    name = ctx.text(part(callee, "name") or callee)
    if not name[:1].isupper():
        return UNKNOWN
    given = [ctx.value(argument) for argument in children(part(node, "arguments"))[:1]]
    return called(ctx.arena, ctx.value(callee, CALLED), name, given)


def _member(ctx: LoweringContext, node: Node, role: int) -> int:
    owner, name = ctx.value(part(node, "value")), ctx.text(part(node, "field") or node)
    if role == CALLED:
        return paths.method(ctx, owner, name, node)
    return field(ctx.arena, owner, name)


def _name(ctx: LoweringContext, node: Node, role: int) -> int:
    name = ctx.text(node)
    return paths.read_path(ctx, node, role) if name == "Self" else ctx.name(name, node, role)


def _self(ctx: LoweringContext, node: Node, role: int) -> int:
    typed = ctx.name("self", node)
    return typed if ctx.arena.is_bound(typed) else ctx.this(node)


def _index(ctx: LoweringContext, node: Node, role: int) -> int:
    owner, index = ctx.value(part(node, 0)), part(node, 1)
    is_slice = index is not None and index.type == "range_expression"
    return ctx.arena.held(owner if is_slice else ctx.arena.member(owner, INDEXED))


def _block(ctx: LoweringContext, node: Node, role: int) -> int:
    last = part(node, -1)
    if last and last.type == "expression_statement" and last.child_count == 1:
        last = last.child(0)
    return ctx.arena.held(ctx.value(last))


def _match(ctx: LoweringContext, node: Node, role: int) -> int:
    results = [part(arm, "value") for arm in children(part(node, "body"))]
    staying = [result for result in results if result and result.type not in _LEAVING]
    return ctx.arena.first([ctx.value(result) for result in staying])


VALUES: dict[str, ValueReader] = {
    **dict.fromkeys(("identifier", "type_identifier"), _name),
    **dict.fromkeys(
        ("scoped_identifier", "scoped_type_identifier", "generic_type_with_turbofish"),
        paths.read_path,
    ),
    **dict.fromkeys(("call_expression", "struct_expression"), _call),
    **dict.fromkeys(
        (
            *("reference_expression", "unary_expression", "parenthesized_expression"),
            *("unsafe_block", "async_block", "const_block", "else_clause"),
        ),
        readers.one_of(-1),
    ),
    "self": _self,
    "field_expression": _member,
    "index_expression": _index,
    "block": _block,
    "match_expression": _match,
    "if_expression": readers.one_of("consequence", "alternative"),
    "type_cast_expression": readers.typed("type"),
    "try_expression": lambda ctx, node, role: tried(ctx.arena, ctx.value(part(node, 0))),
    "await_expression": lambda ctx, node, role: awaited(ctx.arena, ctx.value(part(node, 0))),
    "tuple_expression": readers.tuple_value,
    "array_expression": lambda ctx, node, role: ctx.arena.builtin(
        "Slice", ctx.value(part(node, 0))
    ),
    "range_expression": lambda ctx, node, role: ctx.arena.builtin("Iterator", OUTSIDE),
}
