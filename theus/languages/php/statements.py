"""Statements that change what names mean: includes, loops, type tests and trait adaptations."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from tree_sitter import Node

from theus.languages import readers
from theus.languages.php import names
from theus.languages.php.docblocks import documented, tags
from theus.languages.php.values import callable_target, scope_of
from theus.languages.readers import Branch, children, part, unquoted
from theus.languages.syntax import LoweringContext, Steps
from theus.model.expressions import CALLED, ELEMENT, UNKNOWN

# An optional folder, then a string without variables.
_INCLUDED = re.compile(
    r"""\(?(?:(?P<up>(?:\\?dirname\(){0,9})(?P<base>__DIR__|__FILE__)(?:,(?P<levels>\d))?\)*\."""
    r"""|(?P<root>[A-Z_]+)\.)?['"](?P<path>[^'"$]+)['"]\)?"""
)
_EXITS = ("return_statement", "continue_statement", "break_statement", "throw_expression")


def patterns(ctx: LoweringContext, node: Node) -> Iterator[tuple[Node, Steps]]:
    pending: list[tuple[Node, Steps]] = [(node, ())]
    while pending:
        node, steps = pending.pop()
        if node.type == "variable_name":
            yield node, steps
        elif node.type == "by_ref":
            pending += [(child, steps) for child in children(node)]
        elif node.type == "list_literal":
            position = 0
            for child in node.children:
                position += child.type == ","
                arrow = child.prev_sibling
                key = arrow.prev_sibling if arrow and arrow.type == "=>" else None
                if child.is_named and not (child.next_sibling and child.next_sibling.type == "=>"):
                    step = unquoted(ctx.text(key)) if key else position
                    pending.append((child, (*steps, step)))


def _include(ctx: LoweringContext, node: Node) -> None:
    """A path from the file's own folder starts with `./`, and one from an unknown root with `/`."""
    found = _INCLUDED.fullmatch(re.sub(r"\s+(?=[.,()'\"_\d])", "", _included_text(ctx, node)))
    if found is None:
        return
    path = found["path"]
    if found["base"]:
        up = found["up"].count("(") + int(found["levels"] or 1) - 1 - (found["base"] == "__FILE__")
        path = "./" + "../" * up + path.lstrip("/")
    elif path.startswith(("/", "\\")) and not found["root"]:
        return
    ctx.depend(ctx.arena.module(path.lstrip("/\\")), node)


def _included_text(ctx: LoweringContext, node: Node) -> str:
    return re.sub(r"(?<=\.)\s+|\s+$", "", ctx.text(part(node, 0) or node)[:500])


def _foreach(ctx: LoweringContext, node: Node) -> None:
    source, target, arena = part(node, 0), part(node, 1), ctx.arena

    def element(name: Node, steps: Steps) -> int:
        value = arena.member(ctx.value(source), ELEMENT)
        for step in steps:
            value = arena.step(value, step)
        return ctx.type(name) or value

    if target and target.type == "pair":
        key, target = part(target, 0) or target, part(target, -1)
        ctx.bind(ctx.text(key), partial(ctx.type, key), key)
    for name, steps in patterns(ctx, target) if target else ():
        ctx.bind(ctx.text(name), partial(element, name, steps), name)


def _default(ctx: LoweringContext, node: Node) -> None:
    ctx.bind(ctx.text(part(node, "left") or node), partial(ctx.value, node), node)


def _variable(ctx: LoweringContext, comment: Node) -> None:
    if comment.parent and comment.parent.type not in ("declaration_list", "formal_parameters"):
        for tag in tags(ctx.text(comment)):
            if tag.name == "var" and tag.subject:
                ctx.bind(tag.subject, partial(documented, ctx, tag.type, comment), comment)


def _instanceof(ctx: LoweringContext, node: Node) -> None:
    name, to = part(node, "left"), part(node, "right")
    if name and to and to.type != "variable_name":
        readers.narrow_to_class(ctx, name, to, readers.outcomes(node, _branches))


def _branches(parent: Node, test: Node) -> Iterator[Branch]:
    body = part(parent, "body")
    if part(parent, "condition") == test and body:
        yield body.start_byte, body.end_byte, True
        leaves = parent.type == "if_statement" and _exits(body)
        yield body.end_byte, (parent.parent or parent if leaves else parent).end_byte, False
    elif parent.type == "match_condition_list" and parent.named_child_count == 1:
        yield parent.end_byte, (parent.parent or parent).end_byte, True
    elif parent.type == "case_statement":
        yield test.end_byte, parent.end_byte, True
    elif parent.type == "argument" and parent.parent and (call := parent.parent.parent):
        function, block = part(call, "function"), call.parent and call.parent.parent
        if function and block and function.text in (b"assert", b"\\assert"):
            yield call.end_byte, block.end_byte, True


def _exits(body: Node) -> bool:
    last = part(body, -1) if body.type == "compound_statement" else body
    if last and last.type == "expression_statement":
        last = part(last, 0)
    return last is not None and last.type in _EXITS


def _adaptation(ctx: LoweringContext, clause: Node) -> None:
    """`A::f insteadof B`, `A::f as g` and `f as g` give the class a name for a trait's method."""
    source, last = part(clause, 0), part(clause, -1)
    if source is None or last is None or last.type == "visibility_modifier":
        return
    method, declaration = part(source, -1) or source, clause.parent and clause.parent.parent
    traits = children(source)[:1] or children(declaration)[:-1]

    def target() -> int:
        arena, name = ctx.arena, ctx.text(method)
        return arena.either(*[arena.member(scope_of(ctx, t), name, CALLED) for t in traits])

    name = last if clause.type == "use_as_clause" else method
    ctx.alias(ctx.text(name), target, clause, CALLED)


def _callable(ctx: LoweringContext, node: Node) -> None:
    whole = node.parent if node.type == "arguments" else node
    ctx.refer("use", lambda: callable_target(ctx, whole) if whole else UNKNOWN, node)


def _new_static(ctx: LoweringContext, node: Node) -> None:
    ctx.refer("call", partial(names.instance, ctx, "self", node), node)


HOOKS: dict[str, Callable[[LoweringContext, Node], None]] = {
    "use": names.read_use,
    "include": _include,
    "foreach": _foreach,
    "default": _default,
    "variable": _variable,
    "instanceof": _instanceof,
    "adaptation": _adaptation,
    "callable": _callable,
    "new_static": _new_static,
}
