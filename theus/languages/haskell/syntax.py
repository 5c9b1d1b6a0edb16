"""How Haskell is read."""

import re
from pathlib import Path

from tree_sitter import Node

from theus.languages.haskell.imports import given_names, meaning, read_module, type_name
from theus.languages.haskell.preprocessor import without_directives, without_prose
from theus.languages.readers import child_of, children, part
from theus.languages.syntax import LoweringContext, ScopeRules, Syntax
from theus.model.expressions import ANY_ROLE, OUTSIDE

_COMMENT = re.compile(r"(?<!\S)--+(?:[ |^].*)?$|\{-(?s:.*?)-\}", re.MULTILINE)
_MARKERS = re.compile(r"^\s*(?:--+|\{-) ?[|^]?|-\}\s*$", re.MULTILINE)
_BODIES = frozenset({"match", "where"})
# What a pattern in these binds is seen only after them.
_STATEMENTS = frozenset({"bind", "generator", "pattern_guard"})
_BINDERS = _STATEMENTS | {"function", "lambda", "alternative"}
_MAX_PATTERN_DEPTH = 50
_MAX_DOC_NEIGHBOURS = 10


def _value(ctx: LoweringContext, node: Node, role: int) -> int:
    return meaning(ctx, ctx.text(node), node)


def _type(ctx: LoweringContext, node: Node) -> int:
    found = meaning(ctx, ctx.text(node), node, is_type=True)
    return ctx.arena.instance(found)


def _read_variable(ctx: LoweringContext, node: Node) -> None:
    name, binder = ctx.text(node), node
    for _ in range(_MAX_PATTERN_DEPTH):
        if binder.type in _BINDERS or not (binder := binder.parent or binder).parent:
            break
    group = binder.parent if binder.type in _STATEMENTS else None
    if group is None or group.type == "declarations":
        ctx.alias(name, OUTSIDE, node)
        return
    # A group of bindings belongs to the scope of its `let` or `where`.
    at = (group.prev_sibling if group.type == "local_binds" else None) or binder
    while at.is_extra and at.prev_sibling:
        at = at.prev_sibling
    if at.type == "where" or group.type == "qualifiers" or _is_qualifier(group.parent):
        ctx.alias(name, OUTSIDE, at)
    else:
        ctx.bind(name, lambda: OUTSIDE, at)


def _is_qualifier(node: Node | None) -> bool:
    return bool(node and node.parent and node.parent.type == "qualifiers")


def _name_type(ctx: LoweringContext, node: Node) -> tuple[str, str]:
    name = "".join(given_names(ctx, node)[:1])
    return name, type_name(name)


def _name_instance(ctx: LoweringContext, node: Node) -> tuple[str, str]:
    """Such as `Show Tree`: a qualifier or a type's arguments would only lengthen it."""
    words = []
    for head in (part(node, "name"), *children(part(node, "patterns"))):
        while head and head.type in ("parens", "apply", "qualified", "signature"):
            head = part(head, "id" if head.type == "qualified" else 0)
        words += ctx.text(head).replace(".", " ").split() if head else []
    return " ".join(words), ""


def _describe(ctx: LoweringContext, node: Node) -> tuple[str, str]:
    text = ctx.text(node)
    if body := next((child for child in node.children if child.type in _BODIES), None):
        text = text.encode()[: body.start_byte - node.start_byte].decode()
    return _COMMENT.sub("", text).strip(), _haddock(ctx, node) or _haddock_after(ctx, node)


def _haddock(ctx: LoweringContext, node: Node) -> str:
    """Blank lines and pragmas may lie between a `-- |` comment and what it documents."""
    before = node
    for _ in range(_MAX_DOC_NEIGHBOURS):
        while not before.prev_named_sibling and before.parent:
            before = before.parent
        before = before.prev_named_sibling or before
        while before.type in ("imports", "header") or before.named_child_count:
            last = before.named_children[-1:]
            if not last or last[0].end_byte < before.end_byte:
                break
            before = last[0]
        if before.type != "pragma":
            break
    text = ctx.text(before) if before.type == "haddock" else ""
    return _MARKERS.sub("", text) if "|" in text[:5] else ""


def _haddock_after(ctx: LoweringContext, node: Node) -> str:
    """A `-- ^` comment documents the field or the constructor before it."""
    if node.type not in ("field", "data_constructor"):
        return ""
    while not node.next_sibling and node.parent:
        node = node.parent
    after = node.next_sibling
    after = after.next_sibling if after and after.type == "," else after
    text = ctx.text(after) if after and after.type == "haddock" else ""
    return _MARKERS.sub("", text) if "^" in text[:5] else ""


def _module_doc(ctx: LoweringContext, node: Node) -> str:
    header = child_of(node, "header")
    return _haddock(ctx, header) if header else ""


SYNTAX = Syntax(
    grammar="haskell",
    queries=(Path(__file__).parent / "query.scm",),
    family="haskell",
    names=frozenset(),
    values=dict.fromkeys(
        (
            *("variable", "constructor", "operator", "constructor_operator"),
            *("qualified", "prefix_id", "infix_id", "field_name"),
        ),
        _value,
    ),
    types=dict.fromkeys(("name", "qualified"), _type),
    hooks={"module": read_module, "variable": _read_variable},
    namings={"type": _name_type, "instance": _name_instance},
    describe=_describe,
    docstring=_module_doc,
    unwrap=without_prose,
    prepare=without_directives,
    scopes=ScopeRules(
        # Other files see only what `read_module` exports by name.
        export_wrappers=frozenset({"exports"}),
        roles=dict.fromkeys(("function", "method", "constant", "field", "local"), ANY_ROLE),
    ),
)
