"""Dart's `import`, `export` and `part`.

A part sees what its library imports, so a library with parts passes its imports on.
"""

from collections.abc import Callable

from tree_sitter import Node

from theus.languages.readers import child_of, children, children_of, part, unquoted
from theus.languages.syntax import LoweringContext
from theus.model.declarations import WILDCARD
from theus.model.expressions import ANY_ROLE, OUTSIDE

# As a module's name: the library that names the importer as its part.
OWN_LIBRARY = "<library>"


def _named(ctx: LoweringContext, directive: Node) -> int:
    uri = next((child for child in children(directive) if child.type.endswith("uri")), None)
    return ctx.arena.module(unquoted(ctx.text(part(uri, 0) or uri)) if uri else OWN_LIBRARY)


def _module(ctx: LoweringContext, directive: Node) -> int:
    module = _named(ctx, directive)
    ctx.depend(module, directive)
    return module


def _listed(ctx: LoweringContext, directive: Node, keyword: str) -> list[str]:
    return [
        ctx.text(name)
        for child in children(directive)
        if child.type == "combinator" and child.children[0].type == keyword
        for name in children(child)
    ]


def _top_level(node: Node, kind: str) -> list[Node]:
    while node.parent:
        node = node.parent
    return children_of(node, kind)


def _elsewhere(ctx: LoweringContext, name: str, hiding: Node) -> int:
    """What a name that one import hides means: it comes from a part, or from another import."""
    inner = [part(outer, 0) for outer in _top_level(hiding, "import_or_export")]
    imports = [one for outer in inner for one in children(outer) if one.type == hiding.type]
    sources = _top_level(hiding, "part_directive") + [
        one
        for one in imports
        if not child_of(one, "identifier") and name not in _listed(ctx, one, "hide")
    ]
    arena = ctx.arena
    found = [arena.member(_named(ctx, one), name, ANY_ROLE) for one in sources]
    return arena.either(*found, OUTSIDE)


def _read_import(ctx: LoweringContext, node: Node) -> None:
    module, arena = _module(ctx, node), ctx.arena
    prefix = child_of(node, "identifier")
    shown = {name: arena.member(module, name, ANY_ROLE) for name in _listed(ctx, node, "show")}
    names = {ctx.text(prefix): module} if prefix else shown
    for name, target in names.items():
        ctx.alias(name, target, node)
    if not names:
        ctx.wildcard(module, node)
        for name in _listed(ctx, node, "hide"):
            ctx.alias(name, _elsewhere(ctx, name, node), node)
    if _top_level(node, "part_directive"):
        for name, target in (names or {WILDCARD: module}).items():
            ctx.export(name, target)


def _read_export(ctx: LoweringContext, node: Node) -> None:
    module, shown = _module(ctx, node), _listed(ctx, node, "show")
    for name in shown:
        ctx.export(name, ctx.arena.member(module, name, ANY_ROLE))
    if not shown:
        ctx.export(WILDCARD, module)


def _read_part(ctx: LoweringContext, node: Node) -> None:
    module = _module(ctx, node)
    ctx.wildcard(module, node)
    ctx.export(WILDCARD, module)


def _read_part_of(ctx: LoweringContext, node: Node) -> None:
    ctx.wildcard(_module(ctx, node), node)


HOOKS: dict[str, Callable[[LoweringContext, Node], None]] = {
    "import": _read_import,
    "export": _read_export,
    "part": _read_part,
    "part_of": _read_part_of,
}
