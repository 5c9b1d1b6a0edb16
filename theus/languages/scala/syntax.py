"""How Scala 2 and 3 are read. An object is a module, which may share its name with a class."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.readers import child_of, children, part
from theus.languages.scala.imports import read_import, read_package
from theus.languages.syntax import (
    LoweringContext,
    MemberRules,
    Parameter,
    ScopeRules,
    Steps,
    Syntax,
)
from theus.model.declarations import EXTENSION_MARK
from theus.model.expressions import CALLED, TYPE, UNKNOWN, VALUE

_HERE = Path(__file__).parent
_LITERALS = {
    "string": "String",
    "interpolated_string_expression": "String",
    "integer_literal": "Int",
    "character_literal": "Char",
    "boolean_literal": "Boolean",
}


def _member(ctx: LoweringContext, owner: Node | None, name: Node, role: int) -> int:
    text, value = ctx.text(name), ctx.value(owner)
    in_scope = ctx.name(EXTENSION_MARK + text, name, CALLED)
    return ctx.arena.extended(value, text, role, in_scope)


def _name(ctx: LoweringContext, node: Node, role: int) -> int:
    text, parent = ctx.text(node), node.parent if role == CALLED else None
    if text in ("this", "super"):
        return (readers.this if text == "this" else readers.parent_class)(ctx, node, role)
    if parent and parent.type == "infix_expression":
        # An operator that ends in a colon belongs to its right side.
        return _member(ctx, part(parent, "right" if text[-1:] == ":" else "left"), node, role)
    return _applied(ctx, partial(ctx.name, text, node), text, role)


def _applied(ctx: LoweringContext, find: partial[int], name: str, role: int) -> int:
    """`Name(…)` is the `apply` of an object, or else builds a class."""
    if role != CALLED or not name[:1].isupper():
        return find(role)
    arena = ctx.arena
    return arena.either(arena.member(find(VALUE), "apply", CALLED), find(CALLED), find(TYPE))


def _field(ctx: LoweringContext, node: Node, role: int) -> int:
    name = part(node, "field")
    if name is None:
        return UNKNOWN
    find = partial(_member, ctx, part(node, "value"), name)
    found = _applied(ctx, find, ctx.text(name), role)
    # A method may be called without parentheses.
    return ctx.arena.either(found, ctx.arena.call(find(CALLED))) if role == VALUE else found


def _read_selection(ctx: LoweringContext, name: Node) -> None:
    node = name.parent
    outer = node and node.parent
    outer = outer.parent if outer and outer.type == "generic_function" else outer
    if node and not (outer and outer.type == "call_expression"):
        find = partial(_member, ctx, part(node, "value"), name)
        ctx.refer("use", partial(find, VALUE), node)
        ctx.refer("call", lambda: ctx.arena.either(find(CALLED)), node)


def _read_bare_name(ctx: LoweringContext, node: Node) -> None:
    """A method without parameters is called by being named."""
    if not ctx.text(node)[:1].isupper():
        ctx.refer("call", partial(_bare_call, ctx, node), node)


def _bare_call(ctx: LoweringContext, node: Node) -> int:
    return ctx.arena.either(ctx.name(ctx.text(node), node, CALLED))


def _variables(ctx: LoweringContext, pattern: Node) -> Iterator[tuple[Node, Node | None]]:
    """The names that a pattern binds, with their types. A capital names a constant."""
    pending: list[tuple[Node, Node | None]] = [(pattern, None)]
    while pending:
        node, written = pending.pop()
        if node.type == "identifier":
            if ctx.text(node)[:1].islower():
                yield node, written
        elif node.type.endswith("_pattern") or node.type == "identifiers":
            written = part(node, "type") if node.type == "typed_pattern" else None
            operator = part(node, "operator")
            pending += [(inner, written) for inner in children(node) if inner != operator]


def _patterns(ctx: LoweringContext, node: Node) -> Iterator[tuple[Node, Steps]]:
    return ((name, ()) for name, _ in _variables(ctx, node))


def _read_pattern(ctx: LoweringContext, node: Node) -> None:
    start = node.parent.child(0) if node.parent and node.parent.type == "case_clause" else node
    for name, written in _variables(ctx, node):
        ctx.bind(ctx.text(name), partial(ctx.type, written), start or node)


def _read_extension(ctx: LoweringContext, name: Node) -> None:
    """Each function of an extension sees the extension's parameters."""
    extension = name.parent and name.parent.parent
    taken = child_of(extension, "parameters")
    for parameter in _parameters(ctx, taken) if taken else ():
        if parameter.pattern:
            ctx.bind(ctx.text(parameter.pattern), partial(ctx.type, parameter.type), name)


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    """A call gives the first list. Those after it are only named, so they count as optional."""
    if node.type in ("identifier", "wildcard"):
        yield Parameter(node)
        return
    lists = [n for n in children(node.parent) if n.type == node.type]
    for position, taken in enumerate(lists):
        is_implied = any(token.type in ("implicit", "using") for token in taken.children)
        for one in children(taken):
            written = part(one, "type")
            variadic = written is not None and written.type == "repeated_parameter_type"
            optional = bool(position or is_implied or part(one, "default_value"))
            yield Parameter(part(one, "name"), written, optional=optional, variadic=variadic)


def _stable_type(ctx: LoweringContext, node: Node) -> int:
    name = part(node, -1)
    owner = ctx.value(part(node, 0))
    return ctx.arena.instance(ctx.arena.member(owner, ctx.text(name or node), TYPE))


SYNTAX = Syntax(
    grammar="scala",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="jvm",
    # `this` and `super` are identifiers in this grammar, so each name is read by `values`.
    names=frozenset(),
    values={
        "identifier": _name,
        "operator_identifier": _name,
        "field_expression": _field,
        "stable_identifier": readers.member(0, -1),
        "parenthesized_expression": readers.inner(),
        "ascription_expression": readers.typed(-1),
        **dict.fromkeys(("block", "indented_block"), readers.one_of(-1)),
        **{kind: readers.builtin(name) for kind, name in _LITERALS.items()},
    },
    types={
        "type_identifier": readers.named_type,
        "stable_type_identifier": _stable_type,
        "generic_type": readers.generic_type("type", "type_arguments"),
        "lazy_parameter_type": readers.inner_type(),
        "compound_type": readers.inner_type(),
        **dict.fromkeys(("repeated_parameter_type", "tuple_type"), readers.outside_type),
    },
    parameters=_parameters,
    patterns=_patterns,
    hooks={
        "package": read_package,
        "import": read_import,
        "pattern": _read_pattern,
        "selection": _read_selection,
        "extension": _read_extension,
        "bare": _read_bare_name,
    },
    scopes=ScopeRules(
        namespace=lambda path, package: package,
        class_scope="methods",
        roles=dict.fromkeys(("function", "method"), CALLED)
        | dict.fromkeys(("field", "constant", "variable", "module"), VALUE)
        | {"class": TYPE | CALLED, "interface": TYPE, "type": TYPE},
    ),
    members=MemberRules(
        top_type="Any", overloads=True, scoped_extensions=True, call_member="apply"
    ),
)
