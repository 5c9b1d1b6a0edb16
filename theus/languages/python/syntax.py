"""How Python is read."""

from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from theus.languages import readers
from theus.languages.arena import ExprArena
from theus.languages.python import decorators, statements
from theus.languages.python.annotations import annotation, quoted_type
from theus.languages.readers import children, part, unquoted
from theus.languages.syntax import (
    LoweringContext,
    MemberRules,
    Parameter,
    ScopeRules,
    Steps,
    Syntax,
    ValueReader,
)
from theus.model.expressions import ANY_ROLE, ELEMENT, INDEXED, OUTSIDE, UNKNOWN

_HERE = Path(__file__).parent
_SEQUENCES = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list")
_SPLATS = {"list_splat_pattern": "arguments", "dictionary_splat_pattern": "keywords"}
# A longer tuple is a list of like things.
_MAX_ITEMS = 8
_ARITHMETIC = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"},
    **{"**": "pow", "@": "matmul", "&": "and", "|": "or", "^": "xor"},
    **{"<<": "lshift", ">>": "rshift"},
}
_SPECIAL = {
    **_ARITHMETIC,
    **{f"{sign}=": f"i{name} {name}" for sign, name in _ARITHMETIC.items()},
    **{"==": "eq", "!=": "ne eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"},
    **{"in": "contains", "for": "iter aiter", "with": "enter exit aenter aexit"},
    **{"[]": "getitem", "[]=": "setitem", "del": "delitem"},
    **{"negative": "neg", "~": "invert", "bool": "bool len", "str": "str repr"},
    **{name: name for name in ("len", "repr", "iter", "next", "hash", "abs", "int", "reversed")},
    **dict.fromkeys(("list", "tuple", "set", "sorted", "enumerate"), "iter"),
}


def _call(ctx: LoweringContext, node: Node, role: int) -> int:
    """The few calls that are really syntax. Any other is left to the engine."""
    callee = node.child_by_field_name("function")
    if callee is None or callee.end_byte - callee.start_byte > 30:
        return UNKNOWN
    name = ctx.text(callee).rpartition(".")[2]
    if name == "super":
        return ctx.arena.super(ctx.this(node))
    if name not in ("cast", "TypeVar", "getattr", "partial"):
        return UNKNOWN
    arguments = children(node.child_by_field_name("arguments"))
    if name == "partial":
        is_library = arguments and ctx.text(callee) in ("partial", "functools.partial")
        return ctx.arena.held(ctx.value(arguments[0])) if is_library else UNKNOWN
    if name == "getattr":
        return _getattr(ctx, arguments, role) if len(arguments) > 1 else UNKNOWN
    if name == "cast":
        return ctx.type(arguments[0]) if len(arguments) == 2 else UNKNOWN
    bounds = [part(one, "value") for one in arguments if ctx.text(one).startswith("bound")]
    label = unquoted(ctx.text(arguments[0])) if arguments else ""
    return ctx.arena.type_variable(label, ctx.type(bounds[0]) if bounds else UNKNOWN)


def _getattr(ctx: LoweringContext, arguments: list[Node], role: int) -> int:
    found = readers.computed_member(ctx, ctx.value(arguments[0]), arguments[1], role)
    default = ctx.value(arguments[2]) if found and arguments[2:] else UNKNOWN
    return ctx.arena.union([found, default]) if default > OUTSIDE else found


def _attribute(ctx: LoweringContext, node: Node, role: int) -> int:
    found = node.child_by_field_name("attribute")
    name, owner = ctx.text(found) if found else "", node.child_by_field_name("object")
    if name == "__class__":
        return ctx.arena.class_of(ctx.value(owner))
    return ctx.arena.member(ctx.value(owner), name, role)


def _looks_like_type(ctx: LoweringContext, node: Node | None) -> bool:
    if node is None or node.end_byte - node.start_byte > 100:
        return False
    name = ctx.text(node).partition("[")[0].rpartition(".")[2]
    return name in ("list", "dict", "set", "type") or (name[:1].isupper() and not name.isupper())


def _subscript(ctx: LoweringContext, node: Node, role: int) -> int:
    arena, base, index = ctx.arena, part(node, "value"), part(node, "subscript")
    if _looks_like_type(ctx, base):
        return arena.class_of(ctx.type(node))
    owner = ctx.value(base)
    if index and index.type == "slice":
        return arena.held(owner)
    if index and index.type == "integer" and ctx.text(index).isdecimal():
        position = int(ctx.text(index)[:3])
        return arena.first([arena.method(owner, "__getitem__"), arena.item(owner, position)])
    return arena.first([arena.method(owner, "__getitem__"), arena.member(owner, INDEXED)])


def _binary(ctx: LoweringContext, node: Node, role: int) -> int:
    operator = part(node, "operator")
    if operator and operator.type == "|" and _looks_like_type(ctx, part(node, "left")):
        return ctx.arena.class_of(ctx.type(node))
    return UNKNOWN


def _comprehension(name: str) -> ValueReader:
    return lambda ctx, node, role: ctx.arena.builtin(name, ctx.value(part(node, "body")))


def _collection(name: str) -> ValueReader:
    def read(ctx: LoweringContext, node: Node, role: int) -> int:
        return ctx.arena.builtin(name, ctx.arena.union(map(ctx.value, children(node))))

    return read


