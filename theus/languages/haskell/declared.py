"""The names that a declaration gives, known before any is bound: an export list needs them."""

from collections.abc import Iterator

from tree_sitter import Node

from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext

_TYPES = frozenset({"data_type", "newtype", "class", "type_synomym", "type_family", "data_family"})
_NAMED = _TYPES | {"function", "bind", "signature", "field", "prefix", "record", "infix"}
_NAMED |= {"newtype_constructor", "gadt_constructor", "function_head_parens", "constructor"}
# The nodes between a declaration and its members.
_HOLDERS = frozenset(
    {"data_type", "newtype", "class", "class_declarations", "data_constructors", "fields"}
    | {"data_constructor", "gadt_constructors", "gadt_constructor", "newtype_constructor", "record"}
)


def type_name(name: str) -> str:
    return f"type {name}"


def declared_names(ctx: LoweringContext, node: Node) -> Iterator[tuple[str, str]]:
    """Each name, with the type or class that it is a member of, or ""."""
    if node.type in ("foreign_import", "pattern_synonym"):
        inner = children(node)[-1:]
        node = part(inner[0], "synonym") or inner[0] if inner else node
        while node.type == "apply" and (applied := part(node, "function")):
            node = applied
    for name in given_names(ctx, node):
        if node.type not in _TYPES:
            yield name, ""
            continue
        yield type_name(name), ""
        pending = children(node) if node.type in _HOLDERS else []
        while pending:
            member = pending.pop()
            if member.type in _HOLDERS:
                pending += children(member)
            if member.parent != node or member.type == "newtype_constructor":
                for own in given_names(ctx, member):
                    yield type_name(own) if member.type in _TYPES else own, type_name(name)


def given_names(ctx: LoweringContext, node: Node) -> list[str]:
    if node.type not in _NAMED:
        return []
    found = node.children_by_field_name("name") or children(part(node, "names"))
    if node.type == "constructor":
        found = [node]
    elif node.type == "infix":
        found = node.children_by_field_name("operator")
    elif not found and node.type not in ("bind", "signature"):
        heads = [c for c in children(node) if c.type in ("infix", "function_head_parens")]
        return given_names(ctx, heads[0]) if heads else []
    return [ctx.text(name).strip("()` ") for name in found]
