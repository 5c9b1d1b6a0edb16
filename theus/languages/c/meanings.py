"""What names, types and expressions stand for. A pointer stands for what it points to."""

from tree_sitter import Node

from theus.languages import readers
from theus.languages.c.declarators import TEMPLATES, bare, label
from theus.languages.c.definitions import OPENS_NAMESPACE
from theus.languages.c.tags import TAGS, typedef_name
from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext, TypeReader, ValueReader
from theus.model.expressions import CALLED, INDEXED, OUTSIDE, TYPE, UNKNOWN, VALUE, Op

_POINTEE = "__pointee__"
_MAX_QUALIFIERS = 12
_CASTS = frozenset(f"{kind}_cast" for kind in ("static", "dynamic", "const", "reinterpret"))
_POINTER_CASTS = ("static_pointer_cast", "dynamic_pointer_cast")
FACTORIES = ("make_unique", "make_shared", "make_optional", "make_unique_for_overwrite")


def _qualifiers(node: Node) -> list[Node | None]:
    """What is written before a name, innermost first. None is the global namespace."""
    found: list[Node | None] = []
    while (parent := node.parent) and len(found) < _MAX_QUALIFIERS:
        if parent.type == "qualified_identifier":
            if part(parent, "scope") != node:
                found.append(part(parent, "scope"))
        elif parent.type not in (*TEMPLATES, "dependent_name"):
            break
        node = parent
    return found


def meaning(ctx: LoweringContext, node: Node, role: int) -> int:
    """A bare name, with the qualifiers around it."""
    arena, text = ctx.arena, ctx.text(node)
    qualifiers = _qualifiers(node)
    if not qualifiers:
        return ctx.name(text, node, role)
    scope = UNKNOWN
    for index, qualifier in enumerate(reversed(qualifiers)):
        word = bare(qualifier)
        if word is None:
            scope = arena.namespace("")
        elif ctx.text(word) == "std":
            is_direct = index == len(qualifiers) - 1
            return arena.add(Op.BUILTIN, text, role) if is_direct else OUTSIDE
        elif index:
            scope = arena.member(scope, ctx.text(word), TYPE)
        else:
            # Asked at the name itself, which in a member's header is outside its class.
            scope = ctx.name(ctx.text(word), node, TYPE)
    return arena.member(scope, text, role)


def last_part(node: Node) -> Node:
    while node.type in ("qualified_identifier", "dependent_name") and (inner := part(node, -1)):
        node = inner
    return node


def _name(ctx: LoweringContext, node: Node, role: int) -> int:
    name = bare(last_part(node))
    if name is None or (name.parent and name.parent.type == "preproc_params"):
        return UNKNOWN
    return meaning(ctx, name, role)


def _named_type(ctx: LoweringContext, node: Node) -> int:
    arena, last = ctx.arena, last_part(node)
    name = bare(last)
    if name is None:
        return UNKNOWN
    given = [ctx.type(argument) for argument in children(part(last, "arguments"))]
    return arena.instance(meaning(ctx, name, TYPE), given)


def _owner(ctx: LoweringContext, node: Node) -> int:
    """A qualifier may be a class or a namespace."""
    named = meaning(ctx, node, TYPE)
    return ctx.arena.either(ctx.arena.instance(named), named)


def _tagged(ctx: LoweringContext, node: Node) -> int:
    name = part(node, "name") or typedef_name(node)
    return ctx.type(name) if name else ctx.arena.instance(ctx.value(node))


def _macro_namespace(ctx: LoweringContext, node: Node) -> int:
    opened, arena = OPENS_NAMESPACE.match(ctx.text(node)), ctx.arena
    return arena.union([arena.namespace(""), arena.namespace(opened[1])]) if opened else UNKNOWN


def _through(ctx: LoweringContext, value: int, member: str, operator: str) -> int:
    """What an operator gives: as the library has it, as a class has it, or as a pointer does."""
    arena = ctx.arena
    if value <= OUTSIDE:
        return value
    return arena.first([arena.member(value, member), arena.method(value, operator), value])


