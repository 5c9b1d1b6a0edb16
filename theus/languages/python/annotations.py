"""Python's types. They are read from their text, since any part of one may be in quotes."""

import ast
import re
from functools import lru_cache, partial

from tree_sitter import Node

from theus.languages.syntax import LoweringContext
from theus.model.expressions import OUTSIDE, SELF, TYPE, UNKNOWN, VALUE, Op

_MAX_LENGTH = 1000
_DOTTED = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
_TRANSPARENT = frozenset(
    {"Optional", "Final", "ClassVar", "Annotated", "Required", "NotRequired", "ReadOnly", "Mapped"}
)
_OUTSIDE = frozenset({"str", "int", "float", "bool", "bytes", "Literal"})
_UNKNOWN = frozenset({"Any", "object", "TypeAlias", "Final", "ClassVar"})
_SPECIAL = _OUTSIDE | _UNKNOWN | {"Self"}
# Those that have the standard names, or hand them on for older versions.
_STANDARD_MODULE = re.compile(r"typing|compat|builtins")


def annotation(ctx: LoweringContext, node: Node) -> int:
    text = ctx.text(node)
    if text.isidentifier():
        return _lower(ctx, node, ast.Name(text))
    parsed = _parsed(text)
    return _lower(ctx, node, parsed) if parsed else UNKNOWN


def quoted_type(ctx: LoweringContext, node: Node) -> None:
    """Refer to each name in a forward reference."""
    outer = node.parent and node.parent.parent and node.parent.parent.parent
    if outer and ctx.text(outer).startswith(("Literal", "Annotated")):
        return
    for dotted in _DOTTED.findall(ctx.text(node)[:_MAX_LENGTH]):
        ctx.refer("type", partial(_dotted, ctx, node, dotted), node)


def _dotted(ctx: LoweringContext, at: Node, dotted: str) -> int:
    first, *rest = dotted.split(".")
    named = ctx.name(first, at, TYPE | VALUE if rest else TYPE)
    return ctx.arena.follow(named, rest, TYPE | VALUE)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> ast.expr | None:
    # A backslash has no place in a type, and a wrong one makes the compiler warn.
    if len(text) > _MAX_LENGTH or "\\" in text:
        return None
    try:
        return ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _lower(ctx: LoweringContext, at: Node, tree: ast.expr) -> int:
    arena = ctx.arena
    match tree:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            if name in _SPECIAL and _is_standard(ctx, at, tree):
                if name == "Self":
                    return arena.type_variable(SELF)
                return OUTSIDE if name in _OUTSIDE else UNKNOWN
            return arena.instance(_named(ctx, at, tree))
        case ast.Constant(value=str(text)):
            parsed = _parsed(text)
            return _lower(ctx, at, parsed) if parsed else UNKNOWN
        case ast.BinOp(left=left, right=right):
            return arena.union([_lower(ctx, at, left), _lower(ctx, at, right)])
        case ast.Tuple(elts=choices):
            return arena.union([_lower(ctx, at, choice) for choice in choices])
        case ast.Subscript(
            value=ast.Name(id=name) | ast.Attribute(attr=name) as base, slice=inside
        ):
            given = inside.elts if isinstance(inside, ast.Tuple) else [inside]
            return _generic(ctx, at, name, base, given) if given else UNKNOWN
    return UNKNOWN


def _is_standard(ctx: LoweringContext, at: Node, name: ast.expr) -> bool:
    """A project may have a class of its own called `Literal` or `Union`."""
    expressions = ctx.arena.expressions
    found = expressions[_named(ctx, at, name)]
    if found[0] == Op.DECLARED:
        # A project's own `Self` is a type variable that stands in for the standard one.
        return isinstance(name, ast.Name) and (name.id == "Self" or name.id.islower())
    while found[0] == Op.MEMBER and expressions[found[3]][0] == Op.MEMBER:
        if _STANDARD_MODULE.search(expressions[found[3]][1]):
            return True
        found = expressions[found[3]]
    source = expressions[found[3]] if found[0] == Op.MEMBER else None
    return source is None or source[0] != Op.IMPORT or bool(_STANDARD_MODULE.search(source[1]))


def _generic(
    ctx: LoweringContext, at: Node, name: str, base: ast.expr, given: list[ast.expr]
) -> int:
    arena = ctx.arena
    if name in ("Optional", "Union", "Literal", "Tuple", "Type") and not _is_standard(
        ctx, at, base
    ):
        name = ""
    if name in _TRANSPARENT:
        return _lower(ctx, at, given[0])
    if name in _OUTSIDE:
        return OUTSIDE
    arguments = [_lower(ctx, at, argument) for argument in given]
    if name == "Union":
        return arena.union(arguments)
    if name in ("type", "Type"):
        return arena.class_of(arguments[0])
    if name in ("Awaitable", "Coroutine"):
        # `await` is read as doing nothing, so what can be awaited is what it gives.
        return arguments[-1]
    if name == "Callable":
        taken = given[0].elts if isinstance(given[0], ast.List) else []
        return arena.function(arguments[-1], [_lower(ctx, at, one) for one in taken])
    if name in ("tuple", "Tuple"):
        if isinstance(given[-1], ast.Constant) and given[-1].value is ...:
            return arena.builtin("Sequence", arguments[0])
        return arena.tuple(arguments)
    return arena.instance(_named(ctx, at, base), arguments)


def _named(ctx: LoweringContext, at: Node, tree: ast.expr, role: int = TYPE) -> int:
    if isinstance(tree, ast.Name):
        return ctx.name(tree.id, at, role)
    if isinstance(tree, ast.Attribute):
        owner = _named(ctx, at, tree.value, TYPE | VALUE)
        return ctx.arena.member(owner, tree.attr, TYPE | VALUE)
    return UNKNOWN
