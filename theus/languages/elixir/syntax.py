"""How Elixir is read."""

import re
from pathlib import Path

from tree_sitter import Node

from theus.languages.elixir import forms
from theus.languages.elixir.lexicon import lexicon, module
from theus.languages.elixir.shapes import TYPESPECS, arguments, form, head, operator
from theus.languages.readers import child_of, children, part
from theus.languages.syntax import LoweringContext, ScopeRules, Syntax
from theus.model.expressions import ANY_ROLE, OUTSIDE

_MODULES = ("defmodule", "defprotocol", "defimpl")
_PADDING = re.compile(r"(?<=[(\[{])\s+|\s+(?=[)\]}])")
_MAX_ATTRIBUTES = 20


def _base(ctx: LoweringContext, node: Node) -> int:
    name = lexicon(ctx).names.get(node.id)
    return ctx.arena.instance(module(ctx, name, node)) if name else OUTSIDE


def _name_module(ctx: LoweringContext, node: Node) -> tuple[str, str]:
    """A nested module is labelled as it is written, since its key holds the outer one's name."""
    full = lexicon(ctx).names.get(node.id, "")
    written = ctx.text(arguments(node)[0]).removeprefix("__MODULE__.")
    return full if form(ctx, node) == "defimpl" else written, full


def _name_function(ctx: LoweringContext, node: Node, prefix: str = "") -> tuple[str, str]:
    found = head(ctx, part(node, "operand") or node)
    return found.name, f"{prefix}{found.name}/{found.arity}"


def _name_attribute(ctx: LoweringContext, node: Node) -> tuple[str, str]:
    name = "@" + form(ctx, part(node, "operand"))
    return name, name


def _name_test(ctx: LoweringContext, node: Node) -> tuple[str, str]:
    return " ".join([form(ctx, node), *ctx.text(arguments(node)[0]).strip('"').split()]), ""


def _describe(ctx: LoweringContext, node: Node) -> tuple[str, str]:
    word = form(ctx, node)
    if word in _MODULES:
        body = children(child_of(node, "do_block"))
        doc = next(filter(None, (_doc(ctx, one, "moduledoc") for one in body)), "")
    else:
        doc = _doc_above(ctx, node)
    if not word:
        is_constant = form(ctx, part(node, "operand")) not in TYPESPECS
        text = ctx.text(node)
        return text.partition("\n")[0] if is_constant else _PADDING.sub("", text), doc
    given = arguments(node)[: None if word in ("defimpl", "defdelegate") else 1]
    return _PADDING.sub("", f"{word} {', '.join(map(ctx.text, given))}"), doc


def _doc_above(ctx: LoweringContext, node: Node) -> str:
    word = form(ctx, part(node, "operand"))
    if word and word not in TYPESPECS:
        return ""
    wanted = "typedoc" if word in ("type", "typep", "opaque") else "doc"
    before = node.prev_named_sibling
    for _ in range(_MAX_ATTRIBUTES):
        if not before or not (before.type == "comment" or operator(before) == "@"):
            break
        other = form(ctx, part(before, "operand"))
        if other.endswith("callback") or (wanted == "typedoc" and other != wanted and other):
            break
        if doc := _doc(ctx, before, wanted):
            return doc
        before = before.prev_named_sibling
    return ""


def _doc(ctx: LoweringContext, node: Node, attribute: str) -> str:
    call = part(node, "operand") if operator(node) == "@" else None
    given = arguments(call) if call and form(ctx, call) == attribute else []
    if not given or given[0].type not in ("string", "sigil"):
        return ""
    return "".join(ctx.text(one) for one in children(given[0]) if one.type != "sigil_name")


SYNTAX = Syntax(
    grammar="elixir",
    queries=(Path(__file__).parent / "query.scm",),
    family="elixir",
    names=frozenset(),
    types={"alias": _base, "dot": _base},
    hooks={
        "call": forms.read_call,
        "alias": forms.read_alias,
        "prefixed": forms.read_prefixed,
        "piped": forms.read_piped,
    },
    namings={
        "module": _name_module,
        "function": _name_function,
        "callback": lambda ctx, node: _name_function(ctx, node, "callback "),
        "type": lambda ctx, node: _name_function(ctx, node, "type "),
        "attribute": _name_attribute,
        "test": _name_test,
    },
    describe=_describe,
    scopes=ScopeRules(
        # Modules have one flat space of names, whatever file they are in.
        namespace=lambda path, written: "",
        roles=dict.fromkeys(("function", "method", "macro", "constant"), ANY_ROLE),
    ),
)
