"""Scala's imports. A path may start at any name in scope, and else starts at the root."""

from functools import partial

from tree_sitter import Node

from theus.languages.java.syntax import import_name
from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext
from theus.model.declarations import EXTENSION_MARK
from theus.model.expressions import ANY_ROLE, VALUE

_RENAMES = ("arrow_renamed_identifier", "as_renamed_identifier")


def read_package(ctx: LoweringContext, name: Node) -> None:
    """Each of a file's package clauses opens its package to the clauses after it."""
    ctx.wildcard(ctx.arena.namespace(ctx.namespace(name) or ""), name)


def read_import(ctx: LoweringContext, node: Node) -> None:
    path: list[str] = []
    for token in (*node.children, None):
        if token is None or token.type == ",":
            if path:
                _take(ctx, node, path, path[-1])
            path = []
        elif token.type == "identifier":
            path.append(ctx.text(token).strip("`"))
        elif token.is_named and not token.is_extra:
            for selector in children(token) if token.type == "namespace_selectors" else [token]:
                _select(ctx, node, path, selector)
            path = []


def _select(ctx: LoweringContext, node: Node, path: list[str], selector: Node) -> None:
    if selector.type == "namespace_wildcard":
        if path:
            _depend(ctx, node, path)
            ctx.wildcard(partial(_meaning, ctx, node, path), node)
    elif selector.type in _RENAMES:
        name, given = part(selector, "name"), part(selector, "alias")
        if name and given and ctx.text(given) != "_":
            _take(ctx, node, [*path, ctx.text(name)], ctx.text(given))
    elif selector.type in ("identifier", "operator_identifier"):
        _take(ctx, node, [*path, ctx.text(selector)], ctx.text(selector))


def _take(ctx: LoweringContext, node: Node, path: list[str], name: str) -> None:
    _depend(ctx, node, path)
    if len(path) > 1:
        extension = [*path[:-1], EXTENSION_MARK + path[-1]]
        ctx.alias(name, partial(_meaning, ctx, node, path), node)
        ctx.alias(EXTENSION_MARK + name, partial(_meaning, ctx, node, extension), node)


def _depend(ctx: LoweringContext, node: Node, path: list[str]) -> None:
    import_name(ctx, path[path[0] == "_root_" :] or path, node)
    if package := ctx.namespace(node):
        ctx.depend(ctx.arena.follow(ctx.arena.namespace(package), path, ANY_ROLE), node)


def _meaning(ctx: LoweringContext, node: Node, path: list[str]) -> int:
    arena, root = ctx.arena, ctx.arena.namespace("")
    if path[0] == "_root_":
        return arena.follow(root, path[1:], ANY_ROLE)
    in_scope = arena.follow(ctx.name(path[0], node, VALUE), path[1:], ANY_ROLE)
    return arena.either(in_scope, arena.follow(root, path, ANY_ROLE))
