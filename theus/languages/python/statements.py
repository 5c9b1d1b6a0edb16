"""Python's statements that bind names: imports, `global`, `__all__` and `isinstance` tests."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from theus.languages.readers import children, unquoted
from theus.languages.syntax import Reader
from theus.model.declarations import PUBLIC, WILDCARD
from theus.model.expressions import ANY_ROLE, UNKNOWN, Op

if TYPE_CHECKING:
    from tree_sitter import Node

_EXITS = frozenset({"return_statement", "raise_statement", "continue_statement"})


def read_import(reader: Reader, node: Node) -> None:
    table = reader.table
    source = node.child_by_field_name("module_name")
    module = table.module("".join(reader.text(source).split())) if source else UNKNOWN
    if source and node.named_children[-1].type == "wildcard_import":
        reader.depend(module, node)
        reader.wildcard(module, node)
    for imported in node.children_by_field_name("name"):
        renamed = imported.child_by_field_name("alias")
        name = reader.text(imported.child_by_field_name("name") or imported)
        if source:
            target = table.member(module, name, ANY_ROLE)
            reader.depend(module, node, target)
        else:
            reader.depend(table.module(name), node)
            name = name if renamed else name.partition(".")[0]
            target = table.module(name)
        reader.alias(reader.text(renamed) if renamed else name, target, node)


def read_outer_names(reader: Reader, node: Node) -> None:
    for name in children(node):
        reader.unbind(reader.text(name), node)


def read_public_names(reader: Reader, node: Node) -> None:
    """A list that is not all literal says nothing, and then every name counts as public."""
    listed = node.child_by_field_name("right")
    items = children(listed)
    names = UNKNOWN
    if listed and listed.type in ("list", "tuple") and all(i.type == "string" for i in items):
        names = reader.table.add(Op.FIELD, " ".join(unquoted(reader.text(i)) for i in items), 0, 0)
    reader.export(PUBLIC, names)


def read_fixture_names(reader: Reader, node: Node) -> None:
    for name in children(node):
        if name.type == "string":
            provider = partial(reader.table.add, Op.PROVIDED, unquoted(reader.text(name)), 0, 0)
            reader.refer("use", provider, name)


def read_plugins(reader: Reader, node: Node) -> None:
    """A plugin's fixtures are offered as if they were this file's."""
    for name in [node] if node.type == "string" else children(node):
        if name.type == "string":
            module = reader.table.module(unquoted(reader.text(name)))
            reader.depend(module, name)
            reader.export(WILDCARD, module)


def read_instance_test(reader: Reader, node: Node) -> None:
    """Say where `isinstance(name, Class)` is known to hold."""
    arguments = children(node.child_by_field_name("arguments"))
    if len(arguments) != 2 or arguments[0].type != "identifier":
        return
    name, tested = arguments
    test, parent = node, node.parent
    while parent and (parent.type == "parenthesized_expression" or _is_operator(parent, "and")):
        right = parent.child_by_field_name("right")
        if right and right != test:
            reader.narrow(name, tested, right.start_byte, right.end_byte)
        test, parent = parent, parent.parent
    if parent is None:
        return
    if parent.type == "assert_statement" and parent.parent:
        reader.narrow(name, tested, parent.end_byte, parent.parent.end_byte)
    elif parent.type == "conditional_expression" and children(parent)[1:2] == [test]:
        reader.narrow(name, tested, parent.start_byte, test.start_byte)
    elif parent.type == "not_operator":
        _read_guard(reader, parent, name, tested)
    elif parent.child_by_field_name("condition") == test:
        block = parent.child_by_field_name("consequence") or parent.child_by_field_name("body")
        if block:
            reader.narrow(name, tested, block.start_byte, block.end_byte)


def _read_guard(reader: Reader, negation: Node, name: Node, tested: Node) -> None:
    """`if not isinstance(...): return` settles the type for the rest of the block."""
    statement = negation.parent
    while statement and _is_operator(statement, "or"):
        statement = statement.parent
    if statement and statement.type == "if_statement" and statement.parent:
        body = children(statement.child_by_field_name("consequence"))
        if body and body[-1].type in _EXITS:
            reader.narrow(name, tested, body[-1].end_byte, statement.parent.end_byte)


def _is_operator(node: Node, operator: str) -> bool:
    found = node.child_by_field_name("operator") if node.type == "boolean_operator" else None
    return found is not None and found.type == operator
