import re

from theus.entities.routes.clues import Mount, Route, Router
from theus.entities.routes.paths import placeholder, respelled
from theus.entities.shapes import call_of, items_of
from theus.entities.source import Code, Match

_NAME = "flask"
_VARIABLE = re.compile(r"<(?:(\w+)(?:\([^>]*\))?:)?(\w+)>")


def _spell(found: re.Match[str]) -> str:
    return placeholder(found[2], is_rest=found[1] == "path")


def router(file: Code, match: Match) -> None:
    call = call_of(match.node)
    if call and file.qualified(match.node).startswith(("flask.", "quart.")):
        prefix = respelled(file.string(call.given(None, "url_prefix")), _VARIABLE, _spell)
        file.add(Router(file.at(match.node), file.track(match.node), _NAME, prefix))


def mount(file: Code, match: Match) -> None:
    if call := call_of(match.node):
        given = call.given(None, "url_prefix")
        parent, child = file.track(call.receiver), file.track(call.given(0, "blueprint"))
        prefix = respelled(file.string(given), _VARIABLE, _spell)
        file.add(Mount(file.at(match.node), _NAME, parent, child, prefix, given is not None))


def route(file: Code, match: Match) -> None:
    if call := call_of(match.node):
        listed = map(file.literal, items_of(file.value(call.given(None, "methods"))))
        usual = "GET" if call.name == "route" else call.name.upper()
        methods = tuple(method.upper() for method in listed if method) or (usual,)
        path = respelled(file.string(call.given(0, "rule")), _VARIABLE, _spell)
        at, handler = file.at(match.node), file.symbol(match.node)
        file.add(Route(at, _NAME, file.track(call.receiver), methods, path, handler))
