"""The annotations and modifiers of a declaration in Java or Kotlin."""

from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.shapes import ARGUMENT_LISTS, Call, entries_of
from theus.languages.readers import children, text_of


def modifiers_of(node: Node) -> Iterator[Node]:
    for part in node.children:
        if part.type == "modifiers":
            yield from part.children


def annotations_of(node: Node) -> dict[str, Call]:
    """By their last name."""
    found = {}
    for mark in modifiers_of(node):
        parts = children(mark) if mark.type.endswith("annotation") else []
        if not (parts := [part for part in parts if part.type != "use_site_target"]):
            continue
        if parts[-1].type == "constructor_invocation":
            parts = children(parts[-1])
        name = text_of(parts[0]).rpartition(".")[2]
        given = parts[-1] if parts[-1].type in ARGUMENT_LISTS else None
        found[name] = Call(mark, None, None, name, *entries_of(given))
    return found


def is_abstract(node: Node) -> bool:
    is_interface = any(part.type == "interface" for part in node.children)
    return is_interface or any(word.text == b"abstract" for word in modifiers_of(node))
