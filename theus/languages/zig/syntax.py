"""How Zig is read."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.readers import children, part
from theus.languages.syntax import LoweringContext, Parameter, ScopeRules, Syntax
from theus.languages.zig import chains
from theus.model.expressions import ANY_ROLE, CALLED, ELEMENT, OUTSIDE, UNKNOWN, VALUE

_HERE = Path(__file__).parent
# The grammar predates destructuring and labelled switches.
_TARGET = r"(?:const |var )?[\w.]+(?:: [^,=\n]+)?"
_DESTRUCTURING = re.compile(rf"^([ \t]*)((?:{_TARGET}, )+{_TARGET}) =", re.MULTILINE)
_SWITCH_LABEL = re.compile(r"(^[ \t]*|[=>(] ?|\breturn )\w+: (?=switch \()", re.MULTILINE)
_REACH = 50_000
_DECLARED = re.compile(r"(?:const|var) [^,]+")


def _separate(found: re.Match[str]) -> str:
    declared = "".join(f"{one} = undefined; " for one in _DECLARED.findall(found[2]))
    return f"{found[1]}{declared}_ ="


def _unlabelled(found: re.Match[str]) -> str:
    """A field or a parameter whose type is a switch looks the same, but is never jumped to."""
    label = found[0][len(found[1]) : -2]
    jump = re.compile(rf"(?:continue|break) :{label}\b")
    return found[1] if jump.search(found.string, found.end(), found.end() + _REACH) else found[0]


def _prepare(text: str) -> str:
    return _SWITCH_LABEL.sub(_unlabelled, _DESTRUCTURING.sub(_separate, text))


def _read_alias(ctx: LoweringContext, node: Node) -> None:
    if name := part(node, 0):
        ctx.alias(ctx.text(name), partial(ctx.value, part(node, -1)), node)


def _read_mix_in(ctx: LoweringContext, node: Node) -> None:
    if node.parent and node.parent.parent and node.parent.parent.type == "source_file":
        ctx.wildcard(partial(ctx.value, node), node)


def _read_payload(ctx: LoweringContext, node: Node) -> None:
    before = node.prev_named_sibling
    owner = node.parent.type if node.parent else ""
    items = children(before) if owner == "ForPrefix" else []

    def value(position: int) -> int:
        if position < len(items):
            return ctx.arena.member(ctx.value(part(items[position], 0)), ELEMENT)
        return ctx.value(before) if owner in ("IfPrefix", "WhilePrefix") else UNKNOWN

    for position, name in enumerate(children(node)):
        ctx.bind(ctx.text(name), partial(value, position), name)


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    for child in children(node):
        written = part(child, -1)
        yield Parameter(part(child, "parameter"), written and part(written, -1))


def _binary(ctx: LoweringContext, node: Node, role: int) -> int:
    operator = part(node, "operator")
    unwraps = operator is not None and ctx.text(operator).startswith(("catch", "orelse"))
    return ctx.value(part(node, "left")) if unwraps else UNKNOWN


SYNTAX = Syntax(
    grammar="zig",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="zig",
    values={
        "SuffixExpr": chains.chain_value,
        "ErrorUnionExpr": chains.expression_value,
        "GroupedExpr": readers.inner(),
        "UnaryExpr": readers.inner("left"),
        "BinaryExpr": _binary,
    },
    opaque=dict.fromkeys(("BuildinTypeExpr", "INTEGER", "FLOAT", "STRINGLITERALSINGLE"), OUTSIDE),
    types={"ErrorUnionExpr": chains.expression_type},
    parameters=_parameters,
    expects={
        "VarDecl": readers.expects_type_before("ErrorUnionExpr"),
        "ContainerField": readers.expects_type_before("ErrorUnionExpr"),
        "UnaryExpr": readers.passes_expectation,
    },
    hooks={
        "alias": _read_alias,
        "mix_in": _read_mix_in,
        "payload": _read_payload,
        "chain": chains.read_chain,
    },
    prepare=_prepare,
    wrappers=frozenset({"SuffixExpr", "ErrorUnionExpr", "VarDecl"}),
    scopes=ScopeRules(
        exports_imports=True,
        class_scope="methods",
        roles=dict.fromkeys(("function", "method", "constant", "variable", "local"), ANY_ROLE)
        | {"field": CALLED | VALUE},
    ),
)
