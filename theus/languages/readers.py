"""Readers for shapes of syntax that many languages share.

A part of a node is named by its field, or by its position among the named children.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from tree_sitter import Node

from theus.languages.arena import ExprArena
from theus.languages.syntax import LoweringContext, TypeReader, ValueReader
from theus.model.expressions import CALLED, ELEMENT, OUTSIDE, TYPE, UNKNOWN, VALUE, Op

Part = str | int
# Bytes that run only if a condition came out one way: their start, their end, and that way.
Branch = tuple[int, int, bool]
_CONJUNCTIONS = {"and": True, "&&": True, "or": False, "||": False}
_MAX_OPERATORS = 30
# A name that is built from strings: its literal start, and its literal end.
_WHOLE_NAME = re.compile(r"""[a-z:]?["'`](\w+)["'`]""")
_NAME_START = re.compile(r"""[a-z:]?["'`](\w+)(?:[{%$]|#\{|["'`]\s*[+.])""")
_NAME_END = re.compile(r"""(?:\}|%[sd]|[+.]\s*["'`])(\w+)["'`](?:\s*%.*|\.\w+(?:\(.*)?)?$""", re.S)
_LONGEST_BUILT_NAME = 200


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def children(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def part(node: Node, which: Part) -> Node | None:
    if isinstance(which, str):
        return node.child_by_field_name(which)
    found = children(node)
    return found[which] if -len(found) <= which < len(found) else None


def child_of(node: Node | None, kind: str) -> Node | None:
    """The first named child of that type."""
    for child in node.named_children if node else ():
        if child.type == kind:
            return child
    return None


def children_of(node: Node | None, kind: str) -> list[Node]:
    return [child for child in children(node) if child.type == kind]


def ancestors(node: Node, limit: int) -> list[Node]:
    """The nearest first. Each step up costs a walk from the root, hence the limit."""
    found: list[Node] = []
    while len(found) < limit and (parent := node.parent):
        found.append(node := parent)
    return found


def unquoted(text: str) -> str:
    """A name that only ends in a quote, as `x'` does, keeps it."""
    is_name = text.replace("'", "_").isidentifier() and text[0] != "'"
    return text if is_name else text.strip("\"'`")


def element(arena: ExprArena, value: int) -> int:
    """The protocol of a loop over a container of the prelude."""
    return arena.member(value, ELEMENT)


def collected(container: str) -> Callable[[ExprArena, int], int]:
    """The protocol of a parameter that gathers its arguments in a class of the prelude."""
    return lambda arena, value: arena.builtin(container, value)


def this(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.this(node)


def parent_class(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.super(ctx.this(node))


def builtin(name: str) -> ValueReader:
    return lambda ctx, node, role: ctx.arena.builtin(name)


def inner(which: Part = 0) -> ValueReader:
    """The node means what one of its parts does."""
    return lambda ctx, node, role: ctx.value(part(node, which), role)


def typed(which: Part) -> ValueReader:
    """The node is a value of the type that one of its parts spells, as a cast is."""
    return lambda ctx, node, role: ctx.type(part(node, which))


def one_of(*parts: Part) -> ValueReader:
    def read(ctx: LoweringContext, node: Node, role: int) -> int:
        return ctx.arena.union([ctx.value(part(node, which)) for which in parts])

    return read


def member(owner: Part, name: Part) -> ValueReader:
    def read(ctx: LoweringContext, node: Node, role: int) -> int:
        found = part(node, name)
        if found is None:
            return UNKNOWN
        value = ctx.value(part(node, owner), VALUE | (role & TYPE))
        return ctx.arena.member(value, ctx.text(found), role)

    return read


def computed_member(ctx: LoweringContext, owner: int, key: Node, role: int) -> int:
    """The members that a string names, or may name once it is built: `"visit_" + kind`."""
    written = ctx.assigned(key) or key
    if owner == OUTSIDE or written.end_byte - written.start_byte > _LONGEST_BUILT_NAME:
        return UNKNOWN
    text = ctx.text(written)
    if whole := _WHOLE_NAME.fullmatch(text):
        return ctx.arena.member(owner, whole[1], role)
    start, end = (
        found[1] if found else "" for found in (_NAME_START.match(text), _NAME_END.search(text))
    )
    if not owner or len((start + end).strip("_")) < 2:
        return UNKNOWN
    members = ctx.arena.add(Op.MATCHING, f"{start}*{end}", 0, owner)
    if role != CALLED:
        ctx.refer("use", lambda: members, key)
    return members


def tuple_value(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.tuple([ctx.value(item) for item in children(node)])


def named_type(ctx: LoweringContext, node: Node) -> int:
    return ctx.arena.instance(ctx.name(ctx.text(node), node, TYPE))


def value_as_type(ctx: LoweringContext, node: Node) -> int:
    """The node is an expression whose value is a class."""
    return ctx.arena.instance(ctx.value(node, TYPE | VALUE))


def outside_type(ctx: LoweringContext, node: Node) -> int:
    return OUTSIDE


def inner_type(which: Part = 0) -> TypeReader:
    return lambda ctx, node: ctx.type(part(node, which))


def builtin_type(name: str, *parts: Part) -> TypeReader:
    """A class of the prelude, with the parts as its arguments."""

    def read(ctx: LoweringContext, node: Node) -> int:
        return ctx.arena.builtin(name, *[ctx.type(part(node, which)) for which in parts])

    return read


def qualified_type(owner: Part, name: Part) -> TypeReader:
    def read(ctx: LoweringContext, node: Node) -> int:
        left, found = part(node, owner), part(node, name)
        if left is None or found is None:
            return UNKNOWN
        arena = ctx.arena
        scope = arena.name_of(ctx.type(left)) or ctx.value(left, TYPE | VALUE)
        return arena.instance(arena.member(scope, ctx.text(found), TYPE))

    return read


def generic_type(name: Part, arguments: Part) -> TypeReader:
    def read(ctx: LoweringContext, node: Node) -> int:
        named = ctx.arena.name_of(ctx.type(part(node, name)))
        given = [ctx.type(child) for child in children(part(node, arguments))]
        return ctx.arena.instance(named, given)

    return read


def union_type(ctx: LoweringContext, node: Node) -> int:
    return ctx.arena.union([ctx.type(child) for child in children(node)])


def tuple_type(ctx: LoweringContext, node: Node) -> int:
    return ctx.arena.tuple([ctx.type(child) for child in children(node)])


def passes_expectation(ctx: LoweringContext, node: Node, child: Node) -> int:
    return ctx.expected(node)


def expects_element(ctx: LoweringContext, node: Node, child: Node) -> int:
    return ctx.arena.held(ctx.arena.member(ctx.expected(node), ELEMENT))


def expects_type(which: Part) -> Callable[[LoweringContext, Node, Node], int]:
    return lambda ctx, node, child: ctx.type(part(node, which))


def expects_type_before(kind: str) -> Callable[[LoweringContext, Node, Node], int]:
    """The type is the sibling before the value, if that is a node of this type."""

    def read(ctx: LoweringContext, node: Node, child: Node) -> int:
        before = child.prev_named_sibling
        return ctx.type(before) if before and before.type == kind else UNKNOWN

    return read


def outcomes(test: Node, branches: Callable[[Node, Node], Iterator[Branch]]) -> Iterator[Branch]:
    """Where a test's outcome is known, through `and`, `or`, `not` and parentheses.

    `branches` is given the node around the whole condition, and the condition.
    """
    # What each outcome of the condition so far says of the test.
    implied = {True: True, False: False}
    for _ in range(_MAX_OPERATORS):
        parent = test.parent
        if parent is None or not implied:
            return
        word = (part(parent, "operator") or parent.child(0) or parent).type
        if word in ("!", "not"):
            implied = {not outcome: passed for outcome, passed in implied.items()}
        elif word in _CONJUNCTIONS:
            goes_on, right = _CONJUNCTIONS[word], part(parent, "right")
            implied = {goes_on: implied[goes_on]} if goes_on in implied else {}
            if implied and right and right != test:
                yield right.start_byte, right.end_byte, implied[goes_on]
        elif parent.type != "parenthesized_expression":
            for start, end, outcome in branches(parent, test):
                if outcome in implied:
                    yield start, end, implied[outcome]
            return
        test = parent


def narrow_to_class(ctx: LoweringContext, name: Node, to: Node, known: Iterator[Branch]) -> None:
    def refine(passed: bool, value: int) -> int:
        return ctx.arena.tested(value, ctx.type(to), passed)

    for start, end, passed in known:
        ctx.narrow(name, partial(refine, passed), start, end)
