"""Take apart the shapes that Elixir's forms share: calls, options and function heads."""

from typing import NamedTuple

from tree_sitter import Node

from theus.languages.readers import child_of, children, part
from theus.languages.syntax import LoweringContext

TYPESPECS = frozenset({"spec", "type", "typep", "opaque", "callback", "macrocallback"})


class Head(NamedTuple):
    """`name` is "" when a macro computes it."""

    node: Node
    name: str
    arity: int
    defaults: int


def operator(node: Node | None) -> str:
    found = part(node, "operator") if node else None
    return found.type if found else ""


def form(ctx: LoweringContext, call: Node | None) -> str:
    """The name that a call without a module is made by."""
    target = part(call, "target") if call else None
    return ctx.text(target) if target and target.type == "identifier" else ""


def arguments(call: Node) -> list[Node]:
    return children(child_of(call, "arguments"))


def pairs(ctx: LoweringContext, nodes: list[Node]) -> list[tuple[str, Node]]:
    """The keyword list at the end of some arguments, or of a list."""
    if nodes and nodes[-1].type == "list":
        nodes = children(nodes[-1])
    return [
        (ctx.text(key).strip().removesuffix(":"), value)
        for pair in (children(nodes[-1]) if nodes and nodes[-1].type == "keywords" else ())
        if (key := part(pair, "key")) and (value := part(pair, "value"))
    ]


def option(ctx: LoweringContext, call: Node, name: str) -> Node | None:
    return dict(pairs(ctx, arguments(call))).get(name)


def head(ctx: LoweringContext, call: Node) -> Head:
    """What a `def`, a `@type` or a `@callback` names, without its guard or its result."""
    node = next(iter(arguments(call)), call)
    while operator(node) in ("when", "::") and (left := part(node, "left")):
        node = left
    if node.type in ("binary_operator", "unary_operator"):
        return Head(node, operator(node), len(children(node)), 0)
    given = arguments(node)
    name = ctx.text(node) if node.type == "identifier" else form(ctx, node)
    defaults = sum(operator(argument) == "\\\\" for argument in given)
    return Head(node, "" if name == "unquote" else name, len(given), defaults)
