"""What Kotlin binds without writing it: receivers, `it`, smart casts, and names seen by Java."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from tree_sitter import Node

from theus.languages import readers
from theus.languages.arena import RECEIVER
from theus.languages.java.syntax import import_name
from theus.languages.kotlin import values
from theus.languages.readers import Branch, child_of, children, part
from theus.languages.syntax import LoweringContext
from theus.model.declarations import EXTENSION_MARK
from theus.model.expressions import ANY_ROLE, SELF, VALUE

_SUBJECT_IS_IT = frozenset({"let", "also", "takeIf", "takeUnless", "use"})
_SUBJECT_IS_THIS = frozenset({"apply", "run", "with"})
_JVM_NAME = re.compile(r'JvmName\("(\w+)"\)')
_MAX_OPERATORS = 30


def _import(ctx: LoweringContext, node: Node) -> None:
    dotted = [ctx.text(word).strip("`") for word in children(child_of(node, "identifier"))]
    if not dotted:
        return
    if child_of(node, "wildcard_import"):
        ctx.wildcard(import_name(ctx, dotted, node), node)
        return
    arena, renamed = ctx.arena, child_of(child_of(node, "import_alias"), "type_identifier")
    name = ctx.text(renamed) if renamed else dotted[-1]
    holder = arena.follow(arena.namespace(""), dotted[:-1], ANY_ROLE)
    extension = arena.member(holder, EXTENSION_MARK + dotted[-1], ANY_ROLE)
    ctx.alias(name, import_name(ctx, dotted, node), node)
    ctx.alias(EXTENSION_MARK + name, extension, node)
    ctx.depend(extension, node)


def _facade(ctx: LoweringContext, node: Node) -> None:
    """Java reaches a file's top level through a class that is named after the file."""
    stem = ctx.path.rpartition("/")[2].partition(".")[0]
    name, before = f"{stem[:1].upper()}{stem[1:]}Kt", node.prev_named_sibling
    while before:
        if before.type == "file_annotation" and (given := _JVM_NAME.search(ctx.text(before))):
            name = given[1]
        before = before.prev_named_sibling
    ctx.field(name, node, node)


def _object(ctx: LoweringContext, node: Node) -> None:
    if name := child_of(node, "type_identifier"):
        ctx.field("INSTANCE", name, name)


def _companion(ctx: LoweringContext, name: Node) -> None:
    """A companion is looked up as `Companion`, whatever else it is called."""
    body = name.parent and name.parent.parent
    if body and ctx.text(name) != "Companion":
        ctx.alias(ctx.text(name), partial(ctx.value, name.parent), body)


def _receiver(ctx: LoweringContext, node: Node) -> None:
    ctx.bind(SELF, partial(ctx.type, node), node)


def _accessor(ctx: LoweringContext, node: Node) -> None:
    owner = node.parent if node.parent and node.parent.type == "property_declaration" else node
    for _ in range(2):
        if owner.type in ("getter", "setter"):
            owner = owner.prev_named_sibling or owner
    if child_of(node, "function_body") and (keyword := node.child(0)):
        ctx.bind("field", partial(ctx.type, child_of(owner, "variable_declaration")), keyword)
        if receiver := part(owner, "receiver"):
            ctx.bind(SELF, partial(ctx.type, receiver), keyword)


def _lambda(ctx: LoweringContext, node: Node) -> None:
    arena, brace, call = ctx.arena, node.child(0), node.parent
    if brace is None or call is None:
        return
    is_trailing = call.type == "annotated_lambda"
    call = call.parent.parent if is_trailing and call.parent else None
    name, subject = values.called(ctx, call) if call else ("", None)

    def given(position: int) -> int:
        if subject and name in (_SUBJECT_IS_THIS if position == RECEIVER else _SUBJECT_IS_IT):
            return ctx.value(subject)
        return arena.parameter(ctx.expected(node), position)

    def this() -> int:
        is_told = subject and name in _SUBJECT_IS_THIS
        return (
            given(RECEIVER)
            if is_told
            else arena.first([given(RECEIVER), ctx.this(node.parent or node)])
        )

    written = child_of(node, "lambda_parameters")
    if written is None and name not in _SUBJECT_IS_THIS:
        ctx.bind("it", partial(given, 0), brace)
    elif written and subject and name in _SUBJECT_IS_IT:
        only = child_of(child_of(written, "variable_declaration"), "simple_identifier")
        if only and only.next_sibling is None:
            ctx.bind(ctx.text(only), partial(given, 0), written.next_sibling or written)
    if name not in _SUBJECT_IS_IT:
        ctx.bind(SELF, this, brace)


