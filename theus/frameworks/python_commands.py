"""What command frameworks for Python take from a decorated function."""

from tree_sitter import Node

from theus.entities.facts import HOLE, Text
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code
from theus.entities.strings import is_string
from theus.extract.documentation import summary
from theus.languages.readers import text_of


def decorator_call(node: Node) -> Call:
    """A decorator without parentheses is a call without arguments."""
    name = text_of(node).rpartition(".")[2]
    return call_of(node) or Call(node, node, node.child_by_field_name("object"), name, [], {})


def dashed(name: str) -> str:
    return name.lower().replace("_", "-")


def given_name(file: Code, node: Node | None) -> Text:
    return () if node is None or node.type == "none" else file.string(node) or (HOLE,)


def help_of(file: Code, call: Call, *keywords: str, function: Node | None = None) -> str:
    """The first paragraph of a keyword's text, or else of the function's docstring."""
    node = call.given(None, *keywords)
    # Such as `_("...")` or `dedent("...")`.
    if (wrapper := call_of(node)) and len(wrapper.arguments) == 1 and wrapper.name != "format":
        node = wrapper.arguments[0]
    if node is None and function and (body := function.child_by_field_name("body")):
        node = body.named_child(0) if body.named_child_count else None
        node = node.named_child(0) if node and node.type == "expression_statement" else node
        node = node if node and is_string(node) else None
    return summary((file.literal(node) or "").strip().partition("\n\n")[0])
