"""How C and C++ are read."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from tree_sitter import Node

from theus.languages.c import meanings
from theus.languages.c.declarators import bare, unwrap
from theus.languages.c.definitions import expand
from theus.languages.c.initializers import read_initializer_list
from theus.languages.c.preprocessor import prepare
from theus.languages.readers import children, part
from theus.languages.syntax import (
    LoweringContext,
    MemberRules,
    Parameter,
    ScopeRules,
    Steps,
    Syntax,
)
from theus.model.expressions import ANY_ROLE, CALLED, ELEMENT, TYPE, VALUE

_HERE = Path(__file__).parent
# Strings, members and pasted words are matched only to be passed over.
_CALL_IN_MACRO = re.compile(r'"(?:\\.|[^"\\])*"?|(?:\.|->|::|#)\s*\w+|(\w+)(\s*\()?')


def _read_include(ctx: LoweringContext, node: Node) -> None:
    path = part(node, "path")
    if path and path.type in ("string_literal", "system_lib_string"):
        module = ctx.arena.module(ctx.text(path))
        ctx.depend(module, node)
        ctx.wildcard(module, node)


def _read_macro_body(ctx: LoweringContext, node: Node) -> None:
    """The grammar leaves a macro's body as text. Its calls are placed on its last line."""
    text = ctx.text(node)
    for name in sorted({found[1] for found in _CALL_IN_MACRO.finditer(text) if found[2]}):
        ctx.refer("call", partial(ctx.name, name, node, CALLED), node)


def _read_using(ctx: LoweringContext, node: Node) -> None:
    target, arena = part(node, -1), ctx.arena
    if target is None or (node.parent and node.parent.type == "field_declaration_list"):
        return
    if not any(child.type == "namespace" for child in node.children):
        if name := bare(meanings.last_part(target)):
            ctx.alias(ctx.text(name), lambda: meanings.meaning(ctx, name, ANY_ROLE), node)
        return
    # The name is relative to any of the namespaces around it.
    written = "".join(ctx.text(target).split()).replace("::", ".").strip(".")
    around = (ctx.namespace(node) or "").split(".")
    choices = [
        arena.namespace(".".join([*around[:size], written]).strip("."))
        for size in range(len(around), -1, -1)
    ]
    if alias := part(node, "name"):
        ctx.alias(ctx.text(alias), arena.union(choices), node, TYPE)
    else:
        for choice in dict.fromkeys(choices):
            ctx.wildcard(choice, node)


def _read_initializer(ctx: LoweringContext, node: Node) -> None:
    """A constructor sets a field, or calls a base."""
    if (written := part(node, 0)) and (name := bare(meanings.last_part(written))):
        ctx.refer("call", lambda: meanings.meaning(ctx, name, TYPE), name)
        field = partial(ctx.arena.member, name=ctx.text(name), role=VALUE)
        ctx.refer("use", lambda: field(ctx.this(node)), name)


def _read_factory(ctx: LoweringContext, node: Node) -> None:
    name, given = meanings.explicit_arguments(node)
    if name and given and ctx.text(name) in meanings.FACTORIES:
        ctx.refer("call", lambda: ctx.type(given[0]), given[0])


def _read_qualifier(ctx: LoweringContext, node: Node) -> None:
    """A class is named by `Class::member`, but not by the header of its own member."""
    around = node.parent
    while around and around.type == "qualified_identifier":
        around = around.parent
    if around and around != node.parent and around.type != "function_declarator":
        ctx.refer("type", lambda: meanings.meaning(ctx, node, TYPE), node)


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    for child in node.children:
        if child.type in ("...", "variadic_parameter"):
            yield Parameter(None, variadic=True)
        elif child.type == "identifier":
            yield Parameter(child)
        elif child.type.endswith("parameter_declaration") and ctx.text(child) != "void":
            declarator, written = part(child, "declarator"), part(child, "type")
            # A pointer to a function is written as one, or hidden by a `typedef`.
            is_named = written is not None and written.type == "type_identifier"
            shapes = ("function_declarator", "identifier") if is_named else ("function_declarator",)
            yield Parameter(
                unwrap(declarator).name,
                written,
                part(child, "default_value"),
                variadic=child.type.startswith("variadic"),
                may_hold_function=declarator is not None and declarator.type in shapes,
            )


def _patterns(ctx: LoweringContext, node: Node) -> Iterator[tuple[Node, Steps]]:
    """Two names are taken to be a pair's."""
    names = children(node)
    steps: Steps = ("first", "second") if len(names) == 2 else tuple(range(len(names)))
    return ((name, (step,)) for name, step in zip(names, steps, strict=True))


C = Syntax(
    grammar="c",
    queries=(_HERE / "c.scm",),
    family="c",
    values=meanings.C_VALUES,
    types=meanings.C_TYPES,
    opaque=meanings.LITERALS,
    parameters=_parameters,
    hooks={
        "include": _read_include,
        "macro_body": _read_macro_body,
        "initializer_list": read_initializer_list,
    },
    members=MemberRules(flows="functions", positional_fields=True),
    expand=expand,
    prepare=partial(prepare, result_type="void "),
    scopes=ScopeRules(
        namespace=lambda path, written: written,
        # `struct stat` and `stat()` are two things.
        roles=dict.fromkeys(("struct", "enum", "type"), TYPE),
        includes=True,
    ),
)

CPP = replace(
    C,
    grammar="cpp",
    queries=(_HERE / "c.scm", _HERE / "cpp.scm"),
    prelude=_HERE / "prelude.txt",
    values=meanings.CPP_VALUES,
    types=meanings.CPP_TYPES,
    prepare=prepare,
    names=frozenset(),
    patterns=_patterns,
    protocols={"element": lambda arena, value: arena.first([arena.member(value, ELEMENT), value])},
    hooks={
        **C.hooks,
        "using": _read_using,
        "initializer": _read_initializer,
        "factory": _read_factory,
        "qualifier": _read_qualifier,
    },
    scopes=replace(
        C.scopes,
        roles=dict.fromkeys(("class", "struct", "enum", "type"), TYPE | CALLED),
        nested_namespaces=True,
        class_scope="methods",
    ),
    members=replace(C.members, overloads=True, attaches=True, call_member="operator()"),
)