def _field(ctx: LoweringContext, node: Node, role: int, overloads: bool = False) -> int:
    field, owner = part(node, "field"), ctx.value(part(node, "argument"))
    name = bare(last_part(field)) if field else None
    if overloads and (operator := part(node, "operator")) and operator.type == "->":
        owner = _through(ctx, owner, _POINTEE, "operator->")
    if field and field.type == "qualified_identifier":
        return _name(ctx, field, role)
    return ctx.arena.member(owner, label(name), role) if name else UNKNOWN


def _pointer(ctx: LoweringContext, node: Node, role: int) -> int:
    value = ctx.value(part(node, "argument"))
    is_address = node.children[0].type == "&"
    return value if is_address else _through(ctx, value, _POINTEE, "operator*")


def _subscript(ctx: LoweringContext, node: Node, role: int) -> int:
    return _through(ctx, ctx.value(part(node, "argument")), INDEXED, "operator[]")


def explicit_arguments(call: Node) -> tuple[Node | None, list[Node]]:
    """The name of a function that is called with template arguments, and those."""
    callee = part(call, "function")
    if callee and callee.type == "field_expression":
        callee = part(callee, "field")
    last = last_part(callee) if callee else None
    if last is None or last.type not in TEMPLATES:
        return None, []
    return bare(last), children(part(last, "arguments"))


def _call(ctx: LoweringContext, node: Node, role: int) -> int:
    name, given = explicit_arguments(node)
    if name is None or not given:
        return UNKNOWN
    arena, text, first = ctx.arena, ctx.text(name), ctx.type(given[0])
    if text in _CASTS:
        return first
    if text in FACTORIES or text in _POINTER_CASTS:
        return arena.builtin("shared_ptr", first)
    arguments = [ctx.value(argument) for argument in children(part(node, "arguments"))[:12]]
    callee = ctx.value(part(node, "function"), CALLED)
    return arena.call(callee, arguments, [ctx.type(argument) for argument in given])


LITERALS = dict.fromkeys(
    ("number_literal", "char_literal", "string_literal", "concatenated_string", "true", "false"),
    OUTSIDE,
)
C_VALUES: dict[str, ValueReader] = {
    "field_expression": _field,
    "parenthesized_expression": readers.inner(),
    "cast_expression": readers.typed("type"),
    "compound_literal_expression": readers.typed("type"),
    "assignment_expression": readers.one_of("left"),
    "conditional_expression": readers.one_of("consequence", "alternative"),
    **dict.fromkeys(
        ("pointer_expression", "subscript_expression", "update_expression"),
        readers.one_of("argument"),
    ),
}
CPP_VALUES: dict[str, ValueReader] = C_VALUES | {
    **dict.fromkeys(("identifier", "qualified_identifier", "template_function"), _name),
    "field_expression": lambda ctx, node, role: _field(ctx, node, role, overloads=True),
    "pointer_expression": _pointer,
    "subscript_expression": _subscript,
    "call_expression": _call,
    "this": readers.this,
}
C_TYPES: dict[str, TypeReader] = {
    "type_identifier": readers.named_type,
    "type_descriptor": readers.inner_type("type"),
    "preproc_arg": _macro_namespace,
    **dict.fromkeys(TAGS, _tagged),
    **dict.fromkeys(("primitive_type", "sized_type_specifier"), readers.outside_type),
}
CPP_TYPES: dict[str, TypeReader] = C_TYPES | {
    **dict.fromkeys(("type_identifier", "qualified_identifier", "template_type"), _named_type),
    **dict.fromkeys(("dependent_type", "trailing_return_type"), readers.inner_type()),
    "namespace_identifier": _owner,
    "decltype": lambda ctx, node: ctx.arena.held(ctx.value(part(node, 0), VALUE)),
}
