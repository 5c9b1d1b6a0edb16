"""How Swift is read."""

import re
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.readers import child_of, children, part, unquoted
from theus.languages.swift import bindings
from theus.languages.swift.bindings import NAME
from theus.languages.swift.modules import NAMESPACE
from theus.languages.syntax import LoweringContext, MemberRules, ScopeRules, Syntax
from theus.model.expressions import ANY_ROLE, CALLED, INDEXED, OUTSIDE, TYPE, UNKNOWN, Op

_HERE = Path(__file__).parent
# The grammar reads `a + b.c()` as `(a + b).c()`. What follows these belongs to their last operand.
_OPERATIONS = frozenset(
    f"{name}_expression"
    for name in (
        *("additive", "multiplicative", "comparison", "equality", "conjunction", "disjunction"),
        *("nil_coalescing", "infix", "range", "open_start_range", "ternary", "try", "await"),
    )
) | {"bitwise_operation"}
# A name directly in one of these is declared or is a label, and so refers to nothing.
_NAMING = frozenset(
    {
        *("navigation_suffix", "value_argument_label", "call_suffix", "constructor_suffix"),
        *("parameter", "lambda_parameter", "tuple_type_item", "identifier", "pattern"),
        *("enum_entry", "enum_type_parameters", "macro_declaration", "macro_invocation"),
        *("function_declaration", "protocol_function_declaration", "key_path_expression"),
        *("attribute", "availability_condition", "directive", "ERROR"),
    }
)
_LITERALS = ("integer_literal", "real_literal", "boolean_literal", "line_string_literal")
_DIRECTIVE = re.compile(r"^[ \t]*#(?:if|elseif|else|endif)\b.*", re.MULTILINE)
# Modifiers that are newer than the grammar.
_UNKNOWN_WORDS = re.compile(
    r"\bnonisolated\((?:unsafe|nonsending)\)|(?<=[:>] )sending(?= [A-Z@(\[])"
    r"|(?<=\bthrows)\([\w. ]+\)|~(?=Copyable|Escapable)|\bisolated(?= deinit)"
    r"|(?<=[=:] )(?:copy|consume)(?= (?!as\b|is\b|else\b|in\b|where\b)[a-z])"
    r"|@_(?:implicitSelfCapture|inheritActorContext)"
)
_RAW_NAME = re.compile(r"(\b(?:func|struct|class|enum) )`([^`\n]+)`")


def _plain_name(found: re.Match[str]) -> str:
    """The grammar takes only one word between backticks."""
    return found[1] + "`" + re.sub(r"^\d|\W", "_", found[2]) + "`"


def _prepare(text: str) -> str:
    """Every branch of an `#if` is read, since the grammar takes one only between statements."""
    text = _RAW_NAME.sub(_plain_name, text)
    return _UNKNOWN_WORDS.sub(lambda found: " " * len(found[0]), _DIRECTIVE.sub("", text))


def _read_import(ctx: LoweringContext, node: Node) -> None:
    written = child_of(node, "identifier")
    if written:
        name = ctx.text(written).partition(".")[0]
        module = ctx.arena.module(name)
        ctx.depend(module, node)
        # A type that bears the name of its module comes before it.
        namesake = ctx.arena.add(Op.GLOBAL, name, ANY_ROLE, ctx.arena.namespace(NAMESPACE))
        ctx.alias(name, ctx.arena.either(namesake, module), node)


def _read_name(ctx: LoweringContext, node: Node) -> None:
    parent, following = node.parent, node.next_sibling
    if parent is None or parent.type in _NAMING:
        return
    if following and following.type == ":" and parent.type == "tuple_expression":
        return
    if following and following.type in ("=", "type_annotation"):
        return
    before = node.prev_sibling
    if before and before.type == ".":
        if parent.type != "prefix_expression":
            return
        node = parent
    if not _is_called(node):
        ctx.refer("use", lambda: ctx.value(node), node)


def _is_called(node: Node) -> bool:
    while (parent := node.parent) and parent.end_byte == node.end_byte:
        node = parent
    suffix = node.next_named_sibling
    return suffix is not None and suffix.type == "call_suffix" and not _is_subscript(suffix)


def _is_subscript(suffix: Node) -> bool:
    arguments = suffix.child(0)
    bracket = arguments.child(0) if arguments else None
    return bracket is not None and bracket.type == "["


def _operand(node: Node | None) -> Node | None:
    while node and node.type in _OPERATIONS:
        node = part(node, -1)
    return node


def _operation(ctx: LoweringContext, node: Node, role: int) -> int:
    if role == CALLED or node.type in ("try_expression", "await_expression"):
        return ctx.value(part(node, -1), role)
    if node.type in ("nil_coalescing_expression", "ternary_expression"):
        return ctx.arena.union([ctx.value(choice) for choice in children(node)[-2:]])
    return UNKNOWN


