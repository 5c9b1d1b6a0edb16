"""How Ruby is read."""

import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.readers import children, part
from theus.languages.ruby import calls, constants
from theus.languages.syntax import (
    LoweringContext,
    MemberRules,
    Parameter,
    ScopeRules,
    Steps,
    Syntax,
)
from theus.model.expressions import CALLED, OUTSIDE, TYPE, UNKNOWN, VALUE

_HERE = Path(__file__).parent
_LITERALS = (
    *("string", "simple_symbol", "delimited_symbol", "integer", "float", "true", "false"),
    *("regex", "range", "heredoc_beginning", "string_array", "symbol_array", "chained_string"),
)
_SEQUENCES = ("body_statement", "block_body", "parenthesized_statements", "then", "else", "begin")
_GROUPS = ("left_assignment_list", "destructured_left_assignment", "destructured_parameter")
_MAX_ITEMS, _MAX_PATH_BYTES = 6, 300
# The ways to say "this file's folder".
_FOLDER = re.compile(r"(?:::)?File\.dirname\(__FILE__\)|__dir__")
_STRING = re.compile(r"""(["'])(.*?)\1""")
_PATH_GLUE = re.compile(r"(?:::)?File\.(?:expand_path|join)|__FILE__|__dir__|[\s(),+]")


def _read_require(ctx: LoweringContext, node: Node) -> None:
    how, arguments = ctx.text(part(node, "method") or node), children(part(node, "arguments"))
    receiver = part(node, "receiver")
    if receiver and how != "autoload" and ctx.text(receiver) != "Kernel":
        return
    if arguments and (path := _path(ctx.text(arguments[-1 if how == "autoload" else 0]))):
        is_relative = how == "require_relative" and not path.startswith("/")
        ctx.depend(ctx.arena.module(f"./{path}" if is_relative else path), node)


def _path(written: str) -> str:
    """The path that strings and this file's own place spell, or "" if anything else has a part."""
    if len(written) > _MAX_PATH_BYTES:
        return ""
    written = _FOLDER.sub("__dir__", written)
    # A path from `__FILE__` treats the file as a folder, and steps out of it.
    start = "./" if "__dir__" in written else "./file/" if "__FILE__" in written else ""
    pieces = [text.removeprefix("#{__dir__}") for _, text in _STRING.findall(written)]
    if not pieces or "#{" in "".join(pieces) or _PATH_GLUE.sub("", _STRING.sub("", written)):
        return ""
    return start + "/".join(pieces)


def _last(ctx: LoweringContext, node: Node, role: int) -> int:
    ending = ("rescue", "ensure", "heredoc_body")
    statements = [child for child in children(node)[-_MAX_ITEMS:] if child.type not in ending]
    return ctx.arena.held(ctx.value(statements[-1])) if statements else UNKNOWN


def _items(ctx: LoweringContext, node: Node, role: int) -> int:
    arena, items = ctx.arena, children(node)
    if node.type == "hash":
        return arena.builtin("hash", arena.union([ctx.value(part(i, "value")) for i in items]))
    values = [ctx.value(item) for item in items]
    return arena.builtin("array", arena.union(values))


def _several(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.tuple([ctx.value(item) for item in children(node)[:_MAX_ITEMS]])


def _instance_variable(ctx: LoweringContext, node: Node, role: int) -> int:
    return ctx.arena.held(ctx.arena.member(constants.me(ctx, node), ctx.text(node)))


def _accessor(ctx: LoweringContext, node: Node) -> int:
    """An attribute is called like a method, and gives the variable of its name."""
    held = ctx.arena.member(ctx.this(node), "@" + calls.symbol(ctx, node))
    return ctx.arena.function(ctx.arena.held(held), ())


def _alias_result(ctx: LoweringContext, node: Node) -> int:
    return ctx.arena.call(calls.aliased(ctx, part(node, -1) or node))


def _own_module(ctx: LoweringContext, node: Node) -> int:
    """`extend self` and `module_function` lend a module its own methods."""
    is_lent = node.type == "self" or ctx.text(node).startswith("module_function")
    return ctx.arena.class_of(ctx.this(node)) if is_lent else UNKNOWN


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    shadows = node.children_by_field_name("locals")
    for child in children(node):
        if child.type in ("identifier", "destructured_parameter"):
            if child not in shadows:
                yield Parameter(child)
        else:
            variadic = "splat" in child.type or child.type == "forward_parameter"
            yield Parameter(part(child, "name"), None, part(child, "value"), True, variadic)


def _patterns(ctx: LoweringContext, node: Node) -> Iterator[tuple[Node, Steps]]:
    pending: list[tuple[Node, Steps]] = [(node, ())]
    while pending:
        node, steps = pending.pop()
        if node.type == "identifier":
            yield node, steps
        elif node.type in _GROUPS:
            pending += [(child, (*steps, at)) for at, child in enumerate(children(node))]
        elif node.type in ("rest_assignment", "splat_parameter"):
            pending += [(child, ("<rest>",)) for child in children(node)]


SYNTAX = Syntax(
    grammar="ruby",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="ruby",
    names=frozenset(),
    values={
        **dict.fromkeys(("identifier", "super", "operator"), calls.read_name),
        **dict.fromkeys(("constant", "scope_resolution"), calls.read_constant),
        **dict.fromkeys(("instance_variable", "class_variable"), _instance_variable),
        **dict.fromkeys(_SEQUENCES, _last),
        **dict.fromkeys(("array", "hash"), _items),
        **dict.fromkeys(("assignment", "operator_assignment"), readers.one_of("right")),
        **dict.fromkeys(
            ("if", "elsif", "unless", "conditional"), readers.one_of("consequence", "alternative")
        ),
        **dict.fromkeys(
            ("if_modifier", "unless_modifier", "rescue_modifier"), readers.one_of("body")
        ),
        "self": lambda ctx, node, role: constants.me(ctx, node),
        "call": calls.read_call,
        "binary": calls.read_binary,
        "element_reference": calls.read_index,
        "right_assignment_list": _several,
    },
    opaque=dict.fromkeys(_LITERALS, OUTSIDE),
    types={
        **dict.fromkeys(("constant", "scope_resolution"), constants.read_type),
        **dict.fromkeys(("simple_symbol", "string"), _accessor),
        **dict.fromkeys(("alias", "argument_list"), _alias_result),
        **dict.fromkeys(("block", "do_block"), lambda ctx, node: ctx.value(part(node, "body"))),
        **dict.fromkeys(("self", "identifier", "call"), _own_module),
    },
    parameters=_parameters,
    keyword_argument="pair",
    patterns=_patterns,
    protocols={"element": readers.element},
    hooks={
        "body": constants.enter_body,
        "method": constants.enter_method,
        "mixin": constants.read_mixin,
        "bare": calls.read_bare,
        "operator": calls.read_operator,
        "named": calls.read_named,
        "aliased": calls.read_aliased,
        "callback": calls.read_callback,
        "require": _read_require,
    },
    scopes=ScopeRules(
        namespace=lambda path, written: written,
        nested_namespaces=True,
        roles=dict.fromkeys(("function", "method"), CALLED)
        | dict.fromkeys(("class", "module", "constant"), TYPE | VALUE)
        | {"local": VALUE},
    ),
    members=MemberRules(
        attaches=True,
        open_types=True,
        namespace_types=True,
        mixins=True,
        constructor="initialize",
        call_member="call",
        flows="values",
        adders=frozenset({"push", "append", "unshift", "store"}),
    ),
)
