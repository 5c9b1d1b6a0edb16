"""A router keeps its identity along a chain of calls: each link flows into the next."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.facts import Flow, Text
from theus.entities.routes.facts import ANY, METHODS, Mount, Request, Route, Router
from theus.entities.routes.paths import placeholder, respelled, without_lone_slash
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code, Match
from theus.languages.readers import text_of

_NAME = "axum"
# Up to 0.7 a segment is `:id` or `*rest`; since then it is `{id}` or `{*rest}`.
_PARAMETER = re.compile(r"(?<=/)([:*])(\w+)|\{(\*)(\w+)\}")
_FILTER = re.compile(r"\b[A-Z]{3,}\b")
_REST = "/" + placeholder("rest", is_rest=True)
_MAX_LINKS = 40


def _path(file: Code, node: Node | None) -> Text:
    return without_lone_slash(respelled(file.string(node), _PARAMETER, _spell))


def _spell(found: re.Match[str]) -> str:
    return placeholder(found[2] or found[4], is_rest=found[1] != ":")


def _router_of(file: Code, written: Node | None) -> Router | None:
    """A fact without its ref, if the type is axum's router or may be."""
    if written and written.type.startswith("generic_type"):
        written = written.child_by_field_name("type")
    name = file.qualified(written)
    if written is None or name.rpartition(".")[2] != "Router":
        return None
    if name.startswith("axum."):
        return Router(file.at(written), 0, _NAME)
    # A name that no import spells came with a glob.
    return Router(file.at(written), 0, _NAME, package="cargo/axum") if name == "Router" else None


def router(file: Code, call: Call) -> None:
    if allocation := _router_of(file, call.receiver):
        file.add(replace(allocation, ref=file.track(call.node)))


def parameter(file: Code, match: Match) -> None:
    scope = file.lowering.scope_at(match.node.start_byte).function_around(match.node)
    written = match.node.child_by_field_name("type")
    for position, each in enumerate(scope.parameters):
        if each.type == written and each.pattern and (allocation := _router_of(file, written)):
            own = replace(file.locations.function(scope), parameter=position)
            file.add(replace(allocation, ref=file.follow(own, each.pattern), is_assumed=True))


def result(file: Code, match: Match) -> None:
    """A function may hand on a router that another made."""
    scope = file.lowering.scope_at(match.node.start_byte)
    file.follow(file.locations.function(scope), match.node)


def link(file: Code, call: Call) -> None:
    if call.name == "clone" and call.receiver and call.receiver.type != "identifier":
        return
    at, parent = file.at_name(call), file.track(call.receiver)
    file.add(Flow(parent, file.track(call.node)))
    if call.name == "merge":
        file.add(Mount(at, _NAME, parent, file.track(call.given(0))))
    if len(call.arguments) != 2:
        return
    path, given = _path(file, call.given(0)), call.arguments[1]
    if call.name in ("nest", "nest_service"):
        file.add(Mount(at, _NAME, parent, child := file.track(given), path))
        if call.name == "nest_service":
            handler = file.handler(given)
            file.add(Route(at, _NAME, parent, (ANY,), (*path, _REST), handler, unless=(child,)))
    elif call.name.startswith("route_service"):
        file.add(Route(at, _NAME, parent, (ANY,), path, file.handler(given)))
    elif call.name in ("route", "route_with_tsr"):
        for methods, code in _served(file, given) or [((ANY,), given)]:
            file.add(Route(at, _NAME, parent, methods, path, _handler(file, code)))


def _chain(file: Code, node: Node | None) -> list[Call]:
    """The calls of `a(..).b(..).c(..)`, from the first."""
    calls: list[Call] = []
    while len(calls) < _MAX_LINKS and (call := call_of(file.value(node))):
        calls.append(call)
        node = call.receiver
    return calls[::-1]


def _served(file: Code, node: Node) -> list[tuple[tuple[str, ...], Node]]:
    found: list[tuple[tuple[str, ...], Node]] = []
    for call in _chain(file, node):
        verb = call.name.removesuffix("_service").upper()
        if verb in (*METHODS, ANY) and len(call.arguments) == 1:
            found.append(((verb,), call.arguments[0]))
        elif verb == "ON" and len(call.arguments) == 2:
            words = _FILTER.findall(text_of(file.value(call.given(0))))
            methods = tuple(word for word in words if word in METHODS)
            found.append((methods or (ANY,), call.arguments[1]))
    return found


def _handler(file: Code, node: Node) -> int:
    while (call := call_of(node)) and call.receiver and call.name in ("layer", "with_state"):
        node = call.receiver
    if node.type == "generic_function":
        node = node.child_by_field_name("function") or node
    return file.handler(file.value(node))


def request(file: Code, call: Call) -> None:
    if len(call.arguments) == 1:
        file.add(Request(file.at(call.node), 0, call.name.upper(), file.string(call.given(0))))


def built(file: Code, call: Call) -> None:
    """`Request::builder()`, whose method may be set before or after its URI."""
    last = call.node
    for _ in range(_MAX_LINKS):
        if not (last.parent and last.parent.type == "field_expression" and last.parent.parent):
            break
        if call_of(last.parent.parent) is None:
            break
        last = last.parent.parent
    calls = _chain(file, last)
    if calls and text_of(calls[0].callee).endswith("Request::builder"):
        given = [each.given(0) for each in calls if each.name == "method"]
        word = text_of(file.value(given[-1])).rpartition("::")[2].strip('"') if given else "GET"
        method = word if word in METHODS else ANY
        file.add(Request(file.at_name(call), 0, method, file.string(call.given(0))))
