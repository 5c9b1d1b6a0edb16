"""How JavaScript and TypeScript are read."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.javascript import statements
from theus.languages.javascript.rewriting import within_the_grammar
from theus.languages.javascript.types import TYPES, awaited, parameter_nodes
from theus.languages.readers import children, part, unquoted
from theus.languages.syntax import (
    LoweringContext,
    MemberRules,
    Parameter,
    ScopeRules,
    Steps,
    Syntax,
)
from theus.model.expressions import ANY_ROLE, CALLED, ELEMENT, INDEXED, OUTSIDE, TYPE, UNKNOWN, Op

_HERE = Path(__file__).parent
_KEYS = ("identifier", "member_expression")
_plain_member = readers.member("object", "property")


def _member(ctx: LoweringContext, node: Node, role: int) -> int:
    owner, name = part(node, "object"), part(node, "property")
    if owner and owner.end_byte - owner.start_byte <= len("module.exports"):
        written = ctx.text(owner)
        if name and written in ("exports", "module.exports"):
            return ctx.arena.member(ctx.arena.add(Op.THIS_MODULE), ctx.text(name), role)
    loader = part(owner, "function") if owner and owner.type == "call_expression" else None
    if name and loader and loader.type == "import":
        promise = ctx.arena.builtin("Promise", ctx.value(owner))
        return ctx.arena.member(promise, ctx.text(name), role)
    if name and ctx.text(name) == "prototype":
        return ctx.arena.instance(ctx.value(owner))
    return _plain_member(ctx, node, role)


def _call(ctx: LoweringContext, node: Node, role: int) -> int:
    """A bound function runs the function itself."""
    callee = part(node, "function")
    name = part(callee, "property") if callee and callee.type == "member_expression" else None
    if callee is None or name is None or ctx.text(name) != "bind":
        return UNKNOWN
    given = children(part(node, "arguments"))
    is_bound = given and given[0].type in ("this", "null", "undefined")
    return ctx.arena.held(ctx.value(part(callee, "object"))) if is_bound else UNKNOWN


def _subscript(ctx: LoweringContext, node: Node, role: int) -> int:
    arena, owner, index = ctx.arena, ctx.value(part(node, "object")), part(node, "index")
    if index and index.type == "string":
        return arena.member(owner, unquoted(ctx.text(index)), role)
    if index and index.type == "number" and ctx.text(index).isdecimal():
        return arena.item(owner, int(ctx.text(index)[:3]))
    if index and (computed := readers.computed_member(ctx, owner, index, role)):
        return computed
    indexed = arena.held(arena.member(owner, INDEXED))
    if owner and index and index.type in _KEYS and 2 < index.end_byte - index.start_byte < 50:
        # A member whose key is a symbol is declared as it is used, in brackets.
        return arena.either(arena.member(owner, f"[{ctx.text(index)}]", role), indexed)
    return indexed


def _object(ctx: LoweringContext, node: Node, role: int) -> int:
    fields: dict[str, int] = {}
    spread: list[int] = []
    for child in children(node):
        if child.type == "shorthand_property_identifier":
            fields[ctx.text(child)] = ctx.value(child, ANY_ROLE & ~TYPE)
        elif child.type == "spread_element":
            spread.insert(0, ctx.value(part(child, 0)))
        elif key := part(child, "key") or part(child, "name"):
            fields[unquoted(ctx.text(key))] = ctx.value(part(child, "value") or child)
    return ctx.arena.record(fields, spread)


def _array(ctx: LoweringContext, node: Node, role: int) -> int:
    arena = ctx.arena
    items = (
        arena.member(ctx.value(part(item, 0)), ELEMENT)
        if item.type == "spread_element"
        else ctx.value(item)
        for item in node.named_children
    )
    return arena.builtin("Array", arena.union(items))


def _binary(ctx: LoweringContext, node: Node, role: int) -> int:
    operator = part(node, "operator")
    sides = {"||": ("left", "right"), "??": ("left", "right"), "&&": ("right",)}
    chosen = sides.get(operator.type, ()) if operator else ()
    return ctx.arena.union([ctx.value(part(node, side)) for side in chosen])


def _cast(ctx: LoweringContext, node: Node, role: int) -> int:
    found = children(node)
    # `as const` names no type.
    return ctx.type(found[1]) if len(found) > 1 else ctx.value(part(node, 0), role)


def _assertion(ctx: LoweringContext, node: Node, role: int) -> int:
    given = part(node, 0)
    return ctx.type(part(given, 0)) if given else UNKNOWN


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    for child in [node] if node.type == "identifier" else parameter_nodes(node):
        pattern, default = part(child, "pattern") or child, part(child, "value")
        if pattern.type == "assignment_pattern":
            pattern, default = part(pattern, "left") or pattern, part(pattern, "right")
        variadic = pattern.type == "rest_pattern"
        optional = child.type == "optional_parameter"
        named = part(pattern, 0) if variadic else pattern
        yield Parameter(named, part(child, "type"), default, optional, variadic)


def _patterns(
    ctx: LoweringContext, node: Node | None, steps: Steps = ()
) -> Iterator[tuple[Node, Steps]]:
    if node is None or len(steps) > 20:
        return
    if node.type == "identifier":
        yield node, steps
    elif node.type == "shorthand_property_identifier_pattern":
        yield node, (*steps, ctx.text(node))
    elif node.type in ("assignment_pattern", "object_assignment_pattern"):
        yield from _patterns(ctx, part(node, "left"), steps)
    elif node.type == "pair_pattern" and (key := part(node, "key")):
        yield from _patterns(ctx, part(node, "value"), (*steps, unquoted(ctx.text(key))))
    elif node.type in ("object_pattern", "rest_pattern"):
        for child in children(node):
            yield from _patterns(ctx, child, steps)
    elif node.type == "array_pattern":
        position = 0
        for child in node.children:
            position += child.type == ","
            rest = child.type == "rest_pattern"
            yield from _patterns(ctx, child, steps if rest else (*steps, position))
    elif node.type in ("string", "computed_property_name"):
        yield node, steps


def _expected_field(ctx: LoweringContext, node: Node, child: Node) -> int:
    """`node` is an object with a method, or a pair with its value."""
    is_pair = node.type == "pair"
    key, owner = (part(node, "key"), node.parent) if is_pair else (part(child, "name"), node)
    if key is None or owner is None:
        return UNKNOWN
    arena, wanted = ctx.arena, ctx.expected(owner)
    names = (unquoted(ctx.text(key)), INDEXED)
    return arena.first([arena.member(wanted, name) for name in names])


def _expected_by_target(ctx: LoweringContext, node: Node, child: Node) -> int:
    target = part(node, "left")
    is_member = target is not None and target.type == "member_expression"
    return ctx.arena.held(ctx.value(target)) if is_member else UNKNOWN


def _await(ctx: LoweringContext, node: Node, role: int) -> int:
    # The grammar reads `await f<T>()` as a call of `await f`.
    if role == CALLED:
        return ctx.value(part(node, 0), role)
    return awaited(ctx, ctx.value(part(node, 0)))


def _queries(*names: str) -> tuple[Path, ...]:
    return tuple(_HERE / f"{name}.scm" for name in names)


JAVASCRIPT = Syntax(
    grammar="javascript",
    queries=_queries("script", "javascript", "jsx"),
    prelude=_HERE / "prelude.txt",
    family="javascript",
    names=frozenset({"identifier", "shorthand_property_identifier"}),
    dotted="member_expression",
    special_names=frozenset({"this", "super", "import", "new", "exports", "prototype"}),
    values={
        "member_expression": _member,
        "nested_identifier": readers.member(0, -1),
        "subscript_expression": _subscript,
        "call_expression": _call,
        "this": readers.this,
        "super": readers.parent_class,
        "object": _object,
        "array": _array,
        "binary_expression": _binary,
        "await_expression": _await,
        "ternary_expression": readers.one_of("consequence", "alternative"),
        "assignment_expression": readers.inner("right"),
        "augmented_assignment_expression": readers.one_of("left", "right"),
        "sequence_expression": readers.inner(-1),
        "as_expression": _cast,
        "type_assertion": _assertion,
        **dict.fromkeys(
            (
                "parenthesized_expression",
                "non_null_expression",
                "satisfies_expression",
                "instantiation_expression",
            ),
            readers.inner(),
        ),
    },
    opaque=dict.fromkeys(
        ("string", "template_string", "number", "regex", "true", "false"), OUTSIDE
    ),
    types=TYPES,
    parameters=_parameters,
    patterns=_patterns,
    protocols={"element": readers.element},
    expects={
        "pair": _expected_field,
        "object": _expected_field,
        "array": readers.expects_element,
        "assignment_expression": _expected_by_target,
        **dict.fromkeys(("as_expression", "satisfies_expression"), readers.expects_type(1)),
        **dict.fromkeys(
            ("variable_declarator", "public_field_definition"), readers.expects_type("type")
        ),
        **dict.fromkeys(
            ("parenthesized_expression", "ternary_expression", "binary_expression"),
            readers.passes_expectation,
        ),
    },
    hooks={
        "guard": statements.read_guard,
        "import": statements.read_import,
        "export": statements.read_export,
        "common_export": statements.read_common_export,
        "instance_test": statements.read_instance_test,
    },
    wrappers=frozenset(
        {"export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"}
    ),
    attributes=frozenset({"decorator"}),
    scopes=ScopeRules(
        export_wrappers=frozenset({"export_statement", "ambient_declaration"}),
        wide_variables=True,
        ambient=True,
        roles={"interface": TYPE, "type": TYPE},
    ),
    members=MemberRules(
        constructor="constructor",
        flows="values",
        adders=frozenset({"push", "unshift", "add", "set"}),
    ),
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    grammar="typescript",
    queries=_queries("script", "typescript"),
    prepare=within_the_grammar,
    members=replace(JAVASCRIPT.members, flows="functions"),
)
TSX = replace(TYPESCRIPT, grammar="tsx", queries=_queries("script", "typescript", "jsx"))
