"""What a constant means: in the bodies around it, then in its class's ancestors, then at the top.

Invariant: a base is looked up without ancestors, so that no linearization asks for itself.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from theus.languages.readers import ancestors, part
from theus.languages.syntax import LoweringContext
from theus.model.expressions import TYPE, UNKNOWN, VALUE, Op

if TYPE_CHECKING:
    from tree_sitter import Node

# Variables that no source can spell: `self`, and the namespaces of the bodies around a place.
_SELF, _NESTING = "<me>", "<nesting>"
# One that is bound only in the methods of a module.
_IN_MODULE = "<in module>"
MAX_ANCESTORS = 60
_ROLE = VALUE | TYPE


def variable(reader: LoweringContext, name: str, at: Node) -> int | None:
    """The value of a local variable, or None if there is none of that name."""
    found = reader.name(name, at, VALUE)
    return found if reader.table.is_bound(found) else None


def me(reader: LoweringContext, at: Node) -> int:
    return variable(reader, _SELF, at) or UNKNOWN


def is_in_module(reader: LoweringContext, at: Node) -> bool:
    return variable(reader, _IN_MODULE, at) is not None


def enter_body(reader: LoweringContext, keyword: Node) -> None:
    reader.bind(_SELF, lambda: reader.table.class_of(reader.this(keyword)), keyword)
    reader.bind(_NESTING, partial(_nesting, reader, keyword), keyword)


def enter_method(reader: LoweringContext, keyword: Node) -> None:
    reader.bind(_SELF, partial(reader.this, keyword), keyword)
    holders = (
        one.type for one in ancestors(keyword, MAX_ANCESTORS) if one.type in ("class", "module")
    )
    if next(holders, "") == "module":
        reader.bind(_IN_MODULE, lambda: UNKNOWN, keyword)
    reader.bind(_NESTING, partial(_nesting, reader, keyword), keyword)


def _nesting(reader: LoweringContext, at: Node) -> int:
    """The namespaces, outermost first, as one text. `class A::B` does not open `A`."""
    names = []
    for node in reversed(ancestors(at, MAX_ANCESTORS)):
        if node.type in ("class", "module") and (body := part(node, "body")):
            names.append(_namespace_of(reader, node, body))
    return reader.table.namespace(" ".join(names))


def _namespace_of(reader: LoweringContext, definition: Node, body: Node) -> str:
    # The body's first byte may also be that of an inner `class A::B`.
    name = part(definition, "name") or body
    return f"{reader.namespace(name)}.{reader.text(part(name, 'name') or name)}".lstrip(".")


def constant(reader: LoweringContext, node: Node, *, inherited: bool = True, skip: str = "") -> int:
    """`skip` is the full name of a class whose superclass this is, which cannot be meant."""
    table = reader.table
    if node.type == "scope_resolution":
        scope, name = part(node, "scope"), part(node, "name")
        if name is None:
            return UNKNOWN
        if scope is None:
            return top_level(reader, reader.text(name), _ROLE)
        is_plain = scope.type == "constant" and not inherited
        owner = constant(reader, scope, inherited=False) if is_plain else reader.value(scope)
        return table.member(owner, reader.text(name), _ROLE)
    text = reader.text(node)
    found = top_level(reader, text, _ROLE)
    nesting = table.expressions[variable(reader, _NESTING, node) or UNKNOWN][1].split()
    if nesting and not skip:
        # This also finds a module that only a folder's name declares.
        found = table.either(found, reader.name(text, node, _ROLE))
    if inherited and (receiver := me(reader, node)):
        found = table.add(Op.IMPLICIT, text, _ROLE, receiver, found)
    for inside in nesting:
        if f"{inside}.{text}" != skip:
            found = table.add(Op.IMPLICIT, text, _ROLE, table.namespace(inside), found)
    return found


def top_level(reader: LoweringContext, name: str, role: int) -> int:
    return reader.table.add(Op.GLOBAL, name, role, reader.table.namespace(""))


def read_type(reader: LoweringContext, node: Node) -> int:
    """An instance of the class, or what a superclass or a mixin is to the class that names it."""
    table, parent = reader.table, node.parent
    if parent and parent.type == "superclass" and parent.parent:
        own = _namespace_of(reader, parent.parent, parent)
        return table.instance(constant(reader, node, inherited=False, skip=own))
    call = parent.parent if parent and parent.type == "argument_list" else None
    if call is None:
        return table.instance(constant(reader, node))
    if part(call, "receiver") is None and not is_in_type_body(call):
        return UNKNOWN
    how = reader.text(part(call, "method") or call)
    named = constant(reader, node, inherited=False)
    mixin = table.instance(named)
    if how == "extend" or any(one.type == "singleton_class" for one in ancestors(call, 2)):
        return table.class_of(mixin)
    if how == "prepend":
        return table.super(mixin)
    if how != "include":
        return mixin
    # By a wide custom, a module extends whatever includes it with its `ClassMethods`.
    lent = table.instance(table.member(named, "ClassMethods", _ROLE))
    return table.union([mixin, table.class_of(lent)])


def is_in_type_body(statement: Node) -> bool:
    return all(node.type not in ("method", "singleton_method") for node in ancestors(statement, 2))


def read_mixin(reader: LoweringContext, node: Node) -> None:
    around = [one.type for one in ancestors(node, 4)[3:]]
    kind = "inherit" if around in (["class"], ["module"]) else "use"
    reader.refer(kind, partial(constant, reader, node, inherited=False), node)
