"""Where a declaration stands, who may link to it, and the match that reports it."""

from tree_sitter import Node

from theus.languages.readers import part, text_of
from theus.languages.syntax import SyntheticMatch

Settings = dict[str, str | None]

_OUTSIDE_BODIES = ("translation_unit", "declaration_list", "field_declaration_list")
_MAX_CLIMB = 12


def matched(
    capture: str, node: Node, settings: Settings, **parts: Node | list[Node] | None
) -> SyntheticMatch:
    found = {key: got if isinstance(got, list) else [got] for key, got in parts.items() if got}
    return SyntheticMatch(capture, node, found, settings)


def with_templates(node: Node) -> Node:
    """With its template headers."""
    while (parent := node.parent) and parent.type in ("template_declaration", "friend_declaration"):
        node = parent
    return node


def place_of(node: Node) -> Node | None:
    """The list of declarations that it is in. None among statements."""
    around = node.parent
    for _ in range(_MAX_CLIMB):
        if around is None or around.type in _OUTSIDE_BODIES:
            return around
        if around.type.endswith(("_statement", "_clause", "_loop")):
            break
        around = around.parent
    return None


def storage_of(node: Node) -> set[str]:
    return {text_of(child) for child in node.children if child.type == "storage_class_specifier"}


def linkage_of(node: Node, place: Node | None) -> Settings:
    holder = place.parent if place else None
    is_unnamed = holder and holder.type == "namespace_definition" and not part(holder, "name")
    return {"static": None} if is_unnamed or "static" in storage_of(node) else {}
