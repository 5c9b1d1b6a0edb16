"""What PHP's expressions come to."""

from functools import partial

from tree_sitter import Node

from theus.languages import readers
from theus.languages.php import names
from theus.languages.readers import children, part, unquoted
from theus.languages.syntax import LoweringContext, ValueReader
from theus.model.declarations import CONSTRUCTOR
from theus.model.expressions import CALLED, ELEMENT, INDEXED, OUTSIDE, UNKNOWN, VALUE

_CLASS_NAMES = ("name", "qualified_name", "relative_name", "relative_scope")
_SCOPED = (
    "scoped_call_expression",
    "class_constant_access_expression",
    "scoped_property_access_expression",
)
# A longer list is one of like things.
_MAX_ITEMS = 6
# Given `X::class`, a container of services gives an `X`: Laravel's, and any that follows PSR-11.
_CONTAINER_CALLS = frozenset({"app", "resolve", "make", "makeWith", "get"})


def scope_of(ctx: LoweringContext, node: Node | None) -> int:
    """What stands before `::`, or after `new`."""
    if node and node.type in _CLASS_NAMES:
        return ctx.arena.class_of(ctx.type(node))
    return ctx.value(node)


def callable_target(ctx: LoweringContext, node: Node) -> int:
    """What `f(...)`, `$a->f(...)` or `[$a, 'f']` names."""
    arena = ctx.arena
    if node.type == "array_creation_expression":
        first, second = children(node)
        owner = ctx.value(part(first, 0))
        return owner and arena.member(owner, unquoted(ctx.text(second)), CALLED)
    name = part(node, "name") or part(node, "function")
    if name and (owner_node := part(node, "object")):
        return arena.member(ctx.value(owner_node), ctx.text(name), CALLED)
    return ctx.value(name, CALLED)


def _name(ctx: LoweringContext, node: Node, role: int) -> int:
    """Only its place says whether a name is a class, a method, a function or a constant."""
    parent, written = node.parent, ctx.text(node)
    if parent and parent.type in _SCOPED:
        if parent.start_byte == node.start_byte:
            return ctx.arena.name_of(ctx.type(node))
        name = CONSTRUCTOR if written == "__construct" else written
        return ctx.arena.member(scope_of(ctx, part(parent, 0)), name, role)
    return names.resolve(ctx, written, node, CALLED if role == CALLED else VALUE)


def _variable(ctx: LoweringContext, node: Node, role: int) -> int:
    name, arena = ctx.text(node), ctx.arena
    value = ctx.this(node) if name == "$this" else ctx.name(name, node)
    if not arena.is_bound(value):
        # It comes from a file that includes this one.
        return UNKNOWN
    if value and role == CALLED:
        return arena.either(arena.member(value, "__invoke", CALLED), value)
    return value


def _property(ctx: LoweringContext, node: Node, role: int) -> int:
    name, arena = part(node, "name"), ctx.arena
    if name is None or name.type != "name":
        return UNKNOWN
    found = arena.member(ctx.value(part(node, "object")), ctx.text(name))
    if found and role == CALLED:
        return arena.either(arena.member(found, "__invoke", CALLED), arena.held(found))
    return found


def _static_member(ctx: LoweringContext, node: Node, role: int) -> int:
    owner, name = scope_of(ctx, part(node, 0)), ctx.text(part(node, -1) or node)
    return owner if name == "class" else ctx.arena.member(owner, name.lstrip("$"))


def _new(ctx: LoweringContext, node: Node, role: int) -> int:
    """A class that is named is left to the query."""
    made = part(node, 0)
    if made is None or made.type in _CLASS_NAMES:
        return UNKNOWN
    value = ctx.value(made)
    return ctx.arena.instance(value) if value > OUTSIDE else UNKNOWN


def _call(ctx: LoweringContext, node: Node, role: int) -> int:
    arguments = part(node, "arguments")
    if arguments and arguments.named_child_count == 1 and ctx.text(arguments) == "(...)":
        return ctx.arena.held(callable_target(ctx, node))
    name, first = part(node, "name") or part(node, "function"), arguments and part(arguments, 0)
    is_lookup = name and first and ctx.text(name).lstrip("\\") in _CONTAINER_CALLS
    if is_lookup and first and ctx.text(first).endswith("::class"):
        return ctx.arena.instance_of(ctx.value(first))
    return UNKNOWN


def read_computed_call(ctx: LoweringContext, node: Node) -> None:
    """`$this->{"on" . $event}()`, or `$this->$method()`."""
    if name := part(node, "name"):
        owner = partial(ctx.value, part(node, "object"))
        ctx.refer("call", lambda: readers.computed_member(ctx, owner(), name, CALLED), name)


def _subscript(ctx: LoweringContext, node: Node, role: int) -> int:
    arena, owner, key = ctx.arena, ctx.value(part(node, 0)), part(node, 1)
    choices = [arena.member(owner, INDEXED), arena.member(owner, ELEMENT)]
    if key and key.type == "integer" and (digits := ctx.text(key)[:4]).isdecimal():
        choices = [arena.item(owner, int(digits))]
    elif key and key.type == "string":
        # A key of an array's shape.
        choices[1] = arena.member(owner, unquoted(ctx.text(key))[:100])
    return arena.first(choices)


def _array(ctx: LoweringContext, node: Node, role: int) -> int:
    arena, items = ctx.arena, children(node)
    values = [ctx.value(part(item, -1)) for item in items]
    is_tuple = len(items) <= _MAX_ITEMS and all(item.child_count == 1 for item in items)
    if is_tuple and any(value > OUTSIDE for value in values):
        return arena.tuple(values)
    element = arena.union(values)
    return arena.builtin("array", element if element > OUTSIDE else UNKNOWN)


def _binary(ctx: LoweringContext, node: Node, role: int) -> int:
    operator = part(node, "operator")
    if operator and operator.type == "??":
        return readers.one_of("left", "right")(ctx, node, role)
    return ctx.value(part(node, "left")) if operator and operator.type == "+" else OUTSIDE


def _match(ctx: LoweringContext, node: Node, role: int) -> int:
    arms = children(part(node, "body"))
    return ctx.arena.union([ctx.value(part(arm, -1)) for arm in arms])


VALUES: dict[str, ValueReader] = {
    **dict.fromkeys(("name", "qualified_name", "relative_name"), _name),
    **dict.fromkeys(("member_access_expression", "nullsafe_member_access_expression"), _property),
    **dict.fromkeys(_SCOPED[1:], _static_member),
    **dict.fromkeys(("function_call_expression", "member_call_expression", _SCOPED[0]), _call),
    **dict.fromkeys(
        ("parenthesized_expression", "argument", "clone_expression", "assignment_expression"),
        readers.inner(-1),
    ),
    "error_suppression_expression": readers.inner(),
    "augmented_assignment_expression": readers.one_of("left", "right"),
    "variable_name": _variable,
    "object_creation_expression": _new,
    "subscript_expression": _subscript,
    "array_creation_expression": _array,
    "binary_expression": _binary,
    "conditional_expression": readers.one_of(-2, -1),
    "match_expression": _match,
}
