"""Scala's imports. A path may start at any name in scope, and else starts at the root."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from theus.languages.java.syntax import import_name
from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext
from theus.model.declarations import EXTENSION_MARK
from theus.model.expressions import ANY_ROLE, VALUE

if TYPE_CHECKING:
    from tree_sitter import Node

_RENAMES = ("arrow_renamed_identifier", "as_renamed_identifier")


def read_package(reader: LoweringContext, name: Node) -> None:
    """Each of a file's package clauses opens its package to the clauses after it."""
    reader.wildcard(reader.table.namespace(reader.namespace(name) or ""), name)


def read_import(reader: LoweringContext, node: Node) -> None:
    path: list[str] = []
    for token in (*node.children, None):
        if token is None or token.type == ",":
            if path:
                _take(reader, node, path, path[-1])
            path = []
        elif token.type == "identifier":
            path.append(reader.text(token).strip("`"))
        elif token.is_named and not token.is_extra:
            for selector in children(token) if token.type == "namespace_selectors" else [token]:
                _select(reader, node, path, selector)
            path = []


def _select(reader: LoweringContext, node: Node, path: list[str], selector: Node) -> None:
    if selector.type == "namespace_wildcard":
        if path:
            _depend(reader, node, path)
            reader.wildcard(partial(_meaning, reader, node, path), node)
    elif selector.type in _RENAMES:
        name, given = part(selector, "name"), part(selector, "alias")
        if name and given and reader.text(given) != "_":
            _take(reader, node, [*path, reader.text(name)], reader.text(given))
    elif selector.type in ("identifier", "operator_identifier"):
        _take(reader, node, [*path, reader.text(selector)], reader.text(selector))


def _take(reader: LoweringContext, node: Node, path: list[str], name: str) -> None:
    _depend(reader, node, path)
    if len(path) > 1:
        extension = [*path[:-1], EXTENSION_MARK + path[-1]]
        reader.alias(name, partial(_meaning, reader, node, path), node)
        reader.alias(EXTENSION_MARK + name, partial(_meaning, reader, node, extension), node)


def _depend(reader: LoweringContext, node: Node, path: list[str]) -> None:
    import_name(reader, path[path[0] == "_root_" :] or path, node)
    if package := reader.namespace(node):
        reader.depend(reader.table.follow(reader.table.namespace(package), path, ANY_ROLE), node)


def _meaning(reader: LoweringContext, node: Node, path: list[str]) -> int:
    table, root = reader.table, reader.table.namespace("")
    if path[0] == "_root_":
        return table.follow(root, path[1:], ANY_ROLE)
    in_scope = table.follow(reader.name(path[0], node, VALUE), path[1:], ANY_ROLE)
    return table.either(in_scope, table.follow(root, path, ANY_ROLE))
