"""Take a declaration apart: the name in its declarator, where it stands, and who may link to it."""

from typing import NamedTuple

from tree_sitter import Node

from theus.languages.readers import part, text_of
from theus.languages.syntax import SyntheticMatch

_WRAPPERS = frozenset(
    f"{kind}_declarator"
    for kind in (
        *("init", "pointer", "pointer_type", "reference", "array"),
        *("parenthesized", "attributed", "variadic", "function"),
    )
)
_TRANSPARENT = ("parenthesized_declarator", "attributed_declarator")
TEMPLATES = ("template_type", "template_function", "template_method")
Settings = dict[str, str | None]

_OUTSIDE_BODIES = ("translation_unit", "declaration_list", "field_declaration_list")
_MAX_CLIMB = 12


class Declarator(NamedTuple):
    name: Node | None
    # The last qualifier of the name.
    owner: Node | None
    # What holds the parameters, if it declares a function and not a pointer to one.
    function: Node | None


def unwrap(node: Node | None) -> Declarator:
    function = None
    while node and node.type in _WRAPPERS:
        if node.type not in _TRANSPARENT:
            function = node if node.type == "function_declarator" else None
        is_attributed = node.type == "attributed_declarator"
        node = part(node, "declarator") or part(node, 0 if is_attributed else -1)
    owner, name = split(node)
    if name and name.type == "operator_cast":
        function = part(name, "declarator")
        while function and function.type != "abstract_function_declarator":
            function = part(function, -1)
    is_named = name and not name.is_missing and not name.type.startswith("abstract_")
    return Declarator(name if is_named else None, owner, function)


def split(node: Node | None) -> tuple[Node | None, Node | None]:
    """The last qualifier of a name, and the bare name."""
    owner = None
    while node and node.type == "qualified_identifier":
        owner, node = part(node, "scope"), part(node, "name")
    return owner, bare(node)


def bare(node: Node | None) -> Node | None:
    if node and node.type == "dependent_name":
        node = part(node, 0)
    return part(node, "name") if node and node.type in TEMPLATES else node


def label(name: Node) -> str:
    """An operator has one label, however it is spaced."""
    text = text_of(name)
    if name.type == "operator_cast":
        return " ".join(text.partition("(")[0].split())
    return "".join(text.split()) if not text[8:].strip()[:1].isalpha() else " ".join(text.split())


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