def _navigation(ctx: LoweringContext, node: Node) -> None:
    (left, name), parent = values.selected(node), node.parent
    if name is None or (parent and parent.type == "call_expression") or node.named_child_count > 2:
        return
    ctx.refer("use", partial(values.navigation, ctx, node, VALUE), node)
    verb = "get" if node.type == "navigation_expression" else "set"

    def accessor() -> int:
        """As one choice of several, a missing accessor is neither guessed at nor counted."""
        own = ctx.arena.held(values.navigation(ctx, node, VALUE))
        return ctx.arena.either(own, values.getter(ctx, ctx.value(left), name, verb))

    ctx.refer("call", accessor, node)


def _callable(ctx: LoweringContext, node: Node) -> None:
    if child_of(node, "simple_identifier"):
        ctx.refer("use", partial(values.callable_reference, ctx, node, VALUE), node)
    elif owner := child_of(node, "type_identifier"):
        ctx.refer("type", partial(ctx.type, owner), node)


def _type_test(ctx: LoweringContext, node: Node) -> None:
    to, words = part(node, -1), {token.type for token in node.children}
    if to is None or not words & {"is", "!is"}:
        return
    holds = not words & {"!is", "!"}
    if node.type == "type_test":
        entry = node.parent and node.parent.parent
        subject = child_of(entry and entry.parent, "when_subject")
        name = child_of(child_of(subject, "variable_declaration") or subject, "simple_identifier")
        is_alone = entry and entry.named_child_count == 2
        known = iter([(node.end_byte, entry.end_byte, holds)] if entry and is_alone else [])
    else:
        name, known = part(node, 0), _branches(node, holds)
    if name and name.type == "simple_identifier":
        readers.narrow_to_class(ctx, name, to, known)


def _branches(test: Node, holds: bool) -> Iterator[Branch]:
    """Where a test is known to have passed. `holds` is the outcome that says so."""
    joins = "conjunction_expression" if holds else "disjunction_expression"
    outer = test.parent
    for _ in range(_MAX_OPERATORS):
        if outer is None or outer.type not in (joins, "parenthesized_expression"):
            break
        yield test.end_byte, outer.end_byte, True
        test, outer = outer, outer.parent
    if outer and outer.type == "when_condition" and outer.parent and holds:
        yield test.end_byte, outer.parent.end_byte, True
    if outer and outer.type == "value_argument" and holds:
        call = outer.parent and outer.parent.parent and outer.parent.parent.parent
        callee = call and part(call, 0)
        if call and call.parent and callee and callee.text in (b"require", b"check"):
            yield call.end_byte, call.parent.end_byte, True
    if outer is None or outer.type != "if_expression":
        return
    if branch := part(outer, "consequence" if holds else "alternative"):
        yield branch.start_byte, branch.end_byte, True
    elif (body := part(outer, "consequence")) and outer.parent:
        last = part(child_of(body, "statements") or body, -1)
        if last and last.type == "jump_expression":
            yield outer.end_byte, outer.parent.end_byte, True


HOOKS: dict[str, Callable[[LoweringContext, Node], None]] = {
    "import": _import,
    "facade": _facade,
    "object": _object,
    "companion": _companion,
    "receiver": _receiver,
    "accessor": _accessor,
    "lambda": _lambda,
    "navigation": _navigation,
    "callable": _callable,
    "type_test": _type_test,
}
