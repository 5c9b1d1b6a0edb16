"""Which method a call means, with or without a receiver, parentheses or a name."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from theus.languages.readers import ancestors, part, unquoted
from theus.languages.ruby.constants import (
    MAX_ANCESTORS,
    constant,
    is_in_module,
    me,
    variable,
)
from theus.languages.syntax import LoweringContext
from theus.model.expressions import CALLED, INDEXED, UNKNOWN, VALUE, Op

if TYPE_CHECKING:
    from tree_sitter import Node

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


def symbol(reader: LoweringContext, node: Node) -> str:
    return unquoted(reader.text(node).removeprefix(":"))


def _method_of(reader: LoweringContext, receiver: int, name: str) -> int:
    """On a receiver of unknown type, a name that Ruby's own classes have is not guessed at."""
    found = reader.table.member(receiver, name, CALLED)
    return reader.table.either(found) if name in _CORE or not name[:1].isalpha() else found


def _on_self(reader: LoweringContext, name: str, at: Node) -> int:
    table, receiver = reader.table, me(reader, at)
    if name == "new" and table.instance_of(receiver) != receiver:
        return _initializer(reader, receiver)
    found = reader.name(name, at, CALLED)
    if table.is_bound(found) or not receiver:
        return found
    instance = table.instance_of(receiver)
    if instance == receiver and name not in _CORE and is_in_module(reader, at):
        # It may be a method of whatever includes the module, which can only be guessed at.
        hosts = table.member(UNKNOWN, name, CALLED)
        found = table.add(Op.IMPLICIT, name, CALLED, table.namespace(""), hosts)
    found = table.add(Op.IMPLICIT, name, CALLED, receiver, found)
    # A block in a class's body is often run on an instance.
    if instance != receiver and _is_in_loose_block(at):
        return table.add(Op.IMPLICIT, name, CALLED, instance, found)
    return found


def _is_in_loose_block(node: Node) -> bool:
    around = {one.type for one in ancestors(node, MAX_ANCESTORS)}
    return around.isdisjoint(_METHODS) and not around.isdisjoint(("block", "do_block"))


def _new(reader: LoweringContext, class_: int) -> int:
    """A class may have a `new` of its own, which gives something else."""
    return reader.table.first([reader.table.method(class_, "new"), reader.table.instance(class_)])


def _initializer(reader: LoweringContext, class_: int) -> int:
    table = reader.table
    own = table.member(class_, "new", CALLED)
    return table.either(own, table.member(table.instance(class_), "initialize", CALLED))


def _super(reader: LoweringContext, node: Node) -> int:
    for around in ancestors(node, MAX_ANCESTORS):
        if around.type in _METHODS and (name := part(around, "name")):
            parent = reader.table.super(me(reader, node))
            return reader.table.member(parent, reader.text(name), CALLED) if parent else UNKNOWN
    return UNKNOWN


def _is_assigned(node: Node) -> bool:
    parent = node.parent
    return parent is not None and parent.type == "assignment" and part(parent, "left") == node


def _callee(reader: LoweringContext, node: Node) -> int:
    call, name = node.parent or node, reader.text(node)
    if node.type == "super":
        return _super(reader, node)
    arguments = part(call, "arguments") if name in _SENDERS else None
    if arguments and (sent := part(arguments, 0)) and sent.type == "simple_symbol":
        name = symbol(reader, sent)
    written = part(call, "receiver")
    if written is None:
        return _on_self(reader, name, node)
    receiver = reader.value(written)
    if name == "new":
        return _initializer(reader, receiver)
    if _is_assigned(call):
        # An accessor is one symbol, under the name of its reader.
        choices = [reader.table.member(receiver, one, CALLED) for one in (f"{name}=", name)]
        return reader.table.either(*choices)
    return _method_of(reader, receiver, name)


def read_constant(reader: LoweringContext, node: Node, role: int) -> int:
    if role == CALLED:
        return _callee(reader, node)
    # The last name of `A::B` means nothing on its own.
    before = node.prev_sibling
    return UNKNOWN if before and before.type == "::" else constant(reader, node)