def _name(ctx: LoweringContext, node: Node, role: int) -> int:
    name = unquoted(ctx.text(node))
    if name == "Self":
        return ctx.arena.class_of(ctx.this(node))
    return UNKNOWN if name.startswith("$") else ctx.name(name, node, role)


def _navigation(ctx: LoweringContext, node: Node, role: int) -> int:
    target, suffix = _operand(part(node, 0)), part(node, "suffix")
    name = part(suffix, -1) if suffix else None
    if name is None:
        return UNKNOWN
    arena, text = ctx.arena, unquoted(ctx.text(name))
    owner = ctx.value(target) or arena.class_of(ctx.type(target))
    if text == "self":
        return arena.held(owner)
    return arena.member(owner, text, role)


def _prefixed(ctx: LoweringContext, node: Node, role: int) -> int:
    operand = part(node, -1)
    if operand is None or node.children[0].type != ".":
        return ctx.value(operand, role)
    if operand.type != NAME:
        return UNKNOWN
    # `.name` is a member of the type that its place asks for.
    wanted = ctx.expected(node.parent if role == CALLED and node.parent else node)
    return wanted and ctx.arena.member(ctx.arena.class_of(wanted), ctx.text(operand), role)


def _subscript(ctx: LoweringContext, node: Node, role: int) -> int:
    suffix, arena = part(node, -1), ctx.arena
    if suffix is None or not _is_subscript(suffix):
        return UNKNOWN
    return arena.held(arena.member(ctx.value(_operand(part(node, 0))), INDEXED))


def _tuple(ctx: LoweringContext, node: Node, role: int) -> int:
    items = [ctx.value(item) for item in node.children_by_field_name("value")]
    return ctx.arena.held(items[0]) if len(items) == 1 else ctx.arena.tuple(items)


def _user_type(ctx: LoweringContext, node: Node) -> int:
    arena, parts = ctx.arena, children(node)
    names = [ctx.text(child) for child in parts if child.type == "type_identifier"]
    if not names or names[0] in ("Any", "AnyObject"):
        return UNKNOWN
    if names == ["Self"]:
        return ctx.this(node)
    named = ctx.name(names[0], node, TYPE)
    for name in names[1:]:
        if name == "Type":
            return arena.class_of(arena.instance(named))
        named = arena.member(named, name, TYPE)
    return arena.instance(named, [ctx.type(child) for child in children(parts[-1])])


def _function_type(ctx: LoweringContext, node: Node) -> int:
    taken = [ctx.type(item) for item in children(part(node, 0))]
    return ctx.arena.function(ctx.type(part(node, -1)), taken)


def _tuple_type(ctx: LoweringContext, node: Node) -> int:
    items = children(node)
    return ctx.type(items[0]) if len(items) == 1 else readers.tuple_type(ctx, node)


SYNTAX = Syntax(
    grammar="swift",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="swift",
    names=frozenset(),
    values={
        NAME: _name,
        "navigation_expression": _navigation,
        "prefix_expression": _prefixed,
        "call_expression": _subscript,
        "tuple_expression": _tuple,
        "self_expression": readers.this,
        "super_expression": readers.parent_class,
        "as_expression": readers.typed(-1),
        "postfix_expression": readers.inner(),
        "value_argument": readers.inner(-1),
        "directly_assignable_expression": readers.inner(),
        "array_literal": lambda ctx, node, role: ctx.arena.builtin(
            "Array", ctx.arena.held(ctx.value(part(node, 0)))
        ),
        **dict.fromkeys(_OPERATIONS, _operation),
    },
    opaque=dict.fromkeys(_LITERALS, OUTSIDE),
    types={
        "user_type": _user_type,
        "array_type": readers.builtin_type("Array", 0),
        "dictionary_type": readers.builtin_type("Dictionary", 0, 1),
        "function_type": _function_type,
        "tuple_type": _tuple_type,
        "protocol_composition_type": readers.union_type,
        **dict.fromkeys(
            ("type_annotation", "tuple_type_item", "opaque_type", "existential_type"),
            readers.inner_type(-1),
        ),
        "optional_type": readers.inner_type(),
    },
    parameters=bindings.parameters,
    keyword_argument="value_argument",
    patterns=bindings.patterns,
    protocols={"variadic": readers.collected("Array")},
    expects={
        "property_declaration": readers.expects_type_before("type_annotation"),
        "value_argument": readers.passes_expectation,
        "assignment": lambda ctx, node, child: ctx.arena.held(ctx.value(part(node, 0))),
    },
    hooks={
        "import": _read_import,
        "name": _read_name,
        "conditions": bindings.read_conditions,
        "pattern": bindings.read_pattern,
        "accessor": bindings.read_accessor,
        "loop": bindings.read_loop,
        "capture": bindings.read_capture,
    },
    prepare=_prepare,
    scopes=ScopeRules(namespace=lambda path, written: NAMESPACE, class_scope="methods"),
    members=MemberRules(
        overloads=True, attaches=True, constructor="init", call_member="callAsFunction"
    ),
)
