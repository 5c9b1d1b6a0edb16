"""Which method a call means, with or without a receiver, parentheses or a name."""

from functools import partial
from pathlib import Path

from tree_sitter import Node

from theus.languages.readers import ancestors, computed_member, part, unquoted
from theus.languages.ruby.constants import (
    MAX_ANCESTORS,
    constant,
    is_in_module,
    me,
)
from theus.languages.syntax import LoweringContext
from theus.model.expressions import CALLED, INDEXED, UNKNOWN, VALUE, Op

_CORE = frozenset(Path(__file__).with_name("core_methods.txt").read_text("utf-8").split())
_SENDERS = frozenset({"send", "__send__", "public_send", "try"})
_COPIES = frozenset({"dup", "clone", "freeze", "tap", "itself"})
_METHODS = ("method", "singleton_method")
_LOGICAL = frozenset({"||", "&&", "or", "and"})
# Parents in which a name is being declared, unless it is their value.
_DECLARING = frozenset(
    {"method", "singleton_method", "setter", "alias", "undef", "exception_variable", "for"}
    | {"left_assignment_list", "destructured_left_assignment", "rest_assignment", "assignment"}
    | {"operator_assignment", "in_clause"}
)
_USED_FIELDS = ("right", "value", "body", "object")


def symbol(ctx: LoweringContext, node: Node) -> str:
    return unquoted(ctx.text(node).removeprefix(":"))


def _method_of(ctx: LoweringContext, receiver: int, name: str) -> int:
    """On a receiver of unknown type, a name that Ruby's own classes have is not guessed at."""
    found = ctx.arena.member(receiver, name, CALLED)
    return ctx.arena.either(found) if name in _CORE or not name[:1].isalpha() else found


def _on_self(ctx: LoweringContext, name: str, at: Node) -> int:
    arena, receiver = ctx.arena, me(ctx, at)
    if name == "new" and arena.instance_of(receiver) != receiver:
        return _initializer(ctx, receiver)
    found = ctx.name(name, at, CALLED)
    if arena.is_bound(found) or not receiver:
        return found
    instance = arena.instance_of(receiver)
    if instance == receiver and name not in _CORE and is_in_module(ctx, at):
        # It may be a method of whatever includes the module, which can only be guessed at.
        hosts = arena.member(UNKNOWN, name, CALLED)
        found = arena.add(Op.IMPLICIT, name, CALLED, arena.namespace(""), hosts)
    found = arena.add(Op.IMPLICIT, name, CALLED, receiver, found)
    # A block in a class's body is often run on an instance.
    if instance != receiver and _is_in_loose_block(at):
        return arena.add(Op.IMPLICIT, name, CALLED, instance, found)
    return found


def _is_in_loose_block(node: Node) -> bool:
    around = {one.type for one in ancestors(node, MAX_ANCESTORS)}
    return around.isdisjoint(_METHODS) and not around.isdisjoint(("block", "do_block"))


def _new(ctx: LoweringContext, class_: int) -> int:
    """A class may have a `new` of its own, which gives something else."""
    return ctx.arena.first([ctx.arena.method(class_, "new"), ctx.arena.instance(class_)])


def _initializer(ctx: LoweringContext, class_: int) -> int:
    arena = ctx.arena
    own = arena.member(class_, "new", CALLED)
    return arena.either(own, arena.member(arena.instance(class_), "initialize", CALLED))


def _super(ctx: LoweringContext, node: Node) -> int:
    for around in ancestors(node, MAX_ANCESTORS):
        if around.type in _METHODS and (name := part(around, "name")):
            parent = ctx.arena.super(me(ctx, node))
            return ctx.arena.member(parent, ctx.text(name), CALLED) if parent else UNKNOWN
    return UNKNOWN


def _is_assigned(node: Node) -> bool:
    parent = node.parent
    return parent is not None and parent.type == "assignment" and part(parent, "left") == node


def _callee(ctx: LoweringContext, node: Node) -> int:
    call, name = node.parent or node, ctx.text(node)
    if node.type == "super":
        return _super(ctx, node)
    arguments = part(call, "arguments") if name in _SENDERS else None
    written, sent = part(call, "receiver"), arguments and part(arguments, 0)
    if sent and sent.type == "simple_symbol":
        name = symbol(ctx, sent)
    elif sent:
        owner = ctx.value(written) if written else me(ctx, node)
        if computed := computed_member(ctx, owner, sent, CALLED):
            return computed
    if written is None:
        return _on_self(ctx, name, node)
    receiver = ctx.value(written)
    if name == "new":
        return _initializer(ctx, receiver)
    if _is_assigned(call):
        # An accessor is one symbol, under the name of its reader.
        choices = [ctx.arena.member(receiver, one, CALLED) for one in (f"{name}=", name)]
        return ctx.arena.either(*choices)
    return _method_of(ctx, receiver, name)