def read_name(reader: LoweringContext, node: Node, role: int) -> int:
    if role == CALLED:
        return _callee(reader, node)
    table, name = reader.table, reader.text(node)
    if name == "super":
        return table.call(_super(reader, node))
    if (local := variable(reader, name, node)) is not None:
        return local
    if name == "new" and table.instance_of(me(reader, node)) != me(reader, node):
        return _new(reader, me(reader, node))
    return me(reader, node) if name in _COPIES else table.call(_on_self(reader, name, node))


def read_call(reader: LoweringContext, node: Node, role: int) -> int:
    """The results of the methods that every object has. Others are the engine's to work out."""
    table, method, written = reader.table, part(node, "method"), part(node, "receiver")
    name = reader.text(method) if method else ""
    if name == "new":
        block = part(node, "block")
        if block and written and reader.text(written) in ("Class", "Module", "Struct"):
            return table.held(reader.value(block))
        return _new(reader, reader.value(written) if written else me(reader, node))
    if name == "class" and written:
        return table.class_of(reader.value(written))
    return table.held(reader.value(written)) if name in _COPIES else UNKNOWN


def read_bare(reader: LoweringContext, node: Node) -> None:
    reader.refer("call", partial(_bare_call, reader, node), node)


def _bare_call(reader: LoweringContext, node: Node) -> int:
    """A name on its own is a call unless a variable bears it."""
    name = reader.text(node)
    if variable(reader, name, node) is not None or (parent := node.parent) is None:
        return UNKNOWN
    kind = parent.type
    if kind == "call" and part(parent, "method") == node:
        return UNKNOWN
    declares = kind in _DECLARING or kind.endswith(("parameter", "parameters", "pattern"))
    if declares and all(part(parent, field) != node for field in _USED_FIELDS):
        return UNKNOWN
    return _super(reader, node) if node.type == "super" else _on_self(reader, name, node)


def read_operator(reader: LoweringContext, node: Node) -> None:
    reader.refer("call", partial(_operator, reader, node), part(node, "operator") or node)


def _operator(reader: LoweringContext, node: Node) -> int:
    operator = part(node, "operator")
    name = operator.type if operator else "[]=" if _is_assigned(node) else "[]"
    receiver = UNKNOWN if name in _LOGICAL else reader.value(part(node, 0))
    return receiver and _method_of(reader, receiver, name)


def read_binary(reader: LoweringContext, node: Node, role: int) -> int:
    operator = part(node, "operator")
    if operator and operator.type in _LOGICAL:
        sides = ("left", "right") if operator.type in ("||", "or") else ("right",)
        return reader.table.first([reader.value(part(node, side)) for side in sides])
    return reader.table.call(_operator(reader, node))


def read_index(reader: LoweringContext, node: Node, role: int) -> int:
    table = reader.table
    item = table.member(reader.value(part(node, "object")), INDEXED, VALUE)
    return table.first([table.call(_operator(reader, node)), item])


def read_named(reader: LoweringContext, node: Node) -> None:
    """`method(:name)` uses a method without calling it."""

    def target() -> int:
        call = node.parent.parent if node.parent else None
        written = part(call, "receiver") if call else None
        if written is None:
            return _on_self(reader, symbol(reader, node), node)
        return reader.table.member(reader.value(written), symbol(reader, node), CALLED)

    reader.refer("use", target, node)


def read_aliased(reader: LoweringContext, node: Node) -> None:
    """Calling an alias runs the method that it stands for."""
    reader.refer("call", partial(aliased, reader, node), node)


def aliased(reader: LoweringContext, node: Node) -> int:
    receiver, name = reader.this(node), symbol(reader, node)
    if not receiver:
        return reader.name(name, node, CALLED)
    return reader.table.either(reader.table.member(receiver, name, CALLED))


def read_callback(reader: LoweringContext, node: Node) -> None:
    reader.refer("use", partial(aliased, reader, node), node)
