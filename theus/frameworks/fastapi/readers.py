import re

from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.facts import METHODS, Condition, Mount, Route
from theus.entities.routes.paths import respelled, spell_converter
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code, Match
from theus.frameworks.python_registrars.declaring import Registrars
from theus.frameworks.python_route_lists import RouteLists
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

_NAME = "fastapi"
# `APIRouter` is telling enough to count from whichever module passes it on.
_ROUTERS = RouterReader(
    _NAME, r"(fastapi|starlette)\.[\w.]*(FastAPI|Starlette|Router)|.*\.APIRouter"
)
_VARIABLE = re.compile(r"\{(?P<name>\w+):(?P<kind>\w+)\}")
_REGISTRARS = Registrars(_NAME, _VARIABLE, "name")
_ENTRY = re.compile(r"(?:fastapi|starlette)\.routing\.(\w*Route|Mount)")
_ENTRY_NAME = re.compile(rb"\b(\w*Route|Mount)\(")


def router(file: Code, call: Call) -> None:
    allocation = _ROUTERS.make(file, call, _path(file, given(call, None, "prefix")))
    _Lists(file).fill(allocation, given(call, 0 if call.name == "Router" else None, "routes"))


def subclass(file: Code, match: Match) -> None:
    _ROUTERS.derive(file, match.node)


def registration(file: Code, call: Call) -> None:
    if call.name == "include_router":
        _mount(file, call, given(call, 0, "router"), given(call, None, "prefix"))
    elif call.name == "mount":
        _mount(file, call, given(call, 1, "app"), given(call, 0, "path"))
    elif call.name.startswith("add_"):
        on = _ROUTERS.receiver(file, call.receiver)
        _serve(file, call, on, given(call, 1, "endpoint", "route"))
    elif definition := decorated(call.node):
        on = _ROUTERS.receiver(file, call.receiver)
        for route in _routes(file, call, on, file.symbol(call.node), name_of(definition)):
            file.add(route)
    elif (outer := call_of(call.node.parent)) and outer.callee == call.node:
        _serve(file, call, _ROUTERS.receiver(file, call.receiver), outer.given(0))


def read_code(file: Code) -> None:
    """Lists of Starlette's routes, which may be far from the application that is given them."""
    lists = _Lists(file)
    for call in lists.calls(_ENTRY_NAME):
        lists.gather(call.node)


class _Lists(RouteLists):
    framework = _NAME

    def entry(self, router: int, call: Call) -> bool:
        file = self.file
        if (found := _ENTRY.fullmatch(file.qualified(call.node))) is None:
            return False
        if found[1] != "Mount":
            _serve(file, call, router, given(call, 1, "endpoint"))
        elif inner := given(call, 2, "routes") or given(call, 1, "app"):
            child = self.inner(inner) if given(call, 2, "routes") else file.track(inner)
            prefix, name = _path(file, call.given(0, "path")), file.literal(call.given(3, "name"))
            namespace = f"{name}:" if name else ""
            file.add(Mount(file.at(call.node), _NAME, router, child, prefix, namespace=namespace))
        return True


def _mount(file: Code, call: Call, mounted: Node | None, prefix: Node | None) -> None:
    parent, at = _ROUTERS.receiver(file, call.receiver), file.at(call.node)
    for child in alternatives(file, mounted):
        file.add(Mount(at, _NAME, parent, file.track(child), _path(file, prefix)))


def _serve(file: Code, call: Call, on: int, endpoint: Node | None) -> None:
    view, _ = view_of(file, endpoint)
    if view is None:
        return
    if call.receiver:
        _REGISTRARS.note(file, call, on, given(call, 0, "path"), endpoint)
    # An endpoint that is a class serves the methods that it has.
    is_class = name_of(view)[:1].isupper() and "websocket" not in call.name.lower()
    for route in _routes(file, call, on, file.handler(view), name_of(view)):
        if is_class and "methods" not in call.keywords:
            for verb, runs in zip(VERBS, map(members(file, view), VERBS), strict=True):
                only = (Condition(runs),)
                file.add(replace(route, methods=(verb.upper(),), also=(runs,), conditions=only))
        else:
            file.add(route)


def _routes(file: Code, call: Call, on: int, handler: int, name: str) -> list[Route]:
    # A WebSocket is opened with GET.
    usual = call.name.upper() if call.name.upper() in METHODS else "GET"
    position = {"route": 1, "add_route": 2}.get(call.name)
    methods = methods_of(file, call.given(position, "methods")) or (usual,)
    name = file.literal(call.given(None, "name")) or name
    return [
        Route(file.at(call.node), _NAME, on, methods, _path(file, each), handler, name=name)
        for each in alternatives(file, given(call, 0, "path"))
        if on
    ]


def _path(file: Code, node: Node | None) -> Text:
    return respelled(file.string(node), _VARIABLE, spell_converter)
