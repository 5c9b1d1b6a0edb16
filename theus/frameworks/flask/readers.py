import re

from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.facts import Condition, Mount, Route, Router
from theus.entities.routes.paths import respelled, spell_converter
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code, Match
from theus.frameworks.python_registrars.declaring import Registrars
from theus.frameworks.python_routers import (
    VERBS,
    RouterReader,
    alternatives,
    decorated,
    given,
    members,
    methods_of,
    name_of,
    view_of,
)

_NAME = "flask"
_ROUTERS = RouterReader(
    _NAME,
    r"(flask|quart|apiflask|flask_smorest)\.[\w.]*(Flask|Quart|Blueprint)"
    r"|flask_rest(ful|x|plus)\.[\w.]*(Api|Namespace)",
)
_VARIABLE = re.compile(r"<(?:(?P<kind>\w+)(?:\([^>]*\))?:)?(?P<name>\w+)>")
_REGISTRARS = Registrars(_NAME, _VARIABLE, "endpoint", "dispatch_request")


def router(file: Code, call: Call) -> None:
    if call.name.endswith("Namespace"):
        _ROUTERS.make(file, call, _path(file, given(call, 2, "path") or given(call, 0, "name")))
    elif call.name.endswith("Api"):
        allocation = _ROUTERS.make(file, call, _path(file, given(call, None, "prefix")))
        if parent := given(call, 0, "app"):
            file.add(Mount(file.at(call.node), _NAME, _ROUTERS.receiver(file, parent), allocation))
    else:
        namespace = _namespace(file, call.given(0, "name")) if "Blueprint" in call.name else ""
        _ROUTERS.make(file, call, _path(file, given(call, None, "url_prefix")), namespace)


def subclass(file: Code, match: Match) -> None:
    _ROUTERS.derive(file, match.node)


def registration(file: Code, call: Call) -> None:
    _REGISTRATIONS.get(call.name, _decorator)(file, call)


def _mount(file: Code, call: Call) -> None:
    prefix = given(call, 1, "url_prefix", "path")
    parent, at = _ROUTERS.receiver(file, call.receiver), file.at(call.node)
    path, namespace = _path(file, prefix), _namespace(file, call.given(None, "name"))
    if prefix and call.receiver and file.locations.is_parameter(call.receiver):
        # A plugin's hook is handed its application by a library, and the prefix holds all the same.
        file.add(Router(at, parent, _NAME, is_assumed=True))
    for child in alternatives(file, call.given(0, "blueprint", "ns")):
        file.add(Mount(at, _NAME, parent, file.track(child), path, bool(prefix), namespace))


def _late_mount(file: Code, call: Call) -> None:
    parent = _ROUTERS.receiver(file, call.given(0, "app"))
    file.add(Mount(file.at(call.node), _NAME, parent, file.ref(call.receiver)))


def _section(file: Code, call: Call) -> None:
    at, allocation = file.at(call.node), file.track(call.node)
    prefix = _path(file, given(call, 2, "path") or given(call, 0, "name"))
    file.add(Router(at, allocation, _NAME, prefix, is_derived=True))
    file.add(Mount(at, _NAME, _ROUTERS.receiver(file, call.receiver), allocation))


def _decorator(file: Code, call: Call) -> None:
    definition, rule = decorated(call.node), given(call, 0, "rule")
    if definition and definition.type == "class_definition":
        for each in call.arguments:
            _serve_class(file, call, each, definition, file.symbol(call.node), name_of(definition))
    elif definition:
        _serve(file, call, rule, file.symbol(call.node), name_of(definition))
    elif (outer := call_of(call.node.parent)) and outer.callee == call.node:
        _REGISTRARS.note(file, call, _ROUTERS.receiver(file, call.receiver), rule, outer.given(0))
        view, _ = view_of(file, outer.given(0))
        _serve(file, call, rule, file.handler(view), name_of(view))


def _rule(file: Code, call: Call) -> None:
    rule, written = given(call, 0, "rule"), given(call, 2, "view_func")
    _REGISTRARS.note(file, call, _ROUTERS.receiver(file, call.receiver), rule, written)
    view, is_class = view_of(file, written)
    name = file.literal(given(call, 1))
    if view and is_class:
        allocation = call_of(file.value(written))
        name = name or file.literal(allocation and allocation.given(0, "name"))
        _serve_class(file, call, rule, view, file.handler(view), name or "")
    else:
        _serve(file, call, rule, file.handler(view), name or name_of(view))


def _resource(file: Code, call: Call) -> None:
    for rule in call.arguments[1:]:
        view = call.arguments[0]
        _serve_class(file, call, rule, view, file.handler(view), name_of(view).lower())


def _serve(file: Code, call: Call, rule: Node | None, handler: int, name: str) -> None:
    usual = call.name.upper() if call.name in VERBS else "GET"
    for route in _routes(file, call, rule, handler, name):
        route.methods = route.methods or (usual,)
        file.add(route)


def _serve_class(
    file: Code, call: Call, rule: Node | None, view: Node, handler: int, name: str
) -> None:
    """Unless methods are listed, a class serves those that it has, and a plain `View` GET."""
    member, is_plain = members(file, view), call.name == "add_url_rule"
    for route in _routes(file, call, rule, handler, name):
        listed = route.methods
        for method in listed or map(str.upper, VERBS):
            runs = (member(method.lower()), member("dispatch_request"))
            needed = () if listed else runs[: 1 + (method == "GET" and is_plain)]
            conditions = tuple(map(Condition, needed))
            file.add(replace(route, methods=(method,), also=runs, conditions=conditions))


def _routes(file: Code, call: Call, rule: Node | None, handler: int, name: str) -> list[Route]:
    at, on = file.at(call.node), _ROUTERS.receiver(file, call.receiver)
    methods = methods_of(file, call.given(None, "methods"))
    name = file.literal(call.given(None, "endpoint")) or name
    return [
        Route(at, _NAME, on, methods, _path(file, each), handler, name=name)
        for each in alternatives(file, rule)
        if on
    ]


def _path(file: Code, node: Node | None) -> Text:
    return respelled(file.string(node), _VARIABLE, spell_converter)


def _namespace(file: Code, node: Node | None) -> str:
    return f"{name}." if (name := file.literal(node)) else ""


_REGISTRATIONS = {
    "register_blueprint": _mount,
    "add_namespace": _mount,
    "init_app": _late_mount,
    "namespace": _section,
    "add_url_rule": _rule,
    "add_resource": _resource,
}
