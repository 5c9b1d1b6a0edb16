"""What Kotlin's expressions come to."""

from tree_sitter import Node

from theus.languages import readers
from theus.languages.kotlin.declarations import after
from theus.languages.readers import child_of, children, children_of, part
from theus.languages.syntax import LoweringContext, ValueReader
from theus.model.declarations import EXTENSION_MARK
from theus.model.expressions import CALLED, INDEXED, OUTSIDE, TYPE, UNKNOWN, VALUE

# The standard library's scope functions, by what they give back.
_GIVE_RECEIVER = frozenset({"also", "apply", "takeIf", "takeUnless"})
_GIVE_RESULT = frozenset({"let", "run", "use", "with"})
_CONVERSIONS = frozenset({"toInt", "toLong", "toFloat", "toDouble", "toByte", "toShort"})


def member(ctx: LoweringContext, owner: int, name: Node, role: int) -> int:
    """A true member, or else an extension that is in scope."""
    text = ctx.text(name).strip("`")
    return ctx.arena.extended(owner, text, role, ctx.name(EXTENSION_MARK + text, name, role))


def selected(node: Node) -> tuple[Node | None, Node | None]:
    """The two sides of `a.b`."""
    suffix = part(node, -1)
    is_selection = suffix is not None and suffix.type == "navigation_suffix"
    return (part(node, 0), part(suffix, 0)) if suffix and is_selection else (None, None)


def getter(ctx: LoweringContext, owner: int, name: Node, verb: str = "get") -> int:
    """The Java method that a property stands for."""
    text = ctx.text(name)
    accessor = text if text[:2] == "is" and verb == "get" else verb + text[:1].upper() + text[1:]
    return ctx.arena.member(owner, accessor, CALLED) if owner else UNKNOWN


def navigation(ctx: LoweringContext, node: Node, role: int) -> int:
    left, name = selected(node)
    if name is None:
        return UNKNOWN
    is_reference = name.prev_sibling is not None and name.prev_sibling.type == "::"
    return member(ctx, ctx.value(left), name, CALLED if is_reference else role)


def _navigation(ctx: LoweringContext, node: Node, role: int) -> int:
    found, (left, name) = navigation(ctx, node, role), selected(node)
    if name and role == CALLED and ctx.text(name)[:1].isupper():
        return ctx.arena.either(found, navigation(ctx, node, TYPE))
    if role != VALUE or name is None:
        return found
    return ctx.arena.either(found, ctx.arena.call(getter(ctx, ctx.value(left), name)))


def callable_reference(ctx: LoweringContext, node: Node, role: int) -> int:
    owner, name = child_of(node, "type_identifier"), child_of(node, "simple_identifier")
    value = ctx.name(ctx.text(owner), owner) if owner else UNKNOWN
    if name is None:
        return ctx.arena.held(value)
    if owner is None:
        return ctx.name(ctx.text(name), name, CALLED | VALUE)
    return member(ctx, value, name, CALLED | VALUE)


def _name(ctx: LoweringContext, node: Node, role: int) -> int:
    parent = node.parent if role == CALLED else None
    if parent and parent.type == "infix_expression":
        return member(ctx, ctx.value(part(parent, 0)), node, role)
    text = ctx.text(node).strip("`")
    found = ctx.name(text, node, role)
    if role == CALLED and text[:1].isupper():
        # Failing a function, an interface or a class of Java's is built.
        return ctx.arena.either(found, ctx.name(text, node, TYPE))
    return found


def called(ctx: LoweringContext, call: Node) -> tuple[str, Node | None]:
    """The name that a call calls, and its subject: the receiver, or the argument of `with`."""
    callee = part(call, 0)
    if callee and callee.type == "call_expression":
        callee = part(call := callee, 0)
    if callee is None or callee.type != "simple_identifier":
        left, name = selected(callee) if callee else (None, None)
        return ctx.text(name) if name else "", left
    arguments = child_of(part(call, -1), "value_arguments")
    text = ctx.text(callee)
    return text, part(arguments, 0) if arguments and text == "with" else None


