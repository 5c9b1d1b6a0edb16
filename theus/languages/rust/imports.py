"""`use`, `mod` and `extern crate` items."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise

from tree_sitter import Node

from theus.languages.readers import children, children_of, part
from theus.languages.rust import paths
from theus.languages.rust.paths import MACRO
from theus.languages.syntax import LoweringContext
from theus.model.declarations import INCLUDED
from theus.model.expressions import ANY_ROLE, CALLED, TYPE, VALUE

_PATH = re.compile(r'\bpath\s*=\s*"([^"]+)"')
_IN_TESTS = re.compile(r"#\[cfg\((all\()?test\b")
_OUTSIDE_TESTS = re.compile(rb"#\[cfg\(not\((all\()?test\b")
_GLOB = "*"
_VALUES = VALUE | CALLED
_ITEM_ROLES = {"mod_item": TYPE, "function_item": _VALUES}
_MAX_NAMES = 64


def read_use(ctx: LoweringContext, node: Node) -> None:
    if node.type == "extern_crate_declaration":
        _read_crate(ctx, node)
        return
    for names, name, at in _leaves(ctx, node):
        if _is_stand_in(ctx, node, name):
            continue
        if name == _GLOB:
            ctx.depend(paths.from_module(ctx, names, at, TYPE), at)
            _read_glob(ctx, names, node)
            continue
        module = paths.from_module(ctx, names[:-1] if any(names[:-1]) else names, at, TYPE)
        taken = [paths.from_module(ctx, names, at, role) for role in (_VALUES | MACRO, TYPE)]
        ctx.depend(module, at, ctx.arena.either(*taken))
        for role in _roles(names, name, node, at):
            ctx.alias(name, partial(_target, ctx, names, at, role), node, role)


def read_module(ctx: LoweringContext, node: Node) -> None:
    name = ctx.text(part(node, "name") or node)
    folders = paths.inline_modules(ctx, node)
    given = [found[1] for text in _attributes(ctx, node) if (found := _PATH.search(text))]
    written = "/".join([*folders, given[0] if given else name.removeprefix("r#")])
    module = ctx.arena.module(f"{'file' if given else 'mod'} {written}")
    ctx.depend(module, node)
    ctx.alias(name, module, node, TYPE)


def read_extension_traits(ctx: LoweringContext, root: Node) -> None:
    """By convention a trait named `…Ext` is given to many types at once, by a blanket `impl`."""
    found: list[tuple[list[str], Node]] = []
    items = children(root)
    for item in items:
        if item.type == "mod_item":
            items += children(part(item, "body"))
        elif item.type == "trait_item" and (name := part(item, "name")):
            found.append(([ctx.text(name)], item))
        elif item.type == "use_declaration" and "Ext" in ctx.text(item):
            found += [(names, at) for names, _, at in _leaves(ctx, item)]
    traits = [(names, at) for names, at in found if names[-1].endswith("Ext")]

    def union() -> int:
        named = [paths.meaning(ctx, names, at, TYPE) for names, at in traits]
        return ctx.arena.union(list(map(ctx.arena.instance, named)))

    # An alias is bound in the scope at its node, so that node must not open one.
    places = children_of(root, "use_declaration")
    if traits:
        ctx.alias(paths.EXTENSION_TRAITS, union, places[0] if places else root, VALUE)


def _read_glob(ctx: LoweringContext, names: list[str], item: Node) -> None:
    source = partial(_target, ctx, names, item, TYPE)
    depth = len(paths.inline_modules(ctx, item))
    # A `mod` block already sees the names around it.
    if set(names) != {"super"} or len(names) > depth:
        ctx.wildcard(source, item)
    if depth and ctx.text(item).startswith("pub"):
        ctx.alias(INCLUDED, source, item)


def _read_crate(ctx: LoweringContext, node: Node) -> None:
    written = part(node, "name") or node
    name = ctx.text(written)
    module = ctx.arena.module("crate" if name == "self" else name)
    ctx.depend(module, node)
    ctx.alias(ctx.text(part(node, "alias") or written), module, node, TYPE)
    if any("macro_use" in text for text in _attributes(ctx, node)):
        ctx.wildcard(ctx.arena.module(f"macros {name}"), node)


def _is_stand_in(ctx: LoweringContext, item: Node, name: str) -> bool:
    """Whether a name is imported for tests alone, in place of what a neighbour imports."""
    is_for_tests = any(_IN_TESTS.match(text) for text in _attributes(ctx, item))
    if not is_for_tests or item.parent is None:
        return False
    real = _outside_tests(item.parent)
    return any(given == name for other in real for _, given, _ in _leaves(ctx, other))


@lru_cache(maxsize=1)
def _outside_tests(block: Node) -> list[Node]:
    return [
        item
        for before, item in pairwise(children(block))
        if item.type == "use_declaration" and _OUTSIDE_TESTS.match(before.text or b"")
    ]


def _attributes(ctx: LoweringContext, node: Node) -> Iterator[str]:
    before = node.prev_named_sibling
    while before and (before.is_extra or before.type == "attribute_item"):
        if not before.is_extra:
            yield ctx.text(before)
        before = before.prev_named_sibling


def _leaves(ctx: LoweringContext, item: Node) -> Iterator[tuple[list[str], str, Node]]:
    """Each path of a `use` tree, with the name that it is given."""
    pending: list[tuple[list[str], Node | None]] = [([], part(item, "argument"))]
    for prefix, node in pending:
        if node is None or len(prefix) > _MAX_NAMES:
            continue
        if node.type == "use_list":
            pending += [(prefix, child) for child in children(node)]
        elif node.type == "scoped_use_list":
            pending.append((prefix + paths.split(ctx, part(node, "path"))[1], part(node, "list")))
        elif node.type == "use_wildcard":
            names = prefix + (paths.split(ctx, path)[1] if (path := part(node, 0)) else [])
            if names:
                yield names, _GLOB, node
        elif names := prefix + paths.split(ctx, _renamed(node))[1]:
            names = names[:-1] if names[1:] and names[-1] == "self" else names
            alias = part(node, "alias")
            yield names, ctx.text(alias) if alias else names[-1], node


def _renamed(leaf: Node) -> Node | None:
    return part(leaf, "path") if leaf.type == "use_as_clause" else leaf


def _roles(names: list[str], name: str, item: Node, leaf: Node) -> list[int]:
    """A module, a function and a macro may share a name, and one `use` takes each that exists."""
    if name == "_" or names == [name]:
        return []
    if name[:1].isupper():
        return [ANY_ROLE]
    if (_renamed(leaf) or leaf).type == "self":
        return [TYPE]
    defined = _defined(item.parent).get(name.encode(), 0) if item.parent else 0
    defined |= TYPE if names[0] == name else 0
    return [role for role in (TYPE, _VALUES, MACRO) if not role & defined]


@lru_cache(maxsize=1)
def _defined(block: Node) -> dict[bytes | None, int]:
    """The roles in which a block's own modules and functions take each name."""
    roles: dict[bytes | None, int] = {}
    for item in block.named_children:
        if item.type in _ITEM_ROLES and (name := part(item, "name")):
            roles[name.text] = roles.get(name.text, 0) | _ITEM_ROLES[item.type]
    return roles


def _target(ctx: LoweringContext, names: list[str], at: Node, role: int) -> int:
    found = paths.meaning(ctx, names, at, role)
    if role == TYPE and len(names) == 1 and not ctx.arena.is_bound(found):
        return ctx.arena.either(ctx.arena.module(names[0]), found)
    return found
