"""What a path such as `a::B::c` means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from theus.languages.readers import ancestors, part
from theus.languages.syntax import LoweringContext
from theus.model.expressions import ANY_ROLE, CALLED, TYPE, VALUE, Op

if TYPE_CHECKING:
    from tree_sitter import Node

# Macros have names of their own, apart from those of types and of values.
MACRO = ANY_ROLE + 1
# The name under which a file's extension traits are bound. No source can spell it.
EXTENSION_TRAITS = "<extension traits>"
KEYWORDS = frozenset({"self", "super", "crate"})
_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish")
_MAX_ANCESTORS = 200


def inline_modules(reader: LoweringContext, at: Node) -> list[str]:
    """The names of the `mod` blocks around a node, from the outermost."""
    around = ancestors(at, _MAX_ANCESTORS)
    names = [part(node, "name") for node in around if node.type == "mod_item"]
    return [reader.text(name) for name in reversed(names) if name]


def split(reader: LoweringContext, node: Node | None) -> tuple[Node | None, list[str]]:
    """The type that a path starts from, if any, and its names. A leading `::` is an empty name."""
    names: list[str] = []
    while node and node.type in _SCOPED:
        names.append(reader.text(part(node, "name") or node))
        node = part(node, "path")
    if node and node.type in (*_GENERIC, "bracketed_type"):
        return node, names[::-1]
    return None, [reader.text(node) if node else "", *reversed(names)]


def own_type(reader: LoweringContext, at: Node) -> int:
    """`Self`: the type of the `impl` around, or whichever one has the trait around."""
    bound = reader.name("Self", at)
    return bound if reader.table.is_bound(bound) else reader.this(at)


def follow(reader: LoweringContext, start: int, names: Sequence[str], role: int) -> int:
    owner = reader.table.follow(start, names[:-1], TYPE)
    return reader.table.member(owner, names[-1], role) if names else start


def from_module(reader: LoweringContext, names: Sequence[str], at: Node, role: int) -> int:
    """A path as the module around reads it. Needs no scope, so a hook may call it."""
    table, (first, *rest) = reader.table, names
    if first == "crate" or (not first and rest):
        return follow(reader, table.module(first or rest.pop(0)), rest, role)
    inside, files_up = inline_modules(reader, at), 0
    rest = rest if first == "self" else list(names)
    while rest and rest[0] == "super":
        if inside:
            inside.pop()
        else:
            files_up += 1
        del rest[0]
    start = table.module(f"super {files_up}") if files_up else table.add(Op.THIS_MODULE)
    start = follow(reader, start, inside, TYPE)
    if first not in KEYWORDS:
        start = table.either(table.module(first), table.member(start, rest.pop(0), TYPE))
    return follow(reader, start, rest, role)


def meaning(reader: LoweringContext, names: Sequence[str], at: Node, role: int) -> int:
    table, first = reader.table, names[0]
    if first in KEYWORDS or not first:
        return from_module(reader, names, at, role)
    if first == "Self":
        own = own_type(reader, at)
        start = table.class_of(own) if names[1:] else table.name_of(own)
    else:
        start = reader.name(first, at, TYPE if names[1:] else role)
        if names[1:] and not first[0].isupper() and not reader.table.is_bound(start):
            start = table.either(table.module(first), start)
    return follow(reader, start, names[1:], role)


def read_path(reader: LoweringContext, node: Node, role: int) -> int:
    if node.type in _GENERIC:
        return reader.table.name_of(reader.type(node))
    typed, names = split(reader, node)
    # A method is a value only when a path names it.
    role = role | CALLED if role == VALUE else role
    if typed is None:
        return meaning(reader, names, node, role)
    owners, qualified = [typed], part(typed, 0)
    if qualified and qualified.type == "qualified_type":
        owners = [found for field in ("type", "alias") if (found := part(qualified, field))]
    members = [follow(reader, reader.table.class_of(reader.type(o)), names, role) for o in owners]
    return members[0] if len(members) == 1 else reader.table.either(*members)


def method(reader: LoweringContext, receiver: int, name: str, at: Node) -> int:
    """A method of the receiver's type, or else of an extension trait that is in scope."""
    own, traits = reader.table.member(receiver, name, CALLED), reader.name(EXTENSION_TRAITS, at)
    if own == receiver or not reader.table.is_bound(traits):
        return own
    return reader.table.add(Op.EITHER, name, 0, own, reader.table.member(traits, name, CALLED), own)