def _trailing(call: Node | None) -> Node | None:
    return child_of(child_of(call and part(call, -1), "annotated_lambda"), "lambda_literal")


def _call(ctx: LoweringContext, node: Node, role: int) -> int:
    """Nothing, unless it is a conversion, a scope function, or a call that is not captured."""
    block, callee = _trailing(node), part(node, 0)
    name, subject = called(ctx, node)
    if name in _CONVERSIONS and subject:
        return ctx.arena.builtin(name.removeprefix("to"))
    if block is None:
        return UNKNOWN
    if name in _GIVE_RECEIVER:
        return ctx.arena.held(ctx.value(subject) if subject else ctx.this(node))
    if name in _GIVE_RESULT:
        return _last(ctx, block, VALUE)
    return ctx.value(callee) if callee and callee.type == node.type else UNKNOWN


def _last(ctx: LoweringContext, node: Node, role: int) -> int:
    """The value of a block is that of its last statement."""
    return ctx.arena.held(ctx.value(part(child_of(node, "statements") or node, -1)))


def _delegate(ctx: LoweringContext, node: Node, role: int) -> int:
    call = part(node, 0)
    block = _trailing(call)
    return _last(ctx, block, role) if call and block and called(ctx, call)[0] == "lazy" else UNKNOWN


def _when(ctx: LoweringContext, node: Node, role: int) -> int:
    entries = children_of(node, "when_entry")
    return ctx.arena.union([ctx.value(part(entry, -1)) for entry in entries])


def _if(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.union([ctx.value(part(node, n)) for n in ("consequence", "alternative")])


def _this(ctx: LoweringContext, node: Node, role: int) -> int:
    label = part(node, 0)
    if label is None:
        return ctx.this(node)
    wanted, outer = ctx.text(label), node.parent
    while outer:
        if outer.type == "function_declaration":
            name = child_of(outer, "simple_identifier")
            if name and ctx.text(name) == wanted:
                return ctx.type(part(outer, "receiver"))
        outer = outer.parent
    return readers.named_type(ctx, label) if wanted[:1].isupper() else ctx.this(node)


def _super(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.type(child_of(node, "user_type")) or readers.parent_class(ctx, node, role)


def _index(ctx: LoweringContext, node: Node, role: int) -> int:
    arena, owner = ctx.arena, ctx.value(part(node, 0))
    keys = [ctx.value(key) for key in children(part(node, -1))]
    return arena.first([arena.member(owner, INDEXED), arena.method(owner, "get", *keys)])


def _argument(ctx: LoweringContext, node: Node, role: int) -> int:
    """A named argument's position says nothing of its parameter."""
    return UNKNOWN if after(node, "=") else ctx.value(part(node, -1))


def _real(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.builtin("Float" if ctx.text(node)[-1:] in "fF" else "Double")


VALUES: dict[str, ValueReader] = {
    "simple_identifier": _name,
    "interpolated_identifier": _name,
    "navigation_expression": _navigation,
    "callable_reference": callable_reference,
    "call_expression": _call,
    "property_delegate": _delegate,
    "this_expression": _this,
    "super_expression": _super,
    "super": readers.parent_class,
    "indexing_expression": _index,
    "value_argument": _argument,
    "when_expression": _when,
    "if_expression": _if,
    "control_structure_body": _last,
    "try_expression": _last,
    "as_expression": readers.typed(-1),
    "elvis_expression": readers.one_of(0, -1),
    "parenthesized_expression": readers.inner(),
    "postfix_expression": readers.one_of(0),
    "string_literal": readers.builtin("String"),
    "integer_literal": readers.builtin("Int"),
    "real_literal": _real,
    "hex_literal": readers.builtin("Int"),
    "long_literal": readers.builtin("Long"),
    "character_literal": readers.builtin("Char"),
    "boolean_literal": readers.builtin("Boolean"),
}
OPAQUE = dict.fromkeys(("unsigned_literal", "bin_literal"), OUTSIDE)
