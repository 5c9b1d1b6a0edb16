"""What an expression comes to. An `async fn` is taken to return its output."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from theus.languages import readers
from theus.languages.arena import ExprArena
from theus.languages.readers import children, part
from theus.languages.rust import paths
from theus.languages.rust.patterns import associated
from theus.languages.syntax import LoweringContext, ValueReader
from theus.model.expressions import CALLED, INDEXED, OUTSIDE, UNKNOWN

if TYPE_CHECKING:
    from tree_sitter import Node

_LEAVING = ("return_expression", "break_expression", "continue_expression")
_MAX_ARMS = 4


def tried(table: ExprArena, value: int) -> int:
    return table.method(value, "unwrap")


def awaited(table: ExprArena, value: int) -> int:
    return table.first([associated(table, value, "Output"), value])


def field(table: ExprArena, owner: int, name: str) -> int:
    found = table.member(owner, name)
    is_position = name.isascii() and name.isdigit() and len(name) < 3
    return table.first([found, table.item(owner, int(name))]) if is_position else found


def called(table: ExprArena, callee: int, name: str, arguments: Sequence[int]) -> int:
    """A variant is declared as a value of its enum, so calling it gives that value."""
    result = table.call(callee, arguments)
    return table.first([result, callee]) if name[:1].isupper() else result


def _call(reader: LoweringContext, node: Node, role: int) -> int:
    """Only structs and variants: for any other call, the engine's own reading holds."""
    callee = part(node, "function") or part(node, "name")
    if callee is None or callee.type in ("field_expression", "generic_function"):
        return UNKNOWN
    name = reader.text(part(callee, "name") or callee)
    if not name[:1].isupper():
        return UNKNOWN
    given = [reader.value(argument) for argument in children(part(node, "arguments"))[:1]]
    return called(reader.table, reader.value(callee, CALLED), name, given)


def _member(reader: LoweringContext, node: Node, role: int) -> int:
    owner, name = reader.value(part(node, "value")), reader.text(part(node, "field") or node)
    if role == CALLED:
        return paths.method(reader, owner, name, node)
    return field(reader.table, owner, name)


def _name(reader: LoweringContext, node: Node, role: int) -> int:
    name = reader.text(node)
    return paths.read_path(reader, node, role) if name == "Self" else reader.name(name, node, role)


def _self(reader: LoweringContext, node: Node, role: int) -> int:
    typed = reader.name("self", node)
    return typed if reader.table.is_bound(typed) else reader.this(node)


def _index(reader: LoweringContext, node: Node, role: int) -> int:
    owner, index = reader.value(part(node, 0)), part(node, 1)
    is_slice = index is not None and index.type == "range_expression"
    return reader.table.held(owner if is_slice else reader.table.member(owner, INDEXED))


def _block(reader: LoweringContext, node: Node, role: int) -> int:
    last = part(node, -1)
    if last and last.type == "expression_statement" and last.child_count == 1:
        last = last.child(0)
    return reader.table.held(reader.value(last))


def _match(reader: LoweringContext, node: Node, role: int) -> int:
    results = [part(arm, "value") for arm in children(part(node, "body"))]
    staying = [result for result in results if result and result.type not in _LEAVING]
    return reader.table.first([reader.value(result) for result in staying[:_MAX_ARMS]])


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
    "try_expression": lambda reader, node, role: tried(reader.table, reader.value(part(node, 0))),
    "await_expression": lambda reader, node, role: awaited(
        reader.table, reader.value(part(node, 0))
    ),
    "tuple_expression": readers.tuple_value,
    "array_expression": lambda reader, node, role: reader.table.builtin(
        "Slice", reader.value(part(node, 0))
    ),
    "range_expression": lambda reader, node, role: reader.table.builtin("Iterator", OUTSIDE),
}
