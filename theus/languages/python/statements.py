"""Python's statements that bind names: imports, `global`, `__all__` and `isinstance` tests."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from theus.languages.readers import Branch, children, narrow_to_class, outcomes, unquoted
from theus.languages.syntax import LoweringContext
from theus.model.declarations import PUBLIC, WILDCARD
from theus.model.expressions import ANY_ROLE, UNKNOWN, Op

_EXITS = frozenset({"return_statement", "raise_statement", "continue_statement"})


def read_import(ctx: LoweringContext, node: Node) -> None:
    arena = ctx.arena
    source = node.child_by_field_name("module_name")
    module = arena.module("".join(ctx.text(source).split())) if source else UNKNOWN
    if source and node.named_children[-1].type == "wildcard_import":
        ctx.depend(module, node)
        ctx.wildcard(module, node)
    for imported in node.children_by_field_name("name"):
        renamed = imported.child_by_field_name("alias")
        name = ctx.text(imported.child_by_field_name("name") or imported)
        if source:
            target = arena.member(module, name, ANY_ROLE)
            ctx.depend(module, node, target)
        else:
            ctx.depend(arena.module(name), node)
            name = name if renamed else name.partition(".")[0]
            target = arena.module(name)
        ctx.alias(ctx.text(renamed) if renamed else name, target, node)


def read_outer_names(ctx: LoweringContext, node: Node) -> None:
    for name in children(node):
        ctx.unbind(ctx.text(name), node)


def read_public_names(ctx: LoweringContext, node: Node) -> None:
    """A list that is not all literal says nothing, and then every name counts as public."""
    listed = node.child_by_field_name("right")
    items = children(listed)
    names = UNKNOWN
    if listed and listed.type in ("list", "tuple") and all(i.type == "string" for i in items):
        names = ctx.arena.add(Op.FIELD, " ".join(unquoted(ctx.text(i)) for i in items), 0, 0)
    ctx.export(PUBLIC, names)


def read_fixture_names(ctx: LoweringContext, node: Node) -> None:
    for name in children(node):
        if name.type == "string":
            provider = partial(ctx.arena.add, Op.PROVIDED, unquoted(ctx.text(name)), 0, 0)
            ctx.refer("use", provider, name)


def read_plugins(ctx: LoweringContext, node: Node) -> None:
    """A plugin's fixtures are offered as if they were this file's."""
    for name in [node] if node.type == "string" else children(node):
        if name.type == "string":
            module = ctx.arena.module(unquoted(ctx.text(name)))
            ctx.depend(module, name)
            ctx.export(WILDCARD, module)


def read_instance_test(ctx: LoweringContext, node: Node) -> None:
    """Say where `isinstance(name, Class)` is known to hold, or not to."""
    arguments = children(node.child_by_field_name("arguments"))
    if len(arguments) == 2 and arguments[0].type in ("identifier", "attribute"):
        narrow_to_class(ctx, arguments[0], arguments[1], outcomes(node, _branches))


def _branches(node: Node, condition: Node) -> Iterator[Branch]:
    around = node.parent or node
    if node.type == "assert_statement":
        yield node.end_byte, around.end_byte, True
    elif node.type == "conditional_expression" and children(node)[1:2] == [condition]:
        yield node.start_byte, condition.start_byte, True
        yield condition.end_byte, node.end_byte, False
    elif node.type == "if_clause" and (body := around.child_by_field_name("body")):
        yield body.start_byte, body.end_byte, True
    elif node.child_by_field_name("condition") == condition:
        block = node.child_by_field_name("consequence") or node.child_by_field_name("body")
        if statements := children(block):
            end = statements[-1].end_byte
            yield condition.end_byte, end, True
            # The rest of an `elif` is its siblings, and a branch that leaves settles what follows.
            reaches_on = node.type == "elif_clause" or statements[-1].type in _EXITS
            yield end, (around if reaches_on else node).end_byte, False
