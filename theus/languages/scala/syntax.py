"""How Scala 2 and 3 are read. An object is a module, which may share its name with a class."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from tree_sitter import Node

_HERE = Path(__file__).parent
_LITERALS = {
    "string": "String",
    "interpolated_string_expression": "String",
    "integer_literal": "Int",
    "character_literal": "Char",
    "boolean_literal": "Boolean",
}


def _member(reader: LoweringContext, owner: Node | None, name: Node, role: int) -> int:
    text, value = reader.text(name), reader.value(owner)
    in_scope = reader.name(EXTENSION_MARK + text, name, CALLED)
    return reader.table.extended(value, text, role, in_scope)


def _name(reader: LoweringContext, node: Node, role: int) -> int:
    text, parent = reader.text(node), node.parent if role == CALLED else None
    if text in ("this", "super"):
        return (readers.this if text == "this" else readers.parent_class)(reader, node, role)
    if parent and parent.type == "infix_expression":
        # An operator that ends in a colon belongs to its right side.
        return _member(reader, part(parent, "right" if text[-1:] == ":" else "left"), node, role)
    return _applied(reader, partial(reader.name, text, node), text, role)


def _applied(reader: LoweringContext, find: partial[int], name: str, role: int) -> int:
    """`Name(…)` is the `apply` of an object, or else builds a class."""
    if role != CALLED or not name[:1].isupper():
        return find(role)
    table = reader.table
    return table.either(table.member(find(VALUE), "apply", CALLED), find(CALLED), find(TYPE))


def _field(reader: LoweringContext, node: Node, role: int) -> int:
    name = part(node, "field")
    if name is None:
        return UNKNOWN
    find = partial(_member, reader, part(node, "value"), name)
    found = _applied(reader, find, reader.text(name), role)
    # A method may be called without parentheses.
    return reader.table.either(found, reader.table.call(find(CALLED))) if role == VALUE else found


def _read_selection(reader: LoweringContext, name: Node) -> None:
    node = name.parent
    outer = node and node.parent
    outer = outer.parent if outer and outer.type == "generic_function" else outer
    if node and not (outer and outer.type == "call_expression"):
        find = partial(_member, reader, part(node, "value"), name)
        reader.refer("use", partial(find, VALUE), node)
        reader.refer("call", lambda: reader.table.either(find(CALLED)), node)


def _read_bare_name(reader: LoweringContext, node: Node) -> None:
    """A method without parameters is called by being named."""
    if not reader.text(node)[:1].isupper():
        reader.refer("call", partial(_bare_call, reader, node), node)


def _bare_call(reader: LoweringContext, node: Node) -> int:
    return reader.table.either(reader.name(reader.text(node), node, CALLED))


def _variables(reader: LoweringContext, pattern: Node) -> Iterator[tuple[Node, Node | None]]:
    """The names that a pattern binds, with their types. A capital names a constant."""
    pending: list[tuple[Node, Node | None]] = [(pattern, None)]
    while pending:
        node, written = pending.pop()
        if node.type == "identifier":
            if reader.text(node)[:1].islower():
                yield node, written
        elif node.type.endswith("_pattern") or node.type == "identifiers":
            written = part(node, "type") if node.type == "typed_pattern" else None
            operator = part(node, "operator")
            pending += [(inner, written) for inner in children(node) if inner != operator]


def _patterns(reader: LoweringContext, node: Node) -> Iterator[tuple[Node, Steps]]:
    return ((name, ()) for name, _ in _variables(reader, node))


def _read_pattern(reader: LoweringContext, node: Node) -> None:
    start = node.parent.child(0) if node.parent and node.parent.type == "case_clause" else node
    for name, written in _variables(reader, node):
        reader.bind(reader.text(name), partial(reader.type, written), start or node)


def _read_extension(reader: LoweringContext, name: Node) -> None:
    """Each function of an extension sees the extension's parameters."""
    extension = name.parent and name.parent.parent
    taken = child_of(extension, "parameters")
    for parameter in _parameters(reader, taken) if taken else ():
        if parameter.pattern:
            reader.bind(reader.text(parameter.pattern), partial(reader.type, parameter.type), name)


def _parameters(reader: LoweringContext, node: Node) -> Iterator[Parameter]:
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


def _stable_type(reader: LoweringContext, node: Node) -> int:
    name = part(node, -1)
    owner = reader.value(part(node, 0))
    return reader.table.instance(reader.table.member(owner, reader.text(name or node), TYPE))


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
