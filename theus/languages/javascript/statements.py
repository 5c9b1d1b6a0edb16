"""Imports and exports, in ES modules and in CommonJS, and `instanceof` tests."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from theus.languages.readers import Branch, children, narrow_to_class, outcomes, part, unquoted
from theus.languages.syntax import LoweringContext
from theus.model.declarations import WHOLE, WILDCARD
from theus.model.expressions import ANY_ROLE, TYPE, VALUE

_EXITS = frozenset({"return_statement", "throw_statement", "continue_statement"})


def read_import(ctx: LoweringContext, node: Node) -> None:
    clause = part(node, 0)
    required = clause if clause and clause.type == "import_require_clause" else None
    module = _source(ctx, required or node)
    if not module or clause is None:
        return
    for child in children(clause) if required or clause.type == "import_clause" else ():
        if child.type == "identifier":
            target = module if required else _imported(ctx, module, "default")
            ctx.alias(ctx.text(child), target, node)
        elif child.type == "namespace_import" and (name := part(child, 0)):
            ctx.alias(ctx.text(name), module, node)
        elif child.type == "named_imports":
            for original, local in _specifiers(ctx, child):
                ctx.alias(local, _imported(ctx, module, original), node)


def read_export(ctx: LoweringContext, node: Node) -> None:
    """Exported declarations are seen by the engine. This reads every other form."""
    module, tokens = _source(ctx, node), {child.type: child for child in node.children}
    if clause := tokens.get("export_clause"):
        for original, exported in _specifiers(ctx, clause):
            if module:
                ctx.export(exported, _imported(ctx, module, original))
            else:
                for role in (VALUE, TYPE):
                    ctx.export(exported, partial(ctx.name, original, node, role))
    elif (group := tokens.get("namespace_export")) and (name := part(group, 0)):
        ctx.export(unquoted(ctx.text(name)), module)
    elif module:
        ctx.export(WILDCARD, module)
    elif "default" in tokens or "=" in tokens:
        value = part(node, "declaration") or part(node, -1)
        ctx.export("default" if "default" in tokens else WHOLE, _later(ctx, value))
        if value:
            ctx.stand_for(value)


def read_common_export(ctx: LoweringContext, node: Node) -> None:
    target, value = part(node, "left"), part(node, "right")
    if target and value:
        name = ctx.text(target).removeprefix("module.").removeprefix("exports")[1:]
        if not name:
            ctx.stand_for(value)
        # In `var app = module.exports = {}`, members are added to the variable.
        outer = node.parent
        while outer and outer.type in ("assignment_expression", "parenthesized_expression"):
            outer = outer.parent
        variable = part(outer, "name") if outer and outer.type == "variable_declarator" else None
        if outer and variable and variable.type == "identifier" and value.type == "object":
            ctx.export(name or WHOLE, partial(ctx.name, ctx.text(variable), outer))
        else:
            ctx.export(name or WHOLE, _later(ctx, value))


def read_instance_test(ctx: LoweringContext, node: Node) -> None:
    name, tested = part(node, "left"), part(node, "right")
    if name and tested and name.type in ("identifier", "member_expression"):
        narrow_to_class(ctx, name, tested, outcomes(node, _branches))


def read_guard(ctx: LoweringContext, name: Node) -> None:
    """A call in a condition may be to a function that says what its first argument is."""
    call = name.parent and name.parent.parent

    def refine(value: int) -> int:
        return ctx.arena.first([ctx.arena.member(ctx.value(call), "__guarded__"), value])

    for start, end, passed in outcomes(call, _branches) if call else ():
        if passed:
            ctx.narrow(name, refine, start, end)


def _branches(node: Node, condition: Node) -> Iterator[Branch]:
    block = part(node, "consequence")
    if block and part(node, "condition") == condition:
        yield block.start_byte, block.end_byte, True
        last = part(block, -1) if block.type == "statement_block" else block
        around = node.parent if last and last.type in _EXITS else None
        yield block.end_byte, (around or node).end_byte, False


def _later(ctx: LoweringContext, value: Node | None) -> partial[int]:
    return partial(ctx.value, value, ANY_ROLE)


def _source(ctx: LoweringContext, node: Node) -> int:
    source = part(node, "source")
    if source is None:
        return 0
    module = ctx.arena.module(unquoted(ctx.text(source)))
    ctx.depend(module, node)
    return module


def _imported(ctx: LoweringContext, module: int, name: str) -> int:
    member = ctx.arena.member(module, name, ANY_ROLE)
    # A CommonJS module is its own default export.
    return ctx.arena.either(member, module) if name == "default" else member


def _specifiers(ctx: LoweringContext, clause: Node) -> list[tuple[str, str]]:
    """Each name, with the name that it is given."""
    return [
        (unquoted(ctx.text(name)), unquoted(ctx.text(part(specifier, "alias") or name)))
        for specifier in children(clause)
        if (name := part(specifier, "name"))
    ]
