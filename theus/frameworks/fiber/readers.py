import re

from tree_sitter import Node

from theus.entities.facts import Flow, Text
from theus.entities.routes.facts import ANY, Mount, Route, Router
from theus.entities.routes.paths import respelled, without_last_slash
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code, Match
from theus.frameworks import go_handlers

_NAME = "fiber"
_PACKAGE = "github.com/gofiber/fiber."
_PARAMETER = re.compile(r"\\:|:(\w+)(?:<[^/]*>)?(\?)?|[*+]")


def _path(file: Code, node: Node | None) -> Text:
    return without_last_slash(respelled(file.string(node), _PARAMETER, _spell))


def _spell(found: re.Match[str]) -> str:
    """As a template has it."""
    if found[1]:
        return f"{{{found[1]}{found[2] or ''}}}"
    return ":" if found[0] == "\\:" else "{*rest}"


def _receiver(file: Code, call: Call) -> int:
    if (above := call.node.parent) and above.type != "expression_statement":
        _chain(file, call)
    return go_handlers.receiver_of(file, call.receiver, "App", "Router")


def _chain(file: Code, call: Call) -> None:
    if call.name not in ("Group", "Route"):
        file.add(Flow(file.track(call.receiver), file.track(call.node)))


def router(file: Code, match: Match) -> None:
    if go_handlers.imported(file, match.node).startswith(_PACKAGE):
        file.add(Router(file.at(match.node), file.track(match.node), _NAME))


def typed(file: Code, match: Match) -> None:
    if go_handlers.imported(file, match.node).startswith(_PACKAGE):
        go_handlers.assume(file, match.node, _NAME)


def group(file: Code, call: Call) -> None:
    if call.arguments:
        at, child = file.at(call.node), file.track(call.node)
        file.add(Router(at, child, _NAME, is_derived=True))
        file.add(Mount(at, _NAME, _receiver(file, call), child, _path(file, call.given(0))))
        if call.name == "Route" and (callback := call.given(1)):
            file.add(Flow(child, file.parameter(callback, 0)))


def mount(file: Code, call: Call) -> None:
    parent = _receiver(file, call)
    if len(call.arguments) == 2:
        child, prefix = file.track(call.given(1)), _path(file, call.given(0))
        file.add(Mount(file.at(call.node), _NAME, parent, child, prefix))


def route(file: Code, call: Call) -> None:
    names_methods = call.name == "Add"
    if len(call.arguments) < 2 + names_methods:
        return
    given: list[Node] = []
    methods = [ANY if call.name == "All" else call.name.upper()]
    if names_methods:
        given = go_handlers.listed(file.value(call.given(0))) or call.arguments[:1]
        methods = [go_handlers.method_of(file, each) for each in given]
    path, handler = _path(file, call.given(names_methods)), _last_handler(file, call)
    at, parent = file.at_name(call), _receiver(file, call)
    fact = Route(at, _NAME, parent, tuple(methods), path, handler, is_template=True)
    go_handlers.add_route(file, fact, call, call.arguments[names_methods], next(iter(given), None))


def _last_handler(file: Code, call: Call) -> int:
    """Also of a list that a call makes, as in `append(middleware, handler)...`."""
    last = call.arguments[-1]
    if last.type == "variadic_argument" and (maker := call_of(last.named_child(0))):
        last = maker.given(-1) or last
    return go_handlers.handler_of(file, last)
