"""How Rust is read."""

from functools import partial
from pathlib import Path

from tree_sitter import Node

from theus.languages.readers import part
from theus.languages.rust import imports, macros, patterns
from theus.languages.rust.modules import namespace_of
from theus.languages.rust.paths import MACRO
from theus.languages.rust.types import TYPES
from theus.languages.rust.unwrapping import unwrap_items
from theus.languages.rust.values import VALUES
from theus.languages.syntax import LoweringContext, MemberRules, ScopeRules, Syntax
from theus.model.expressions import CALLED, OUTSIDE, TYPE, VALUE

_HERE = Path(__file__).parent
_LITERALS = ("string", "raw_string", "char", "integer", "float", "boolean")


def _read_impl(ctx: LoweringContext, node: Node) -> None:
    ctx.bind("Self", partial(ctx.type, part(node, "type")), node.child(0) or node)


def _read_receiver(ctx: LoweringContext, node: Node) -> None:
    ctx.bind("self", partial(ctx.type, part(node, "type")), node)


def _inner_documentation(ctx: LoweringContext, body: Node) -> str:
    """The `//!` comments that open a file or a module."""
    lines = []
    for child in body.named_children if body.type in ("source_file", "declaration_list") else ():
        if not child.is_extra and child.type != "inner_attribute_item":
            break
        if part(child, "inner") and (text := part(child, "doc")):
            lines.append(ctx.text(text))
    return " ".join(lines)


SYNTAX = Syntax(
    grammar="rust",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="rust",
    prepare=unwrap_items,
    names=frozenset(),
    values=VALUES | {"macro_invocation": macros.macro_value},
    types=TYPES,
    opaque={f"{sort}_literal": OUTSIDE for sort in _LITERALS},
    parameters=patterns.parameters,
    patterns=patterns.parameter_names,
    hooks={
        "use": imports.read_use,
        "module": imports.read_module,
        "extension_traits": imports.read_extension_traits,
        "impl": _read_impl,
        "receiver": _read_receiver,
        "pattern": patterns.read_pattern,
        "payload": patterns.read_payload,
        "macro": macros.read_macro,
        "rule": macros.read_rule,
    },
    docstring=_inner_documentation,
    attributes=frozenset({"attribute_item"}),
    scopes=ScopeRules(
        exports_imports=True,
        namespace=namespace_of,
        roles={"method": CALLED, "field": VALUE, "module": TYPE, "interface": TYPE, "macro": MACRO},
    ),
    members=MemberRules(
        implicit_bases=dict.fromkeys(("struct", "enum"), "Derived"),
        overloads=True,
        attaches=True,
        dereference="deref",
    ),
)
