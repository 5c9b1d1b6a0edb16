"""Zig's chains of members, calls and subscripts, which spell both values and types."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from theus.languages.readers import children, part, unquoted
from theus.languages.syntax import LoweringContext
from theus.model.expressions import CALLED, ELEMENT, OUTSIDE, TYPE, UNKNOWN, VALUE, Op

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_LINKS = 40
_TYPED = frozenset({"ParamType", "FnProto", "ErrorUnionExpr"})


def _links(chain: Node) -> list[Node]:
    """Names, argument lists and subscripts, in order."""
    links = [children(c) if c.type == "FieldOrFnCall" else [c] for c in children(chain)]
    return [link for group in links for link in group][:_MAX_LINKS]


def _imported(reader: LoweringContext, links: list[Node]) -> int:
    given = part(links[1], 0) if len(links) > 1 and reader.text(links[0]) == "@import" else None
    return reader.table.module(unquoted(reader.text(given))) if given else UNKNOWN


def _builtin(reader: LoweringContext, links: list[Node]) -> int:
    name = reader.text(links[0])
    if name == "@This":
        return reader.table.class_of(reader.this(links[0])) or reader.table.add(Op.THIS_MODULE)
    if name == "@as" and len(links) > 1:
        return reader.type(part(links[1], 0))
    return _imported(reader, links)


def _follow(reader: LoweringContext, links: list[Node]) -> int:
    table, first, start = reader.table, links[0], 1
    if first.type == "BUILTINIDENTIFIER":
        value, start = _builtin(reader, links), 2
    elif first.type != "IDENTIFIER":
        value = reader.value(first)
    elif not first.prev_sibling:
        # Only a field lacks this role, and a bare name never means one.
        value = reader.name(reader.text(first), first, TYPE)
    elif first.prev_sibling.type == "." and first.parent and first.parent.parent:
        wanted = reader.expected(first.parent.parent)
        value = wanted and table.member(wanted, reader.text(first))
    else:
        value = OUTSIDE
    for link in links[start:]:
        if link.type == "IDENTIFIER":
            value = table.member(value, reader.text(link), CALLED if _is_called(link) else VALUE)
        elif link.type == "FnCallArguments":
            value = table.call(value)
        elif link.named_child_count and not any(token.type == ".." for token in link.children):
            value = table.held(table.member(value, ELEMENT))
    return value


def _is_called(name: Node) -> bool:
    return name.next_sibling is not None and name.next_sibling.type == "FnCallArguments"


def chain_value(reader: LoweringContext, node: Node, role: int) -> int:
    links = _links(node)
    return _follow(reader, links) if links else UNKNOWN


def expression_value(reader: LoweringContext, node: Node, role: int) -> int:
    following = node.next_sibling
    if following and following.type == "InitList":
        return reader.type(node)
    return reader.value(part(node, -1), role)


def expression_type(reader: LoweringContext, node: Node) -> int:
    table, named = reader.table, reader.value(part(node, -1))
    # A file is a struct too, and its values have the file's members.
    value = named if named <= OUTSIDE else table.either(table.instance(named), table.held(named))
    before = node.prev_named_sibling
    while before and before.type == "PrefixTypeOp":
        if reader.text(before).startswith("["):
            value = table.builtin("Slice", value)
        before = before.prev_named_sibling
    return value


def _kind(chain: Node) -> str:
    """What a chain's last name is to the code around it."""
    whole = chain.parent
    if whole is None or whole.parent is None or whole.parent.type in _TYPED:
        return "type"
    before, following = whole.prev_sibling, whole.next_sibling
    if before and before.type in (":", "PrefixTypeOp"):
        return "type"
    if before is None and whole.parent.type == "ContainerField":
        return ""
    return "call" if following and following.type == "InitList" else "use"


def read_chain(reader: LoweringContext, node: Node) -> None:
    links, last = _links(node), _kind(node)
    if module := _imported(reader, links):
        reader.depend(module, node)
    for size, link in enumerate(links, 1):
        if link.type != "IDENTIFIER":
            continue
        kind = "call" if _is_called(link) else last if link == links[-1] else ""
        if size == 1 and len(links) > 1 and not kind:
            kind = "use" if links[1].type != "IDENTIFIER" else ""
        if kind:
            reader.refer(kind, partial(_follow, reader, links[:size]), link)
