"""How C# is read."""

from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.csharp.prepare import prepare
from theus.languages.csharp.types import TYPES, declared_name, simple_name
from theus.languages.csharp.values import EXPECTS, VALUES, initialized
from theus.languages.readers import children, part
from theus.languages.syntax import (
    LoweringContext,
    MemberRules,
    Parameter,
    ScopeRules,
    Steps,
    Syntax,
)
from theus.model.expressions import CALLED, TYPE, VALUE, Op

_HERE = Path(__file__).parent
_MAX_PATTERN_DEPTH = 8


def _used(ctx: LoweringContext, node: Node) -> tuple[list[str], str]:
    """The words of the name in a `using`, and the namespace that they start from."""
    written = part(node, -1) or node
    dotted = "".join(ctx.text(written).split())
    words = dotted.removeprefix("global::").partition("<")[0].split(".")
    if arguments := simple_name(ctx, part(written, "name") or written)[1]:
        words[-1] += f"`{len(arguments)}"
    return words, "" if dotted.startswith("global::") else ctx.namespace(node) or ""


def _using_target(ctx: LoweringContext, node: Node, role: int) -> int:
    arena, (words, around) = ctx.arena, _used(ctx, node)
    target = arena.namespace(around)
    if around:
        # Looked up past the file's own aliases, which may bear the same name.
        target = arena.add(Op.GLOBAL, words.pop(0), TYPE, target)
    return arena.follow(target, words, TYPE)


def _read_using(ctx: LoweringContext, node: Node) -> None:
    if node.has_error:
        return
    words, around = _used(ctx, node)
    module, alias = ctx.arena.module(f"{around}:{'.'.join(words)}"), part(node, "name")
    if alias is None and all(child.type != "static" for child in node.children):
        ctx.depend(module, node)
        ctx.wildcard(module, node)
        return
    target = _using_target(ctx, node, TYPE)
    ctx.depend(module, node, target)
    if alias is None:
        ctx.wildcard(target, node)
    else:
        ctx.alias(ctx.text(alias), target, node, TYPE | VALUE)


def _read_setter(ctx: LoweringContext, keyword: Node) -> None:
    accessors = keyword.parent.parent if keyword.parent else None
    if accessors and (declaration := accessors.parent):
        ctx.bind("value", lambda: ctx.type(part(declaration, "type")), keyword)


def _read_initialized(ctx: LoweringContext, name: Node) -> None:
    ctx.refer("use", lambda: initialized(ctx, name), name)


def _read_implementation(ctx: LoweringContext, specifier: Node) -> None:
    if name := part(specifier.parent or specifier, "name"):
        interface, member = part(specifier, 0), ctx.text(name)
        ctx.refer("override", lambda: ctx.arena.member(ctx.type(interface), member), name)


def _operator_name(ctx: LoweringContext, node: Node) -> tuple[str, str]:
    symbol = part(node, "operator") or part(node, "type") or node
    label = f"operator {''.join(ctx.text(symbol).split())[:80]}"
    return label, label


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    if node.type == "implicit_parameter":
        yield Parameter(node)
    for child in children(node):
        if child.type == "parameter":
            optional = any(token.type == "=" for token in child.children)
            yield Parameter(part(child, "name"), part(child, "type"), optional=optional)
    # The grammar puts a `params` parameter straight into the list.
    if name := part(node, "name"):
        yield Parameter(name, part(node, "type"), variadic=True)


def _patterns(ctx: LoweringContext, node: Node, steps: Steps = ()) -> Iterator[tuple[Node, Steps]]:
    """The variables that a deconstruction declares."""
    if node.type == "identifier":
        yield node, steps
    elif len(steps) > _MAX_PATTERN_DEPTH:
        return
    elif node.type == "declaration_expression" and (names := part(node, -1)):
        yield from _patterns(ctx, names, steps)
    else:
        for position, child in enumerate(children(node)):
            item = part(child, -1) if child.type == "argument" else child
            # In `(a, var b)`, `a` is only assigned.
            if item and (item is child or item.type.startswith(("declaration", "tuple"))):
                yield from _patterns(ctx, item, (*steps, position))


SYNTAX = Syntax(
    grammar="csharp",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="dotnet",
    values=VALUES | {"using_directive": _using_target},
    types=TYPES,
    expects=EXPECTS,
    parameters=_parameters,
    patterns=_patterns,
    protocols={"element": readers.element},
    hooks={
        "using": _read_using,
        "setter": _read_setter,
        "initialized": _read_initialized,
        "implementation": _read_implementation,
    },
    namings={"operator": _operator_name, "type": declared_name},
    prepare=prepare,
    attributes=frozenset({"attribute_list"}),
    scopes=ScopeRules(
        namespace=lambda path, name: name,
        nested_namespaces=True,
        class_scope="methods",
        roles=dict.fromkeys(("method", "function", "field", "constant", "local"), CALLED | VALUE)
        | dict.fromkeys(("class", "struct", "interface", "enum", "type"), TYPE | VALUE),
    ),
    members=MemberRules(
        implicit_bases={"enum": "Enum", "class": "Object", "struct": "Object"},
        top_type="Object",
        overloads=True,
        attaches=True,
        open_types=True,
        hides_interfaces=True,
        extension_methods=True,
    ),
)
