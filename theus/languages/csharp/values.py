"""What C#'s expressions come to, and what type their places ask of them."""

from collections.abc import Callable

from tree_sitter import Node

from theus.languages import readers
from theus.languages.csharp.types import named, simple_name
from theus.languages.readers import children, children_of, part
from theus.languages.syntax import LoweringContext, ValueReader
from theus.model.declarations import CONSTRUCTOR
from theus.model.expressions import CALLED, INDEXED, OUTSIDE, UNKNOWN, VALUE

_MAX_CHAIN = 200
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


def _receiver(ctx: LoweringContext, node: Node) -> int:
    """What stands before `.` or `[`. After `?` that is further up the tree."""
    if not node.type.endswith("binding_expression"):
        return ctx.value(node.child(0))
    outer = node.parent
    for _ in range(_MAX_CHAIN):
        if outer is None:
            break
        if outer.type == "conditional_access_expression" and outer.start_byte < node.start_byte:
            return ctx.value(outer.child(0))
        outer = outer.parent
    return UNKNOWN


def _member(ctx: LoweringContext, node: Node, role: int) -> int:
    written, arena = part(node, "name"), ctx.arena
    if written is None:
        return UNKNOWN
    name, arguments = simple_name(ctx, written)
    owner = _receiver(ctx, node)
    if arguments and role != CALLED:
        return arena.either(*[arena.member(owner, name + n) for n in (f"`{len(arguments)}", "")])
    given = part(node.parent, "arguments") if role == CALLED and node.parent else None
    if given and owner > OUTSIDE:
        return arena.called(owner, name, len(children(given)))
    return arena.member(owner, name, role)


def _this(ctx: LoweringContext, node: Node, role: int) -> int:
    """`: this(…)` calls another constructor."""
    this = ctx.this(node)
    return ctx.arena.member(this, CONSTRUCTOR, CALLED) if role == CALLED else this


def _generic(ctx: LoweringContext, node: Node, role: int) -> int:
    if role == CALLED:
        return ctx.name(simple_name(ctx, node)[0], node, role)
    return ctx.arena.name_of(named(ctx, node))


def _type_name(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.name_of(ctx.type(node))


def _indexed(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.held(ctx.arena.member(_receiver(ctx, node), INDEXED))


def _last(ctx: LoweringContext, node: Node, role: int) -> int:
    """`this` is no named child, so `readers.inner` would miss it."""
    return ctx.value(node.children[-1], role) if node.child_count else UNKNOWN


def _child(position: int) -> ValueReader:
    def read(ctx: LoweringContext, node: Node, role: int) -> int:
        inside = node.child(position) if position < node.child_count else None
        return ctx.arena.held(ctx.value(inside))

    return read


def _awaited(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.held(ctx.arena.member(_last(ctx, node, VALUE), "Result"))


def _binary(ctx: LoweringContext, node: Node, role: int) -> int:
    operator = (part(node, "operator") or node).type
    if operator in _COMPARISONS:
        return ctx.arena.builtin("Boolean")
    if operator == "+" and any(side.type == "string_literal" for side in children(node)):
        return ctx.arena.builtin("String")
    return readers.one_of("left", "right")(ctx, node, role) if operator == "??" else UNKNOWN


def _real(ctx: LoweringContext, node: Node, role: int) -> int:
    suffix = ctx.text(node)[-1:].lower()
    return ctx.arena.builtin({"f": "Single", "m": "Decimal"}.get(suffix, "Double"))


def _implicit_array(ctx: LoweringContext, node: Node, role: int) -> int:
    items = children(part(node, -1))[:1]
    return ctx.arena.builtin("Array", *[ctx.arena.held(ctx.value(one)) for one in items])


def _switch(ctx: LoweringContext, node: Node, role: int) -> int:
    arms = children_of(node, "switch_expression_arm")[:3]
    return ctx.arena.union([_last(ctx, arm, VALUE) for arm in arms])


def _query(ctx: LoweringContext, node: Node, role: int) -> int:
    selected = children_of(node, "select_clause")[-1:]
    return ctx.arena.builtin("IEnumerable", *[_last(ctx, one, VALUE) for one in selected])


def initialized(ctx: LoweringContext, name: Node) -> int:
    """The member that `name` sets in `new T { name = value }`."""
    initializer = name.parent.parent if name.parent else None
    made = initializer.parent if initializer else None
    if made is None or not made.type.endswith("object_creation_expression"):
        return UNKNOWN
    return ctx.arena.member(ctx.value(made), ctx.text(name), VALUE)


def _assigned(ctx: LoweringContext, node: Node, child: Node) -> int:
    left = part(node, "left")
    if left and node.parent and node.parent.type == "initializer_expression":
        return ctx.arena.held(initialized(ctx, left))
    return ctx.arena.held(ctx.value(left, VALUE))


def _declared(ctx: LoweringContext, node: Node, child: Node) -> int:
    return ctx.type(part(node.parent or node, "type"))


VALUES: dict[str, ValueReader] = {
    **dict.fromkeys(("member_access_expression", "member_binding_expression"), _member),
    **dict.fromkeys(("element_access_expression", "element_binding_expression"), _indexed),
    **dict.fromkeys(("qualified_name", "alias_qualified_name", "predefined_type"), _type_name),
    **dict.fromkeys(("argument", "conditional_access_expression", "ref_expression"), _last),
    **dict.fromkeys(("postfix_unary_expression", "with_expression"), _child(0)),
    **dict.fromkeys(("cast_expression", "default_expression"), readers.typed("type")),
    **dict.fromkeys(
        ("string_literal", "verbatim_string_literal", "raw_string_literal"),
        readers.builtin("String"),
    ),
    "interpolated_string_expression": readers.builtin("String"),
    "integer_literal": readers.builtin("Int32"),
    "real_literal": _real,
    "boolean_literal": readers.builtin("Boolean"),
    "character_literal": readers.builtin("Char"),
    "typeof_expression": readers.builtin("Type"),
    "this": _this,
    "base": readers.parent_class,
    "generic_name": _generic,
    "parenthesized_expression": _child(1),
    "await_expression": _awaited,
    "as_expression": readers.typed("right"),
    "declaration_expression": readers.typed("type"),
    "assignment_expression": readers.one_of("left"),
    "conditional_expression": readers.one_of("consequence", "alternative"),
    "binary_expression": _binary,
    "array_creation_expression": readers.typed("type"),
    "object_creation_expression": readers.typed("type"),
    "implicit_array_creation_expression": _implicit_array,
    "tuple_expression": readers.tuple_value,
    "switch_expression": _switch,
    "query_expression": _query,
}

EXPECTS: dict[str, Callable[[LoweringContext, Node, Node], int]] = {
    **dict.fromkeys(("cast_expression", "property_declaration"), readers.expects_type("type")),
    **dict.fromkeys(
        ("argument", "parenthesized_expression", "conditional_expression", "binary_expression"),
        readers.passes_expectation,
    ),
    "variable_declarator": _declared,
    "assignment_expression": _assigned,
    "collection_expression": readers.expects_element,
}
