"""Zig's chains of members, calls and subscripts, which spell both values and types."""

from functools import partial

from tree_sitter import Node

from theus.languages.readers import children, part, unquoted
from theus.languages.syntax import LoweringContext
from theus.model.expressions import CALLED, ELEMENT, OUTSIDE, TYPE, UNKNOWN, VALUE, Op

_MAX_LINKS = 40
_TYPED = frozenset({"ParamType", "FnProto", "ErrorUnionExpr"})


def _links(ctx: LoweringContext, chain: Node) -> list[Node]:
    """Names, argument lists and subscripts, in order."""
    links = [children(c) if c.type == "FieldOrFnCall" else [c] for c in children(chain)]
    found = [link for group in links for link in group]
    if found[_MAX_LINKS:]:
        ctx.arena.lose(f"a chain is followed for at most {_MAX_LINKS} links")
    return found[:_MAX_LINKS]


def _imported(ctx: LoweringContext, links: list[Node]) -> int:
    given = part(links[1], 0) if len(links) > 1 and ctx.text(links[0]) == "@import" else None
    return ctx.arena.module(unquoted(ctx.text(given))) if given else UNKNOWN


def _builtin(ctx: LoweringContext, links: list[Node]) -> int:
    name = ctx.text(links[0])
    if name == "@This":
        return ctx.arena.class_of(ctx.this(links[0])) or ctx.arena.add(Op.THIS_MODULE)
    if name == "@as" and len(links) > 1:
        return ctx.type(part(links[1], 0))
    return _imported(ctx, links)


def _follow(ctx: LoweringContext, links: list[Node]) -> int:
    arena, first, start = ctx.arena, links[0], 1
    if first.type == "BUILTINIDENTIFIER":
        value, start = _builtin(ctx, links), 2
    elif first.type != "IDENTIFIER":
        value = ctx.value(first)
    elif not first.prev_sibling:
        # Only a field lacks this role, and a bare name never means one.
        value = ctx.name(ctx.text(first), first, TYPE)
    elif first.prev_sibling.type == "." and first.parent and first.parent.parent:
        wanted = ctx.expected(first.parent.parent)
        value = wanted and arena.member(wanted, ctx.text(first))
    else:
        value = OUTSIDE
    for link in links[start:]:
        if link.type == "IDENTIFIER":
            value = arena.member(value, ctx.text(link), CALLED if _is_called(link) else VALUE)
        elif link.type == "FnCallArguments":
            value = arena.call(value)
        elif link.named_child_count and not any(token.type == ".." for token in link.children):
            value = arena.held(arena.member(value, ELEMENT))
    return value


def _is_called(name: Node) -> bool:
    return name.next_sibling is not None and name.next_sibling.type == "FnCallArguments"


def chain_value(ctx: LoweringContext, node: Node, role: int) -> int:
    links = _links(ctx, node)
    return _follow(ctx, links) if links else UNKNOWN


def expression_value(ctx: LoweringContext, node: Node, role: int) -> int:
    following = node.next_sibling
    if following and following.type == "InitList":
        return ctx.type(node)
    return ctx.value(part(node, -1), role)


def expression_type(ctx: LoweringContext, node: Node) -> int:
    arena, named = ctx.arena, ctx.value(part(node, -1))
    # A file is a struct too, and its values have the file's members.
    value = named if named <= OUTSIDE else arena.either(arena.instance(named), arena.held(named))
    before = node.prev_named_sibling
    while before and before.type == "PrefixTypeOp":
        if ctx.text(before).startswith("["):
            value = arena.builtin("Slice", value)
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


def read_chain(ctx: LoweringContext, node: Node) -> None:
    links, last = _links(ctx, node), _kind(node)
    if module := _imported(ctx, links):
        ctx.depend(module, node)
    for size, link in enumerate(links, 1):
        if link.type != "IDENTIFIER":
            continue
        kind = "call" if _is_called(link) else last if link == links[-1] else ""
        if size == 1 and len(links) > 1 and not kind:
            kind = "use" if links[1].type != "IDENTIFIER" else ""
        if kind:
            ctx.refer(kind, partial(_follow, ctx, links[:size]), link)
