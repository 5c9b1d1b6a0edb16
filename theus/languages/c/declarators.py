"""Take a declarator apart: the name inside it, and whether that name is a function's."""

from typing import NamedTuple

from tree_sitter import Node

from theus.languages.readers import part, text_of

_WRAPPERS = frozenset(
    f"{kind}_declarator"
    for kind in (
        *("init", "pointer", "pointer_type", "reference", "array"),
        *("parenthesized", "attributed", "variadic", "function"),
    )
)
_TRANSPARENT = ("parenthesized_declarator", "attributed_declarator")
TEMPLATES = ("template_type", "template_function", "template_method")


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