def _dictionary(ctx: LoweringContext, node: Node, role: int) -> int:
    values = (ctx.value(part(pair, "value")) for pair in node.named_children if pair.type == "pair")
    return ctx.arena.builtin("dict", UNKNOWN, ctx.arena.union(values))


def _tuple(ctx: LoweringContext, node: Node, role: int) -> int:
    is_long = node.named_child_count > _MAX_ITEMS
    return (_collection("Sequence") if is_long else readers.tuple_value)(ctx, node, role)


def _parameters(ctx: LoweringContext, node: Node) -> Iterator[Parameter]:
    for child in node.named_children:
        kind = child.type
        if kind == "identifier":
            yield Parameter(child)
        elif kind in ("default_parameter", "typed_default_parameter"):
            yield Parameter(part(child, "name"), part(child, "type"), part(child, "value"))
        elif kind == "typed_parameter" or kind in _SPLATS:
            name = child if kind in _SPLATS else child.named_children[0]
            via = _SPLATS.get(name.type, "")
            pattern = part(name, 0) if via else name
            yield Parameter(pattern, part(child, "type"), variadic=bool(via), via=via)


def _patterns(ctx: LoweringContext, node: Node, steps: Steps = ()) -> Iterator[tuple[Node, Steps]]:
    if node.type == "identifier":
        yield node, steps
    elif node.type == "list_splat_pattern":
        yield from ((name, ("",)) for name in children(node))
    elif node.type in _SEQUENCES and len(steps) < 20:
        for position, child in enumerate(children(node)):
            yield from _patterns(ctx, child, (*steps, position))


def _docstring(ctx: LoweringContext, body: Node) -> str:
    first = body.named_child(0) if body.named_child_count else None
    while first and first.is_extra:
        first = first.next_named_sibling
    if first and first.type == "expression_statement":
        first = first.named_child(0)
    if first is None or first.type != "string":
        return ""
    return "".join(ctx.text(piece) for piece in first.children if piece.type == "string_content")


def _element(arena: ExprArena, value: int) -> int:
    iterators = (value, arena.method(value, "__iter__"), arena.method(value, "__aiter__"))
    return arena.first([arena.member(iterator, ELEMENT) for iterator in iterators])


def _entered(arena: ExprArena, value: int) -> int:
    return arena.first([arena.method(value, "__enter__"), arena.method(value, "__aenter__")])


SYNTAX = Syntax(
    grammar="python",
    queries=(_HERE / "query.scm",),
    rare={
        _HERE / "rare.scm": (b"usefixtures", b"pytest_plugins", b"__all__", b"environ", b"getenv")
    },
    expand=decorators.expand,
    prelude=_HERE / "prelude.txt",
    family="python",
    dotted="attribute",
    special_names=frozenset({"__class__", "None", "True", "False"}),
    values={
        "attribute": _attribute,
        "call": _call,
        "subscript": _subscript,
        "binary_operator": _binary,
        "parenthesized_expression": readers.inner(),
        "await": readers.inner(),
        "assignment": readers.inner("right"),
        "named_expression": readers.inner("value"),
        "boolean_operator": readers.one_of("left", "right"),
        "conditional_expression": readers.one_of(0, 2),
        "list": _collection("list"),
        "set": _collection("set"),
        "list_comprehension": _comprehension("list"),
        "set_comprehension": _comprehension("set"),
        "generator_expression": _comprehension("Iterator"),
        "dictionary": _dictionary,
        "dictionary_comprehension": _dictionary,
        "tuple": _tuple,
        "expression_list": _tuple,
    },
    opaque=dict.fromkeys(
        ("string", "concatenated_string", "integer", "float", "true", "false"), OUTSIDE
    )
    | dict.fromkeys(("keyword_argument", "none"), UNKNOWN),
    types=dict.fromkeys(
        ("type", "identifier", "attribute", "subscript", "string", "binary_operator", "tuple"),
        annotation,
    )
    | {"dotted_name": annotation, "call": readers.value_as_type},
    parameters=_parameters,
    keyword_argument="keyword_argument",
    operators={
        operator: tuple(f"__{name}__" for name in names.split())
        for operator, names in _SPECIAL.items()
    },
    patterns=_patterns,
    protocols={
        "element": _element,
        "entered": _entered,
        "provided": lambda arena, value: arena.first([arena.member(value, "__yielded__"), value]),
        "yielded": readers.collected("Iterator"),
        "arguments": readers.collected("Sequence"),
        "keywords": lambda arena, value: arena.builtin("dict", OUTSIDE, value),
    },
    hooks={
        "import": statements.read_import,
        "outer": statements.read_outer_names,
        "public": statements.read_public_names,
        "instance_test": statements.read_instance_test,
        "fixture_names": statements.read_fixture_names,
        "plugins": statements.read_plugins,
        "quoted_type": quoted_type,
    },
    docstring=_docstring,
    wrappers=frozenset({"decorated_definition"}),
    scopes=ScopeRules(
        exports_imports=True,
        is_private=lambda name: name.startswith("_"),
        class_scope="body",
        explicit_self=True,
        wide_variables=True,
        assignment_declares=True,
        roles=dict.fromkeys(("variable", "constant", "local"), ANY_ROLE),
    ),
    members=MemberRules(
        constructor="__init__",
        call_member="__call__",
        flows="values",
        adders=frozenset({"append", "appendleft", "add", "insert", "setdefault"}),
    ),
)
