"""What a path such as `a::B::c` means."""

from collections.abc import Sequence

from tree_sitter import Node

from theus.languages.readers import ancestors, part
from theus.languages.syntax import LoweringContext
from theus.model.expressions import ANY_ROLE, CALLED, TYPE, VALUE, Op

# Macros have names of their own, apart from those of types and of values.
MACRO = ANY_ROLE + 1
# The name under which a file's extension traits are bound. No source can spell it.
EXTENSION_TRAITS = "<extension traits>"
KEYWORDS = frozenset({"self", "super", "crate"})
_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish")
_MAX_ANCESTORS = 200


def inline_modules(ctx: LoweringContext, at: Node) -> list[str]:
    """The names of the `mod` blocks around a node, from the outermost."""
    around = ancestors(at, _MAX_ANCESTORS)
    names = [part(node, "name") for node in around if node.type == "mod_item"]
    return [ctx.text(name) for name in reversed(names) if name]


def split(ctx: LoweringContext, node: Node | None) -> tuple[Node | None, list[str]]:
    """The type that a path starts from, if any, and its names. A leading `::` is an empty name."""
    names: list[str] = []
    while node and node.type in _SCOPED:
        names.append(ctx.text(part(node, "name") or node))
        node = part(node, "path")
    if node and node.type in (*_GENERIC, "bracketed_type"):
        return node, names[::-1]
    return None, [ctx.text(node) if node else "", *reversed(names)]


def own_type(ctx: LoweringContext, at: Node) -> int:
    """`Self`: the type of the `impl` around, or whichever one has the trait around."""
    bound = ctx.name("Self", at)
    return bound if ctx.arena.is_bound(bound) else ctx.this(at)


def follow(ctx: LoweringContext, start: int, names: Sequence[str], role: int) -> int:
    owner = ctx.arena.follow(start, names[:-1], TYPE)
    return ctx.arena.member(owner, names[-1], role) if names else start


def from_module(ctx: LoweringContext, names: Sequence[str], at: Node, role: int) -> int:
    """A path as the module around reads it. Needs no scope, so a hook may call it."""
    arena, (first, *rest) = ctx.arena, names
    if first == "crate" or (not first and rest):
        return follow(ctx, arena.module(first or rest.pop(0)), rest, role)
    inside, files_up = inline_modules(ctx, at), 0
    rest = rest if first == "self" else list(names)
    while rest and rest[0] == "super":
        if inside:
            inside.pop()
        else:
            files_up += 1
        del rest[0]
    start = arena.module(f"super {files_up}") if files_up else arena.add(Op.THIS_MODULE)
    start = follow(ctx, start, inside, TYPE)
    if first not in KEYWORDS:
        start = arena.either(arena.module(first), arena.member(start, rest.pop(0), TYPE))
    return follow(ctx, start, rest, role)


def meaning(ctx: LoweringContext, names: Sequence[str], at: Node, role: int) -> int:
    arena, first = ctx.arena, names[0]
    if first in KEYWORDS or not first:
        return from_module(ctx, names, at, role)
    if first == "Self":
        own = own_type(ctx, at)
        start = arena.class_of(own) if names[1:] else arena.name_of(own)
    else:
        start = ctx.name(first, at, TYPE if names[1:] else role)
        if names[1:] and not first[0].isupper() and not ctx.arena.is_bound(start):
            start = arena.either(arena.module(first), start)
    return follow(ctx, start, names[1:], role)


def read_path(ctx: LoweringContext, node: Node, role: int) -> int:
    if node.type in _GENERIC:
        return ctx.arena.name_of(ctx.type(node))
    typed, names = split(ctx, node)
    # A method is a value only when a path names it.
    role = role | CALLED if role == VALUE else role
    if typed is None:
        return meaning(ctx, names, node, role)
    owners, qualified = [typed], part(typed, 0)
    if qualified and qualified.type == "qualified_type":
        owners = [found for field in ("type", "alias") if (found := part(qualified, field))]
    members = [follow(ctx, ctx.arena.class_of(ctx.type(o)), names, role) for o in owners]
    return members[0] if len(members) == 1 else ctx.arena.either(*members)


def method(ctx: LoweringContext, receiver: int, name: str, at: Node) -> int:
    """A method of the receiver's type, or else of an extension trait that is in scope."""
    own, traits = ctx.arena.member(receiver, name, CALLED), ctx.name(EXTENSION_TRAITS, at)
    if own == receiver or not ctx.arena.is_bound(traits):
        return own
    return ctx.arena.add(Op.EITHER, name, 0, own, ctx.arena.member(traits, name, CALLED), own)
