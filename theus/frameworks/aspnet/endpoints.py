"""Minimal APIs: `MapGet` and its kin, on groups that may be handed to other methods."""

import re
from functools import partial

from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.facts import Flow
from theus.entities.routes.facts import ANY, METHODS, Mount, Route, Router
from theus.entities.routes.paths import without_last_slash
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code
from theus.languages.readers import text_of

_NAME = "aspnet"
# These give back the builder that they are called on.
_FLUENT = re.compile(r"With|Require|Add|Allow|Produces|Has|Disable|Exclude|Cache|Map(?!Group$)")
_OPEN = ("MapHub", "MapHealthChecks")
_MAX_CHAIN = 60
_Route = partial(Route, is_template=True, ignores_case=True)


def endpoint(file: Code, call: Call) -> None:
    at, verb = file.at(call.node), call.name.removeprefix("Map").upper()
    path = (
        without_last_slash(file.string(call.given(0, "pattern", "prefix")))
        if "Map" in call.name
        else ()
    )
    methods = (verb,) if verb in METHODS and call.name.startswith("Map") else ()
    if call.name == "MapMethods":
        listed = text_of(file.value(call.given(1, "httpMethods"))).upper()
        methods = tuple(word for word in re.findall(r"\w+", listed) if word in METHODS) or (ANY,)
    if call.receiver and call.name == "MapGroup":
        group = file.track(call.node)
        file.add(Router(at, group, _NAME, path, is_derived=True))
        file.add(Mount(at, _NAME, _router(file, call.receiver), group))
    elif call.receiver and call.name in _OPEN and call.arguments:
        file.add(_Route(at, _NAME, _router(file, call.receiver), (ANY,), path))
    elif call.receiver and methods and len(call.arguments) + len(call.keywords) > 1:
        run = call.given(-1, "handler", "requestDelegate")
        router, handler = _router(file, call.receiver), file.handler(run)
        file.add(_Route(at, _NAME, router, methods, path, handler))
    else:
        _propagate(file, call)


def _builder(file: Code, node: Node) -> Node:
    for _ in range(_MAX_CHAIN):
        value = file.value(node) or node
        call = call_of(value)
        if call and call.receiver and _FLUENT.match(call.name):
            node = call.receiver
        elif value != node:
            node = value
        else:
            break
    return node


def _router(file: Code, node: Node) -> int:
    node = _builder(file, node)
    ref, call = file.track(node), call_of(node)
    if not call or call.name != "MapGroup":
        is_application = call is not None and call.name in ("Build", "Create")
        file.add(Router(file.at(node), ref, _NAME, is_assumed=not is_application))
    return ref


def _propagate(file: Code, call: Call) -> None:
    """A builder is not the repository's class, so a method of the repository on it extends it."""
    given = [(0, call.receiver)] if call.receiver else []
    for position, node in (*given, *enumerate(call.arguments)):
        builder = _builder(file, node)
        allocation = call_of(builder)
        is_group = allocation is not None and allocation.name == "MapGroup"
        if (is_group or _is_given(file, builder)) and (callee := file.callee(call.node)):
            file.add(Flow(file.track(builder), file.intern(replace(callee, parameter=position))))


def _is_given(file: Code, node: Node) -> bool:
    """Whether it is a parameter with a builder's type."""
    if node.type != "identifier" or file.locations.ref(node).parameter < 0:
        return False
    return file.qualified(node).endswith(("RouteBuilder", "RouteGroupBuilder"))
