"""The names that Swift's conditions, patterns and closures bind.

The grammar lays their parts out side by side, so each is read as a row of tokens.
"""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from theus.languages.readers import children, children_of, part, unquoted
from theus.languages.syntax import LoweringContext, Parameter, Steps
from theus.model.expressions import ELEMENT, UNKNOWN

NAME = "simple_identifier"


def after(row: list[Node], token: str) -> Node | None:
    """The first named node that follows a token."""
    start = next((n for n, node in enumerate(row) if node.type == token), len(row))
    return next((node for node in row[start + 1 :] if node.is_named and not node.is_extra), None)


def is_label(name: Node) -> bool:
    """Whether a name in a pattern is an enum's case or a label."""
    before, following = name.prev_sibling, name.next_sibling
    return bool((before and before.type == ".") or (following and following.type in (":", ".")))


def _declared(row: list[Node], binds: bool) -> Iterator[Node]:
    """The new names in a pattern: those to the right of a `let` or a `var`."""
    rows = [(row, binds)]
    while rows:
        row, binds = rows.pop()
        for node in row:
            if node.type == "=":
                break
            if node.type == "value_binding_pattern":
                binds = True
            elif node.type == "pattern":
                rows.append((node.children, binds))
            elif node.type == NAME and binds and not is_label(node):
                yield node


def _hide(ctx: LoweringContext, name: str, at: Node) -> None:
    ctx.bind(name, lambda: UNKNOWN, at)


def read_conditions(ctx: LoweringContext, node: Node) -> None:
    row: list[Node] = []
    depth = 0
    for child in node.children:
        depth += (child.type == "(") - (child.type == ")")
        if depth or child.type not in (",", "{", "else"):
            row.append(child)
            continue
        _bind_condition(ctx, row)
        if child.type != ",":
            return
        row = []


def _bind_condition(ctx: LoweringContext, row: list[Node]) -> None:
    value = after(row, "=")
    # `if let name` unwraps what the name already means.
    if value is None:
        return
    is_match = any(node.type == "case" for node in row)
    written = next((node for node in row if node.type == "type_annotation"), None)
    for name in _declared(row, False):
        if is_match:
            _hide(ctx, ctx.text(name), value)
        else:
            ctx.bind(ctx.text(name), lambda: ctx.type(written) or ctx.value(value), value)


def read_pattern(ctx: LoweringContext, node: Node) -> None:
    patterns = children_of(node, "pattern")
    if node.type == "catch_block" and not patterns:
        _hide(ctx, "error", node.children[0])
    for pattern in patterns:
        cast = after(pattern.children, "as")
        for name in _declared([pattern], False):
            ctx.bind(ctx.text(name), partial(ctx.type, cast), name)


def read_loop(ctx: LoweringContext, node: Node) -> None:
    item, items = part(node, "item"), part(node, "collection")
    if item is None or items is None:
        return
    for name in _declared([item], True):
        if item.child_count == 1:
            ctx.bind(ctx.text(name), lambda: ctx.arena.member(ctx.value(items), ELEMENT), items)
        else:
            _hide(ctx, ctx.text(name), items)


def read_accessor(ctx: LoweringContext, node: Node) -> None:
    given = after(node.children, "(")
    usual = "oldValue" if node.type == "didset_clause" else "newValue"
    _hide(ctx, ctx.text(given) if given else usual, node.children[0])


def read_capture(ctx: LoweringContext, node: Node) -> None:
    name, value = part(node, "name"), after(node.children, "=")
    if name and value:
        ctx.bind(ctx.text(name), partial(ctx.value, value), value)


def patterns(ctx: LoweringContext, node: Node) -> Iterator[tuple[Node, Steps]]:
    items = children(node)
    for name in _declared([node], True):
        yield name, (items.index(name.parent),) if name.parent and name.parent in items else ()


def parameters(ctx: LoweringContext, opening: Node) -> Iterator[Parameter]:
    row = children(opening.parent)
    if opening.type == "{":
        headers = [part(node, 0) for node in row if node.type == "lambda_function_type"]
        row = children(headers[0]) if headers else []
    for node in row:
        if node.type in ("parameter", "lambda_parameter"):
            names = [child for child in node.children if child.type == NAME]
            written = part(node, -1) if after(node.children, ":") else None
            variadic = node.children[-1].type == "..."
            yield Parameter(
                names[-1] if names else None,
                written,
                optional=node.next_sibling is not None and node.next_sibling.type == "=",
                variadic=variadic,
                via="variadic" if variadic else "",
                label=unquoted(ctx.text(names[0])) if names else "_",
            )
