"""What a constant means: in the bodies around it, then in its class's ancestors, then at the top.

Invariant: a base is looked up without ancestors, so that no linearization asks for itself.
"""

from functools import partial

from tree_sitter import Node

from theus.languages.readers import ancestors, part
from theus.languages.syntax import LoweringContext
from theus.model.expressions import TYPE, UNKNOWN, VALUE, Op

# Variables that no source can spell: `self`, and the namespaces of the bodies around a place.
_SELF, _NESTING = "<me>", "<nesting>"
# One that is bound only in the methods of a module.
_IN_MODULE = "<in module>"
MAX_ANCESTORS = 60
_ROLE = VALUE | TYPE


def me(ctx: LoweringContext, at: Node) -> int:
    return ctx.bound(_SELF, at) or UNKNOWN


def is_in_module(ctx: LoweringContext, at: Node) -> bool:
    return ctx.bound(_IN_MODULE, at) is not None


def enter_body(ctx: LoweringContext, keyword: Node) -> None:
    ctx.bind(_SELF, lambda: ctx.arena.class_of(ctx.this(keyword)), keyword)
    ctx.bind(_NESTING, partial(_nesting, ctx, keyword), keyword)


def enter_method(ctx: LoweringContext, keyword: Node) -> None:
    ctx.bind(_SELF, partial(ctx.this, keyword), keyword)
    holders = (
        one.type for one in ancestors(keyword, MAX_ANCESTORS) if one.type in ("class", "module")
    )
    if next(holders, "") == "module":
        ctx.bind(_IN_MODULE, lambda: UNKNOWN, keyword)
    ctx.bind(_NESTING, partial(_nesting, ctx, keyword), keyword)


def _nesting(ctx: LoweringContext, at: Node) -> int:
    """The namespaces, outermost first, as one text. `class A::B` does not open `A`."""
    names = []
    for node in reversed(ancestors(at, MAX_ANCESTORS)):
        if node.type in ("class", "module") and (body := part(node, "body")):
            names.append(_namespace_of(ctx, node, body))
    return ctx.arena.namespace(" ".join(names))


def _namespace_of(ctx: LoweringContext, definition: Node, body: Node) -> str:
    # The body's first byte may also be that of an inner `class A::B`.
    name = part(definition, "name") or body
    return f"{ctx.namespace(name)}.{ctx.text(part(name, 'name') or name)}".lstrip(".")


def constant(ctx: LoweringContext, node: Node, *, inherited: bool = True, skip: str = "") -> int:
    """`skip` is the full name of a class whose superclass this is, which cannot be meant."""
    arena = ctx.arena
    if node.type == "scope_resolution":
        scope, name = part(node, "scope"), part(node, "name")
        if name is None:
            return UNKNOWN
        if scope is None:
            return top_level(ctx, ctx.text(name), _ROLE)
        is_plain = scope.type in ("constant", "scope_resolution") and not inherited
        owner = constant(ctx, scope, inherited=False) if is_plain else ctx.value(scope)
        return arena.member(owner, ctx.text(name), _ROLE)
    text = ctx.text(node)
    found = top_level(ctx, text, _ROLE)
    nesting = arena.expressions[ctx.bound(_NESTING, node) or UNKNOWN][1].split()
    if nesting and not skip:
        # This also finds a module that only a folder's name declares.
        found = arena.either(found, ctx.name(text, node, _ROLE))
    if inherited and (receiver := me(ctx, node)):
        found = arena.add(Op.IMPLICIT, text, _ROLE, receiver, found)
    for inside in nesting:
        if f"{inside}.{text}" != skip:
            found = arena.add(Op.IMPLICIT, text, _ROLE, arena.namespace(inside), found)
    return found


def top_level(ctx: LoweringContext, name: str, role: int) -> int:
    return ctx.arena.add(Op.GLOBAL, name, role, ctx.arena.namespace(""))


def read_type(ctx: LoweringContext, node: Node) -> int:
    """An instance of the class, or what a superclass or a mixin is to the class that names it."""
    arena, parent = ctx.arena, node.parent
    if parent and parent.type == "superclass" and parent.parent:
        own = _namespace_of(ctx, parent.parent, parent)
        return arena.instance(constant(ctx, node, inherited=False, skip=own))
    call = parent.parent if parent and parent.type == "argument_list" else None
    if call is None:
        return arena.instance(constant(ctx, node))
    if part(call, "receiver") is None and not is_in_type_body(call):
        return UNKNOWN
    how = ctx.text(part(call, "method") or call)
    named = constant(ctx, node, inherited=False)
    mixin = arena.instance(named)
    if how == "extend" or any(one.type == "singleton_class" for one in ancestors(call, 2)):
        return arena.class_of(mixin)
    if how == "prepend":
        return arena.super(mixin)
    if how != "include":
        return mixin
    # By a wide custom, a module extends whatever includes it with its `ClassMethods`.
    lent = arena.instance(arena.member(named, "ClassMethods", _ROLE))
    return arena.union([mixin, arena.class_of(lent)])


def is_in_type_body(statement: Node) -> bool:
    return all(node.type not in ("method", "singleton_method") for node in ancestors(statement, 2))


def read_mixin(ctx: LoweringContext, node: Node) -> None:
    around = [one.type for one in ancestors(node, 4)[3:]]
    kind = "inherit" if around in (["class"], ["module"]) else "use"
    ctx.refer(kind, partial(constant, ctx, node, inherited=False), node)
