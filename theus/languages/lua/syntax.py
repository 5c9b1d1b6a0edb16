"""How Lua is read. A table that functions are written for stands for its instances too."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.readers import children, children_of, part
from theus.languages.syntax import LoweringContext, MemberRules, Parameter, ScopeRules, Syntax
from theus.model.declarations import WHOLE
from theus.model.expressions import ANY_ROLE, OUTSIDE, UNKNOWN, VALUE

_HERE = Path(__file__).parent
_MAX_LOOKAHEAD = 1 << 16


def _loaded(ctx: LoweringContext, call: Node) -> int:
    """The module that a call loads, if it is written out."""
    name, given = ctx.text(part(call, "name") or call), children(part(call, "arguments"))
    if name == "pcall" and given:
        name = ctx.text(given.pop(0))
    content = part(given[0], "content") if given and given[0].type == "string" else None
    if content is None or name not in ("require", "dofile", "loadfile"):
        return UNKNOWN
    written = ctx.text(content)
    return ctx.arena.module(written if name == "require" else f"./{written}")


def _require(ctx: LoweringContext, call: Node) -> None:
    if module := _loaded(ctx, call):
        ctx.depend(module, call)


def _call(ctx: LoweringContext, node: Node, role: int) -> int:
    name, arena = part(node, "name"), ctx.arena
    if name is None or name.type != "identifier":
        return UNKNOWN
    if module := _loaded(ctx, node):
        whole = arena.member(module, WHOLE, ANY_ROLE)
        return arena.tuple([OUTSIDE, whole]) if ctx.text(name) == "pcall" else whole
    given = children(part(node, "arguments"))
    if ctx.text(name) != "setmetatable" or len(given) != 2:
        return UNKNOWN
    index = _fields(ctx, given[1]).get("__index")
    source = part(index, "value") if index else given[1]
    if source and source.type in ("identifier", "dot_index_expression"):
        return arena.first([ctx.type(source), ctx.value(source)])
    return ctx.value(given[0])


def _fields(ctx: LoweringContext, node: Node) -> dict[str, Node]:
    fields = children(node) if node.type == "table_constructor" else []
    return {
        ctx.text(name): field
        for field in fields
        if (name := part(field, "name")) and name.start_byte == field.start_byte
    }


def _table(ctx: LoweringContext, node: Node, role: int) -> int:
    # A field that is a function is a definition itself.
    fields = {
        name: ctx.value(field) or ctx.value(part(field, "value"))
        for name, field in _fields(ctx, node).items()
    }
    return ctx.arena.record(fields)


def _binary(ctx: LoweringContext, node: Node, role: int) -> int:
    operator = node.child(1)
    if operator and operator.type == "or":
        return readers.one_of("left", "right")(ctx, node, role)
    return ctx.value(part(node, "right")) if operator and operator.type == "and" else OUTSIDE


def _result(ctx: LoweringContext, parameters: Node) -> int:
    last = part(body, -1) if (body := part(parameters.parent or parameters, "body")) else None
    values = part(last, 0) if last and last.type == "return_statement" else None
    return ctx.arena.held(ctx.value(part(values, 0))) if values else UNKNOWN


def _return(ctx: LoweringContext, node: Node) -> None:
    values = part(node, 0)
    if values and (value := part(values, 0)):
        ctx.export(WHOLE, partial(_module_value, ctx, value, children(node.parent)))


def _module_value(ctx: LoweringContext, value: Node, statements: list[Node]) -> int:
    """After `M.f = f`, other files that call `f` of the module mean that function."""
    offered = re.compile(rf"{re.escape(ctx.text(value)[:100])}\.([a-z]\w*)\s*=\s*(\w+)")
    assignments = [s for s in statements if s.type == "assignment_statement"]
    functions = {
        ctx.text(part(s, "name") or s) for s in statements if s.type == "function_declaration"
    }
    fields = {
        found[1]: ctx.name(found[2], statement)
        for statement in assignments
        if (found := offered.fullmatch(ctx.text(statement))) and found[2] in functions
    }
    whole = ctx.value(value, ANY_ROLE)
    return ctx.arena.record(fields, [whole]) if fields else whole


def _self(ctx: LoweringContext, parameters: Node) -> None:
    ctx.bind("self", partial(ctx.this, parameters), parameters)


def _locals(ctx: LoweringContext, statement: Node) -> None:
    names = children_of(part(statement, 0), "identifier")
    values = children(part(statement, 1))
    is_top = statement.parent and statement.parent.parent and not statement.parent.parent.parent

    def value(position: int) -> int:
        if len(values) == 1 and ctx.text(values[0]).startswith("pcall"):
            return ctx.arena.item(ctx.value(values[0]), position)
        return ctx.value(values[position]) if position < len(values) else UNKNOWN

    for position, name in enumerate(names):
        if is_top and position < len(values) and values[position].type == "dot_index_expression":
            ctx.alias(ctx.text(name), partial(value, position), statement)
        else:
            ctx.bind(ctx.text(name), partial(value, position), statement)


def _declared(ctx: LoweringContext, name: Node) -> None:
    """`local f` ahead of its definition only lets earlier code call it."""
    text, declaration = ctx.text(name), name.parent and name.parent.parent
    word = re.escape(text)
    defines = re.compile(rf"(?m)^[ \t]*(?:function +{word} *\(|{word} *= *function\b)")
    later = declaration
    while later and (later := later.next_named_sibling):
        if later.start_byte - name.start_byte > _MAX_LOOKAHEAD:
            break
        find = defines.search if later.type in ("do_statement", "if_statement") else defines.match
        if find(ctx.text(later)):
            return
    ctx.bind(text, lambda: UNKNOWN, name)


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    for child in children(node):
        is_named = child.type == "identifier"
        yield Parameter(child if is_named else None, optional=True, variadic=not is_named)


def _owner(ctx: LoweringContext, node: Node) -> int:
    return ctx.arena.instance(ctx.value(node, VALUE))


SYNTAX = Syntax(
    grammar="lua",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="lua",
    values={
        "dot_index_expression": readers.member("table", "field"),
        "method_index_expression": readers.member("table", "method"),
        "parenthesized_expression": readers.inner(),
        "function_call": _call,
        "table_constructor": _table,
        "binary_expression": _binary,
    },
    opaque=dict.fromkeys(("string", "number", "true", "false"), OUTSIDE),
    types={"identifier": _owner, "dot_index_expression": _owner, "parameters": _result},
    parameters=_parameters,
    hooks={
        "require": _require,
        "return": _return,
        "self": _self,
        "locals": _locals,
        "declared": _declared,
    },
    scopes=ScopeRules(
        # Globals are shared by all files.
        namespace=lambda path, declared: "",
        assignment_declares=True,
    ),
    members=MemberRules(attaches=True),
)
