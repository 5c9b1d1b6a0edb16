"""What a written name means, by PHP's rules for namespaces and `use`.

Invariant: a class never falls back to the global namespace. An unqualified function or
constant does, unless it is imported.
"""

from tree_sitter import Node

from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext
from theus.model.expressions import CALLED, OUTSIDE, TYPE, UNKNOWN, VALUE, Op

_IMPORTED_ROLES = {"function": CALLED, "const": VALUE}
_CLASSES = ("class_declaration", "anonymous_class", "trait_declaration", "enum_declaration")


def read_use(ctx: LoweringContext, clause: Node) -> None:
    """An alias stands for a full name, which may turn out to be a class or a namespace."""
    name, outer = part(clause, 0), clause.parent
    if name is None or outer is None or clause.has_error:
        return
    written = ctx.text(name)
    if outer.type == "namespace_use_group" and (outer := outer.parent):
        written = f"{ctx.text(part(outer, 0) or name)}\\{written}"
    # In `use function a, b` the grammar gives the keyword to the first clause.
    holders = (clause, outer, outer and part(outer, 0))
    keyword = next((word for node in holders if node and (word := part(node, "type"))), None)
    role = _IMPORTED_ROLES.get(keyword.type, TYPE) if keyword else TYPE
    words, arena = written.strip("\\").split("\\"), ctx.arena
    alias = part(clause, "alias")
    key = _alias_key(ctx, ctx.text(alias) if alias else words[-1], clause, role)
    ctx.alias(key, arena.namespace(".".join(words)), clause)
    ctx.depend(arena.module("\\" + "\\".join(words)), clause, _absolute(ctx, words, role))


def resolve(ctx: LoweringContext, written: str, at: Node, role: int) -> int:
    """`role` is `TYPE` for a class, `CALLED` for a function and `VALUE` for a constant."""
    first, *rest = written.split("\\")
    if not first and rest:
        return _absolute(ctx, rest, role)
    if imported := _imported(ctx, first, at, TYPE if rest else role):
        return _absolute(ctx, imported.split(".") + rest, role)
    namespace = ctx.namespace(at)
    if rest:
        words = rest if first == "namespace" else [first, *rest]
        return _absolute(ctx, [namespace, *words] if namespace else words, role)
    own = ctx.name(first, at, role)
    if role == TYPE or not namespace:
        return own
    return ctx.arena.either(own, _absolute(ctx, [first], role))


def instance(ctx: LoweringContext, written: str, at: Node) -> int:
    """A value of the class that is named, or meant by `self`, `static` or `parent`."""
    word = written.lower()
    if word == "static":
        return receiver(ctx, at)
    if word == "self":
        own = receiver(ctx, at)
        return own and int(ctx.arena.expressions[own][3])
    if word == "parent":
        return _parent(ctx, at)
    return ctx.arena.instance(resolve(ctx, written, at, TYPE))


def receiver(ctx: LoweringContext, at: Node) -> int:
    """An instance of the class that is running, in a static method too."""
    return ctx.arena.instance_of(ctx.this(at))


def class_around(node: Node | None) -> Node | None:
    while node and node.type not in _CLASSES:
        node = node.parent
    return node


def _parent(ctx: LoweringContext, at: Node) -> int:
    """Not the next in the lineage, where the class's own traits come first."""
    for child in children(class_around(at)):
        if child.type == "base_clause" and (base := part(child, 0)):
            return ctx.arena.instance(resolve(ctx, ctx.text(base), base, TYPE))
    return OUTSIDE if class_around(at) else UNKNOWN


def _absolute(ctx: LoweringContext, words: list[str], role: int) -> int:
    return ctx.arena.member(ctx.arena.namespace(".".join(words[:-1])), words[-1], role)


def _imported(ctx: LoweringContext, name: str, at: Node, role: int) -> str:
    expression = ctx.arena.expressions[ctx.name(_alias_key(ctx, name, at, role), at)]
    return str(expression[1]) if expression[0] == Op.NAMESPACE else ""


def _alias_key(ctx: LoweringContext, name: str, at: Node, role: int) -> str:
    """Each namespace of a file imports its own classes, functions and constants."""
    return f"{ctx.namespace(at)} {role} {name if role == VALUE else name.lower()}"
