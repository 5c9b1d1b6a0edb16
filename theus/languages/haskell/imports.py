"""What a module declares, takes from others, and offers them.

Invariant: a type goes by `type_name`, so it never meets the constructor that is spelled alike.
Constructors, fields and methods are members of their type or class.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tree_sitter import Node

from theus.languages.readers import children, part, text_of
from theus.languages.syntax import LoweringContext
from theus.model.declarations import WILDCARD
from theus.model.expressions import ANY_ROLE, OUTSIDE

_TYPES = frozenset({"data_type", "newtype", "class", "type_synomym", "type_family", "data_family"})
_NAMED = _TYPES | {"function", "bind", "signature", "field", "prefix", "record", "infix"}
_NAMED |= {"newtype_constructor", "gadt_constructor", "function_head_parens", "constructor"}
# The nodes between a declaration and its members.
_HOLDERS = frozenset(
    {"data_type", "newtype", "class", "class_declarations", "data_constructors", "fields"}
    | {"data_constructor", "gadt_constructors", "gadt_constructor", "newtype_constructor", "record"}
)


class _Import(NamedTuple):
    module: int
    # None if it takes all the names that it does not hide.
    listed: frozenset[str] | None
    hidden: frozenset[str]
    # The types that are listed with all their members, as `T(..)` is.
    opened: tuple[str, ...]


@dataclass
class _Names:
    module: str = "Main"
    # By qualifier. Those under "" need none.
    imports: dict[str, list[_Import]] = field(default_factory=lambda: defaultdict(list))
    # The module's own names, each with the type or class that it is a member of, or "".
    own: dict[str, str] = field(default_factory=dict)
    imported: dict[tuple[str, str], int] = field(default_factory=dict)


_FILES: WeakKeyDictionary[LoweringContext, _Names] = WeakKeyDictionary()


def read_module(ctx: LoweringContext, root: Node) -> None:
    if root.parent:
        return
    names = _FILES[ctx] = _Names()
    exports = None
    for section in children(root):
        if section.type == "header":
            names.module, exports = text_of(part(section, "module")), part(section, "exports")
        for node in children(section) if section.type in ("imports", "declarations") else [section]:
            if node.type == "import":
                _read_import(ctx, names, node)
            else:
                names.own.update(_declared_names(ctx, node))
    if exports is None:
        _export_module(ctx, names, names.module, root)
    for entry in children(exports):
        if entry.type == "module_export":
            _export_module(ctx, names, text_of(part(entry, "module")), root)
            continue
        for qualifier, name in _entry_names(ctx, entry):
            if name == WILDCARD:
                qualifier, owner = next(_entry_names(ctx, entry))
                ctx.export(name, partial(top_level, ctx, qualifier, owner, root))
            else:
                ctx.export(name, partial(top_level, ctx, qualifier, name, root))


def meaning(ctx: LoweringContext, written: str, at: Node, *, is_type: bool = False) -> int:
    """What a name, perhaps qualified, means at a place."""
    qualifier, name = _split(written)
    name = type_name(name) if is_type else name
    if not qualifier and (found := _bound(ctx, name, at)):
        return found
    return top_level(ctx, qualifier, name, None) or _own(ctx, name, at)


def top_level(ctx: LoweringContext, qualifier: str, name: str, root: Node | None) -> int:
    """Without `root`, a name that the module itself defines comes to nothing."""
    names, arena = _FILES.get(ctx) or _Names(), ctx.arena
    if qualifier in ("", names.module) and name in names.own:
        return _own(ctx, name, root) if root else 0
    if (qualifier, name) not in names.imported:
        choices = []
        for one in names.imports.get(qualifier, ()):
            if name not in one.hidden and (one.listed is None or name in one.listed):
                choices.append(arena.member(one.module, name, ANY_ROLE))
            else:
                owners = [arena.member(one.module, owner, ANY_ROLE) for owner in one.opened]
                choices += [arena.member(owner, name, ANY_ROLE) for owner in owners]
        names.imported[qualifier, name] = arena.either(*choices, OUTSIDE) if choices else OUTSIDE
    return names.imported[qualifier, name]


def _bound(ctx: LoweringContext, name: str, at: Node) -> int:
    found = ctx.name(name, at, ANY_ROLE)
    return found if ctx.arena.is_bound(found) else 0


def _own(ctx: LoweringContext, name: str, at: Node) -> int:
    if owner := _FILES[ctx].own[name]:
        return ctx.arena.member(_bound(ctx, owner, at), name, ANY_ROLE) or OUTSIDE
    return _bound(ctx, name, at) or OUTSIDE


def _read_import(ctx: LoweringContext, names: _Names, node: Node) -> None:
    written, package = text_of(part(node, "module")), text_of(part(node, "package")).strip('"')
    module = ctx.arena.module(f"{package}:{written}" if package else written)
    ctx.depend(module, node)
    words = {child.type for child in node.children}
    listed, opened = set(), []
    for entry in children(part(node, "names")):
        found = [name for _, name in _entry_names(ctx, entry)]
        listed.update(found)
        if WILDCARD in found:
            opened.append(found[0])
    if "hiding" in words:
        # A bare name also hides the constructor that is spelled so.
        listed |= {name.removeprefix(type_name("")) for name in listed}
        one = _Import(module, None, frozenset(listed), ())
    else:
        taken = frozenset(listed) if part(node, "names") else None
        one = _Import(module, taken, frozenset(), tuple(opened))
    names.imports[text_of(part(node, "alias")) or written].append(one)
    if "qualified" not in words:
        names.imports[""].append(one)


def _entry_names(ctx: LoweringContext, entry: Node) -> Iterator[tuple[str, str]]:
    """The qualifiers and names in one entry of a list. `..` is the wildcard."""
    head = part(entry, "variable") or part(entry, "type") or part(entry, "operator")
    if head is None:
        return
    qualifier, name = _split(ctx.text(head))
    members, space = part(entry, "children"), text_of(part(entry, "namespace"))
    is_type = space != "pattern" and (space or members or name[:1].isupper() or name[:1] == ":")
    yield qualifier, type_name(name) if is_type else name
    for member in children(members):
        yield qualifier, WILDCARD if member.type == "all_names" else _split(ctx.text(member))[1]


def _export_module(ctx: LoweringContext, names: _Names, module: str, root: Node) -> None:
    for name in names.own if module == names.module else ():
        ctx.export(name, partial(_own, ctx, name, root))
    for one in names.imports.get(module, ()):
        # Only what is also in scope without its qualifier is passed on.
        if one not in names.imports[""]:
            continue
        if one.listed is None:
            ctx.export(WILDCARD, one.module)
        for name in sorted((one.listed or set()) - {WILDCARD}):
            ctx.export(name, ctx.arena.member(one.module, name, ANY_ROLE))
        for owner in one.opened:
            ctx.export(WILDCARD, ctx.arena.member(one.module, owner, ANY_ROLE))


def _split(written: str) -> tuple[str, str]:
    """A qualifier is capitalised, and an operator may itself hold dots."""
    name, qualifiers = written.strip("()` \n"), []
    while name[:1].isupper():
        first, _, rest = name.partition(".")
        if not rest:
            break
        qualifiers.append(first)
        name = rest
    return ".".join(qualifiers), name


def type_name(name: str) -> str:
    return f"type {name}"


def _declared_names(ctx: LoweringContext, node: Node) -> Iterator[tuple[str, str]]:
    """Each name with its type or class, or "". An export list needs them before any is bound."""
    if node.type in ("foreign_import", "pattern_synonym"):
        inner = children(node)[-1:]
        node = part(inner[0], "synonym") or inner[0] if inner else node
        while node.type == "apply" and (applied := part(node, "function")):
            node = applied
    for name in given_names(ctx, node):
        if node.type not in _TYPES:
            yield name, ""
            continue
        yield type_name(name), ""
        pending = children(node) if node.type in _HOLDERS else []
        while pending:
            member = pending.pop()
            if member.type in _HOLDERS:
                pending += children(member)
            if member.parent != node or member.type == "newtype_constructor":
                for own in given_names(ctx, member):
                    yield type_name(own) if member.type in _TYPES else own, type_name(name)


def given_names(ctx: LoweringContext, node: Node) -> list[str]:
    if node.type not in _NAMED:
        return []
    found = node.children_by_field_name("name") or children(part(node, "names"))
    if node.type == "constructor":
        found = [node]
    elif node.type == "infix":
        found = node.children_by_field_name("operator")
    elif not found and node.type not in ("bind", "signature"):
        heads = [c for c in children(node) if c.type in ("infix", "function_head_parens")]
        return given_names(ctx, heads[0]) if heads else []
    return [ctx.text(name).strip("()` ") for name in found]
