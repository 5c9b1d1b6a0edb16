"""The type of a declaration: what is declared, and what its docblock adds."""

from collections.abc import Iterator

from tree_sitter import Node

from theus.languages import readers
from theus.languages.php import names
from theus.languages.php.docblocks import Tag, documented, tags_above
from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext, Parameter, TypeReader
from theus.model.expressions import OUTSIDE, UNKNOWN

_PARAMETERS = ("simple_parameter", "variadic_parameter", "property_promotion_parameter")
_BLOCKS = frozenset(
    {"compound_statement", "if_statement", "else_clause", "else_if_clause", "try_statement"}
)
_MAX_STATEMENTS = 200


def parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    for child in children(node):
        if child.type in _PARAMETERS:
            is_typed = part(child, "type") or _parameter_tags(ctx, child)
            is_variadic = child.type == "variadic_parameter"
            yield Parameter(
                part(child, "name"),
                child if is_typed else None,
                optional=part(child, "default_value") is not None,
                variadic=is_variadic,
                via="variadic" if is_variadic else "",
            )


def _best(ctx: LoweringContext, declared: Node | None, found: list[Tag], at: Node) -> int:
    """A docblock is the more exact of the two. Its later tags are for stricter tools."""
    choices = [documented(ctx, tag.type, at) for tag in reversed(found)]
    if not choices:
        return ctx.type(declared)
    return ctx.arena.first([*choices, ctx.type(declared)])


def _named_tags(ctx: LoweringContext, node: Node | None, name: str) -> list[Tag]:
    return [tag for tag in tags_above(ctx, node) if tag.name == name]


def _parameter_tags(ctx: LoweringContext, node: Node) -> list[Tag]:
    name = ctx.text(part(node, "name") or node).lstrip("&")
    found = _named_tags(ctx, node.parent and node.parent.parent, "param")
    return [tag for tag in found if tag.subject == name] + _named_tags(ctx, node, "var")


def _parameter(ctx: LoweringContext, node: Node) -> int:
    return _best(ctx, part(node, "type"), _parameter_tags(ctx, node), node)


def _property(ctx: LoweringContext, node: Node) -> int:
    whole = node.parent or node
    return _best(ctx, part(whole, "type"), _named_tags(ctx, whole, "var"), node)


def _result(ctx: LoweringContext, node: Node) -> int:
    """`node` is the function's list of parameters."""
    function = node.parent or node
    declared, found = part(function, "return_type"), _named_tags(ctx, function, "return")
    body = part(function, "body")
    if declared or found or body is None:
        result = _best(ctx, declared, found, node)
        # What says `self` and returns `$this` gives a subclass, or a trait's user, back.
        says_self = declared and ctx.text(declared) == "self"
        if says_self and any(ctx.text(value) == "$this" for value in _returned(body)):
            return names.receiver(ctx, node)
        return result
    values = [body] if function.type == "arrow_function" else _returned(body)
    return ctx.arena.union([ctx.value(value) for value in values])


def _returned(body: Node | None) -> Iterator[Node]:
    statements = children(body)
    for _ in range(_MAX_STATEMENTS):
        if not statements:
            return
        statement = statements.pop()
        if statement.type == "return_statement":
            yield from children(statement)
        elif statement.type in _BLOCKS:
            statements += children(statement)


def _variable(ctx: LoweringContext, node: Node) -> int:
    """What a `@var` above the statement says of a variable that it sets."""
    statement, name = node, ctx.text(node)
    while statement.parent and not statement.type.endswith(("_statement", "_declaration")):
        statement = statement.parent
    unnamed = ("",) if statement.start_byte == node.start_byte else ()
    found = [t for t in _named_tags(ctx, statement, "var") if t.subject in (name, *unnamed)]
    return _best(ctx, None, found, node)


def _class(ctx: LoweringContext, node: Node) -> int:
    return names.instance(ctx, ctx.text(node), node)


def _primitive(ctx: LoweringContext, node: Node) -> int:
    word = ctx.text(node).lower()
    if word in ("array", "iterable"):
        return ctx.arena.builtin("array")
    return UNKNOWN if word in ("mixed", "object") else OUTSIDE


TYPES: dict[str, TypeReader] = {
    **dict.fromkeys(("name", "qualified_name", "relative_name", "relative_scope"), _class),
    **dict.fromkeys(_PARAMETERS, _parameter),
    **dict.fromkeys(("named_type", "optional_type"), readers.inner_type()),
    **dict.fromkeys(
        ("union_type", "intersection_type", "disjunctive_normal_form_type", "type_list"),
        readers.union_type,
    ),
    "primitive_type": _primitive,
    "bottom_type": readers.outside_type,
    "property_element": _property,
    "formal_parameters": _result,
    "variable_name": _variable,
    "enum_case": lambda ctx, node: names.instance(ctx, "self", node),
}
