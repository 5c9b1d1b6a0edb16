import re

from tree_sitter import Node

from theus.entities.facts import Flow, Text
from theus.entities.routes.facts import Mount, Route, Router
from theus.entities.routes.paths import placeholder, respelled
from theus.entities.shapes import Call
from theus.entities.source import Code, Match
from theus.frameworks import go_handlers

_NAME = "gin"
_PACKAGE = "github.com/gin-gonic/gin."
_PARAMETER = re.compile(r"\\:|([:*])([^/]+)")


def _path(file: Code, node: Node | None) -> Text:
    return respelled(file.string(node), _PARAMETER, _spell)


def _spell(found: re.Match[str]) -> str:
    return placeholder(found[2], is_rest=found[1] == "*") if found[1] else ":"


def _receiver(file: Code, node: Node | None) -> int:
    return go_handlers.receiver_of(file, node, "Engine", "RouterGroup")


def router(file: Code, match: Match) -> None:
    if file.qualified(match.node).startswith(_PACKAGE):
        file.add(Router(file.at(match.node), file.track(match.node), _NAME))


def typed(file: Code, match: Match) -> None:
    if file.qualified(match.node).startswith(_PACKAGE):
        go_handlers.assume(file, match.node, _NAME)


def root_group(file: Code, match: Match) -> None:
    """`&engine.RouterGroup` is the engine, handed on as a group."""
    file.add(Flow(file.track(match.node.child_by_field_name("operand")), file.track(match.node)))


def chained(file: Code, call: Call) -> None:
    """The call returns its receiver."""
    file.add(Flow(_receiver(file, call.receiver), file.track(call.node)))


def group(file: Code, call: Call) -> None:
    if call.arguments:
        at, child = file.at(call.node), file.track(call.node)
        file.add(Router(at, child, _NAME, is_derived=True))
        file.add(
            Mount(at, _NAME, _receiver(file, call.receiver), child, _path(file, call.given(0)))
        )


def route(file: Code, call: Call) -> None:
    names_methods = call.name in ("Handle", "Match")
    if len(call.arguments) < 2 + names_methods:
        return
    methods = [call.name.upper()]
    if names_methods:
        given = go_handlers.listed(file.value(call.given(0))) or call.arguments[:1]
        methods = [go_handlers.method_of(file, each) for each in given]
    path, handler = (
        _path(file, call.given(names_methods)),
        go_handlers.handler_of(file, call.given(-1)),
    )
    parent = _receiver(file, call.receiver)
    fact = Route(file.at_name(call), _NAME, parent, tuple(methods), path, handler)
    method = call.given(0) if names_methods else None
    go_handlers.add_route(file, fact, call, call.arguments[names_methods], method)
    if (above := call.node.parent) and above.type == "selector_expression":
        chained(file, call)


def static(file: Code, call: Call) -> None:
    if len(call.arguments) > 1:
        rest = () if "File" in call.name else ("/" + placeholder("filepath", is_rest=True),)
        path, parent = _path(file, call.given(0)) + rest, _receiver(file, call.receiver)
        file.add(Route(file.at_name(call), _NAME, parent, ("GET", "HEAD"), path))