def read_constant(ctx: LoweringContext, node: Node, role: int) -> int:
    if role == CALLED:
        return _callee(ctx, node)
    # The last name of `A::B` means nothing on its own.
    before = node.prev_sibling
    return UNKNOWN if before and before.type == "::" else constant(ctx, node)


def read_name(ctx: LoweringContext, node: Node, role: int) -> int:
    if role == CALLED:
        return _callee(ctx, node)
    arena, name = ctx.arena, ctx.text(node)
    if name == "super":
        return arena.call(_super(ctx, node))
    if (local := ctx.bound(name, node)) is not None:
        return local
    if name == "new" and arena.instance_of(me(ctx, node)) != me(ctx, node):
        return _new(ctx, me(ctx, node))
    return me(ctx, node) if name in _COPIES else arena.call(_on_self(ctx, name, node))


def read_call(ctx: LoweringContext, node: Node, role: int) -> int:
    """The results of the methods that every object has. Others are the engine's to work out."""
    arena, method, written = ctx.arena, part(node, "method"), part(node, "receiver")
    name = ctx.text(method) if method else ""
    if name == "new":
        block = part(node, "block")
        if block and written and ctx.text(written) in ("Class", "Module", "Struct"):
            return arena.held(ctx.value(block))
        return _new(ctx, ctx.value(written) if written else me(ctx, node))
    if name == "class" and written:
        return arena.class_of(ctx.value(written))
    return arena.held(ctx.value(written)) if name in _COPIES else UNKNOWN


def read_bare(ctx: LoweringContext, node: Node) -> None:
    if not ctx.is_callee(node):
        ctx.refer("call", partial(_bare_call, ctx, node), node)


def _bare_call(ctx: LoweringContext, node: Node) -> int:
    """A name on its own is a call unless a variable bears it."""
    name = ctx.text(node)
    if ctx.bound(name, node) is not None or (parent := node.parent) is None:
        return UNKNOWN
    kind = parent.type
    if kind == "call" and part(parent, "method") == node:
        return UNKNOWN
    declares = kind in _DECLARING or kind.endswith(("parameter", "parameters", "pattern"))
    if declares and all(part(parent, field) != node for field in _USED_FIELDS):
        return UNKNOWN
    return _super(ctx, node) if node.type == "super" else _on_self(ctx, name, node)


def read_operator(ctx: LoweringContext, node: Node) -> None:
    ctx.refer("call", partial(_operator, ctx, node), part(node, "operator") or node)


def _operator(ctx: LoweringContext, node: Node) -> int:
    operator = part(node, "operator")
    name = operator.type if operator else "[]=" if _is_assigned(node) else "[]"
    receiver = UNKNOWN if name in _LOGICAL else ctx.value(part(node, 0))
    return receiver and _method_of(ctx, receiver, name)


def read_binary(ctx: LoweringContext, node: Node, role: int) -> int:
    operator = part(node, "operator")
    if operator and operator.type in _LOGICAL:
        sides = ("left", "right") if operator.type in ("||", "or") else ("right",)
        return ctx.arena.union([ctx.value(part(node, side)) for side in sides])
    return ctx.arena.call(_operator(ctx, node))


def read_index(ctx: LoweringContext, node: Node, role: int) -> int:
    arena = ctx.arena
    item = arena.member(ctx.value(part(node, "object")), INDEXED, VALUE)
    return arena.first([arena.call(_operator(ctx, node)), item])


def read_named(ctx: LoweringContext, node: Node) -> None:
    """`method(:name)` uses a method without calling it."""

    def target() -> int:
        call = node.parent.parent if node.parent else None
        written = part(call, "receiver") if call else None
        if written is None:
            return _on_self(ctx, symbol(ctx, node), node)
        return ctx.arena.member(ctx.value(written), symbol(ctx, node), CALLED)

    ctx.refer("use", target, node)


def read_aliased(ctx: LoweringContext, node: Node) -> None:
    """Calling an alias runs the method that it stands for."""
    ctx.refer("call", partial(aliased, ctx, node), node)


def aliased(ctx: LoweringContext, node: Node) -> int:
    receiver, name = ctx.this(node), symbol(ctx, node)
    if not receiver:
        return ctx.name(name, node, CALLED)
    return ctx.arena.either(ctx.arena.member(receiver, name, CALLED))


def read_callback(ctx: LoweringContext, node: Node) -> None:
    ctx.refer("use", partial(aliased, ctx, node), node)
