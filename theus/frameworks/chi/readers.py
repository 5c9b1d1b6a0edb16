import re

from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.facts import Flow, Text
from theus.entities.routes.facts import ANY, Mount, Route, Router
from theus.entities.routes.paths import placeholder, respelled, without_lone_slash
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code, Match
from theus.frameworks import go_handlers
from theus.languages.readers import text_of

_NAME = "chi"
_PACKAGE = re.compile(r"github\.com/(?:go-chi|pressly)/chi\.\w+")
# A parameter's regular expression may hold braces of its own.
_PARAMETER = re.compile(r"\{([^{}:]*):(?:[^{}]|\{[^{}]*\})*\}|\*$")
_REST = placeholder("rest", is_rest=True)
# Stands, among a function's parameters, for the router of the callback that the function returns.
_OF_RESULT = 1000


def _is_own(file: Code, node: Node) -> bool:
    return bool(_PACKAGE.fullmatch(go_handlers.imported(file, node)))


def _path(file: Code, node: Node | None) -> Text:
    return without_lone_slash(respelled(file.string(node), _PARAMETER, _spell))


def _spell(found: re.Match[str]) -> str:
    return _REST if found[0] == "*" else placeholder(found[1] or "value")


def _receiver(file: Code, node: Node | None) -> int:
    return go_handlers.receiver_of(file, node, "Mux", "Router")


def router(file: Code, match: Match) -> None:
    if _is_own(file, match.node):
        file.add(Router(file.at(match.node), file.track(match.node), _NAME))


def typed(file: Code, match: Match) -> None:
    if _is_own(file, match.node):
        go_handlers.assume(file, match.node, _NAME)


def group(file: Code, call: Call) -> None:
    at, parent, child = file.at(call.node), _receiver(file, call.receiver), file.track(call.node)
    file.add(Router(at, child, _NAME, is_derived=True))
    prefix = _path(file, call.given(0)) if call.name == "Route" else ()
    file.add(Mount(at, _NAME, parent, child, prefix))
    if call.name != "With" and (callback := call.given(-1)):
        if call_of(callback) and (maker := file.callee(callback)):
            file.add(Flow(child, file.intern(replace(maker, parameter=_OF_RESULT))))
        else:
            file.add(Flow(child, file.parameter(callback, 0)))


def returned(file: Code, match: Match) -> None:
    if "chi.Router" in text_of(match.node.child_by_field_name("parameters")):
        around = file.lowering.scope_at(match.node.start_byte).function_around(match.node)
        given = replace(file.locations.function(around), parameter=_OF_RESULT)
        file.add(Flow(file.intern(given), file.parameter(match.node, 0)))


def mount(file: Code, call: Call) -> None:
    at = file.at(call.node)
    if len(call.arguments) != 2:
        return
    parent, prefix = _receiver(file, call.receiver), _path(file, call.given(0))
    given, inner = call.arguments[1], []
    for node, stripped in go_handlers.wrapped(file, given):
        inner.append(child := file.track(node))
        # Only a chi router learns of the prefix; any other sees the whole path, unless it is cut.
        file.add(Mount(at, _NAME, parent, child, stripped or prefix, is_open=bool(stripped)))
    handler, also = go_handlers.handler_of(file, given), go_handlers.serving(file, given)
    path = (*prefix, f"/{_REST}")
    file.add(Route(at, _NAME, parent, (ANY,), path, handler, also=also, unless=tuple(inner)))


def route(file: Code, call: Call) -> None:
    if len(call.arguments) != 2 + call.name.startswith("Method"):
        return
    *_, pattern, given = call.arguments
    method, path, parent = call.name.upper(), _path(file, pattern), _receiver(file, call.receiver)
    if call.name.startswith("Method"):
        method = go_handlers.method_of(file, call.given(0))
    elif call.name.startswith("Handle"):
        method, path = go_handlers.split_method(path)
    inner = go_handlers.mount_within(file, _NAME, parent, given) if call.name == "Handle" else ()
    handler, also = go_handlers.handler_of(file, given), go_handlers.serving(file, given)
    at = file.at_name(call)
    fact = Route(at, _NAME, parent, (method,), path, handler, also=also, unless=inner)
    go_handlers.add_route(file, fact, call, pattern, call.given(-3))
