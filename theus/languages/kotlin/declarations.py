"""Kotlin's types, parameters and patterns."""

from collections.abc import Iterator

from tree_sitter import Node

from theus.languages import readers
from theus.languages.readers import child_of, children, part
from theus.languages.syntax import LoweringContext, Parameter, Steps, TypeReader
from theus.model.expressions import TYPE, UNKNOWN


def after(node: Node | None, token: str) -> Node | None:
    """The named child that follows a token."""
    seen = False
    for found in node.children if node else ():
        if seen and found.is_named and not found.is_extra and found.type != "type_modifiers":
            return found
        seen = seen or found.type == token
    return None


def _user_type(ctx: LoweringContext, node: Node) -> int:
    arena, named, given = ctx.arena, UNKNOWN, []
    for position, found in enumerate(children(node)):
        if found.type == "type_arguments":
            given = [ctx.type(argument) for argument in children(found)]
        elif position:
            named, given = arena.member(named, ctx.text(found), TYPE), []
        else:
            named = ctx.name(ctx.text(found), found, TYPE)
    return arena.instance(named, given)


def _function_type(ctx: LoweringContext, node: Node) -> int:
    taken = [ctx.type(one) for one in children(child_of(node, "function_type_parameters"))]
    receiver = ctx.type(part(node, "receiver"))
    return ctx.arena.function(ctx.type(part(node, -1)), taken, receiver)


def _written_type(ctx: LoweringContext, node: Node) -> int:
    return ctx.type(after(node, ":"))


def _package(ctx: LoweringContext, node: Node) -> int:
    return ctx.arena.namespace(ctx.namespace(node) or "")


def parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    if node.type == "parameter_with_optional_type":
        yield Parameter(child_of(node, "simple_identifier"), after(node, ":"))
        return
    for found in children(node):
        if found.type in ("variable_declaration", "multi_variable_declaration"):
            yield Parameter(found, after(found, ":"))
        elif found.type in ("parameter", "class_parameter"):
            before, following = found.prev_named_sibling, found.next_sibling
            marks = (
                before
                if before and before.type == "parameter_modifiers"
                else child_of(found, "modifiers")
            )
            variadic = marks is not None and "vararg" in ctx.text(marks)
            yield Parameter(
                child_of(found, "simple_identifier"),
                after(found, ":"),
                optional=bool(after(found, "=") or (following and following.type == "=")),
                variadic=variadic,
                via="variadic" if variadic else "",
            )


def patterns(ctx: LoweringContext, node: Node) -> Iterator[tuple[Node, Steps]]:
    is_single = node.type == "variable_declaration"
    for position, variable in enumerate([node] if is_single else children(node)):
        if name := child_of(variable, "simple_identifier"):
            yield name, () if is_single else (position,)


TYPES: dict[str, TypeReader] = {
    "user_type": _user_type,
    "type_identifier": readers.named_type,
    "function_type": _function_type,
    "package_header": _package,
    "variable_declaration": _written_type,
    "parameter": _written_type,
    "not_nullable_type": readers.inner_type(),
    **dict.fromkeys(
        ("nullable_type", "parenthesized_type", "receiver_type", "type_projection"),
        readers.inner_type(-1),
    ),
}
