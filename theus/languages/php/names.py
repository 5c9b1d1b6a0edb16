"""What a written name means, by PHP's rules for namespaces and `use`.

Invariant: a class never falls back to the global namespace. An unqualified function or
constant does, unless it is imported.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext
from theus.model.expressions import CALLED, OUTSIDE, TYPE, UNKNOWN, VALUE, Op

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORTED_ROLES = {"function": CALLED, "const": VALUE}
_CLASSES = ("class_declaration", "anonymous_class", "trait_declaration", "enum_declaration")


def read_use(reader: LoweringContext, clause: Node) -> None:
    """An alias stands for a full name, which may turn out to be a class or a namespace."""
    name, outer = part(clause, 0), clause.parent
    if name is None or outer is None or clause.has_error:
        return
    written = reader.text(name)
    if outer.type == "namespace_use_group" and (outer := outer.parent):
        written = f"{reader.text(part(outer, 0) or name)}\\{written}"
    # In `use function a, b` the grammar gives the keyword to the first clause.
    holders = (clause, outer, outer and part(outer, 0))
    keyword = next((word for node in holders if node and (word := part(node, "type"))), None)
    role = _IMPORTED_ROLES.get(keyword.type, TYPE) if keyword else TYPE
    words, table = written.strip("\\").split("\\"), reader.table
    alias = part(clause, "alias")
    key = _alias_key(reader, reader.text(alias) if alias else words[-1], clause, role)
    reader.alias(key, table.namespace(".".join(words)), clause)
    reader.depend(table.module("\\" + "\\".join(words)), clause, _absolute(reader, words, role))


def resolve(reader: LoweringContext, written: str, at: Node, role: int) -> int:
    """`role` is `TYPE` for a class, `CALLED` for a function and `VALUE` for a constant."""
    first, *rest = written.split("\\")
    if not first and rest:
        return _absolute(reader, rest, role)
    if imported := _imported(reader, first, at, TYPE if rest else role):
        return _absolute(reader, imported.split(".") + rest, role)
    namespace = reader.namespace(at)
    if rest:
        words = rest if first == "namespace" else [first, *rest]
        return _absolute(reader, [namespace, *words] if namespace else words, role)
    own = reader.name(first, at, role)
    if role == TYPE or not namespace:
        return own
    return reader.table.either(own, _absolute(reader, [first], role))


def instance(reader: LoweringContext, written: str, at: Node) -> int:
    """A value of the class that is named, or meant by `self`, `static` or `parent`."""
    word = written.lower()
    if word == "static":
        return receiver(reader, at)
    if word == "self":
        own = receiver(reader, at)
        return own and int(reader.table.expressions[own][3])
    if word == "parent":
        return _parent(reader, at)
    return reader.table.instance(resolve(reader, written, at, TYPE))


def receiver(reader: LoweringContext, at: Node) -> int:
    """An instance of the class that is running, in a static method too."""
    return reader.table.instance_of(reader.this(at))


def class_around(node: Node | None) -> Node | None:
    while node and node.type not in _CLASSES:
        node = node.parent
    return node


def _parent(reader: LoweringContext, at: Node) -> int:
    """Not the next in the lineage, where the class's own traits come first."""
    for child in children(class_around(at)):
        if child.type == "base_clause" and (base := part(child, 0)):
            return reader.table.instance(resolve(reader, reader.text(base), base, TYPE))
    return OUTSIDE if class_around(at) else UNKNOWN


def _absolute(reader: LoweringContext, words: list[str], role: int) -> int:
    return reader.table.member(reader.table.namespace(".".join(words[:-1])), words[-1], role)


def _imported(reader: LoweringContext, name: str, at: Node, role: int) -> str:
    expression = reader.table.expressions[reader.name(_alias_key(reader, name, at, role), at)]
    return str(expression[1]) if expression[0] == Op.NAMESPACE else ""


def _alias_key(reader: LoweringContext, name: str, at: Node, role: int) -> str:
    """Each namespace of a file imports its own classes, functions and constants."""
    return f"{reader.namespace(at)} {role} {name if role == VALUE else name.lower()}"
