"""What the routers of Go have in common."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.facts import Flow, Text
from theus.entities.routes.facts import ANY, METHODS, Mount, Route, Router
from theus.entities.routes.registrars import Registrar, Slot
from theus.entities.shapes import Call, bare, call_of
from theus.entities.source import Code
from theus.languages.readers import children, part, text_of
from theus.model.expressions import CALLED

_MAX_WRAPPERS = 12
_CONSTANT = re.compile(r"(?:net/http|.*/fiber(?:/v\d+)?)\.Method(\w+)")
_METHOD = re.compile(r"([A-Z]+)[ \t]+")
_VERSION = re.compile(r"/v\d+(?=\.\w+$)")
_HANDLER_TYPE = re.compile(r"^(?!\[).*Handler|^func")
_NAMES = ("identifier", "selector_expression")


def imported(file: Code, node: Node | None) -> str:
    """A name with its package's path, less the major version."""
    return _VERSION.sub("", file.qualified(node))


def method_of(file: Code, node: Node | None) -> str:
    if constant := _CONSTANT.fullmatch(file.qualified(file.value(node))):
        return constant[1].upper() if constant[1].upper() in METHODS else ANY
    written = file.literal(node) or ""
    return written.upper() if written.isalpha() else ANY


def split_method(pattern: Text, usual: str = ANY) -> tuple[str, Text]:
    """The method that a pattern may start with, and the rest."""
    if pattern and isinstance(pattern[0], str) and (written := _METHOD.match(pattern[0])):
        return written[1], (pattern[0][written.end() :], *pattern[1:])
    return usual, pattern


def handler_of(file: Code, node: Node | None) -> int:
    """A function, or else all that the lines of an inline or wrapped handler name."""
    call = call_of(value := file.value(node))
    if call and call.name == "HandlerFunc" and len(call.arguments) == 1:
        value = file.value(call.arguments[0])
    return 0 if value and value.type == "composite_literal" else file.handler(value)


def serving(file: Code, node: Node) -> tuple[int, ...]:
    """The `ServeHTTP` of a handler that is a value."""
    lowering = file.lowering
    return (file.named(lowering.arena.member(lowering.value(node), "ServeHTTP", CALLED)),)


def receiver_of(file: Code, node: Node | None, *embedded: str) -> int:
    """A router, or a struct that embeds one under one of these names."""
    ref, lowering = file.track(node), file.lowering
    if node and node.type == "identifier" and call_of(file.value(node)) is None:
        for name in embedded:
            file.add(Flow(file.named(lowering.arena.member(lowering.value(node), name)), ref))
    return ref


def assume(file: Code, written: Node, framework: str) -> None:
    """What is declared with a router's type is a router, even if its maker is not found."""
    for ref in holders_of(file, written):
        file.add(Router(file.at(written), ref, framework, is_assumed=True))


def holders_of(file: Code, written: Node) -> list[int]:
    """The parameters, fields and variables that are declared with this type or a pointer to it."""
    typed = written.parent if written.parent and written.parent.type == "pointer_type" else written
    declaration = typed.parent
    if declaration is None:
        return []
    if declaration.type in ("function_declaration", "method_declaration"):
        follow_result(file, typed)
    if declaration.type in ("field_declaration", "var_spec"):
        return file.declared_as(typed)
    function = declaration.parent and declaration.parent.parent
    body = function and part(function, "body")
    if declaration.type != "parameter_declaration" or body is None:
        return []
    scope = file.lowering.scope_at(body.start_byte).function_around(body)
    own = file.locations.function(scope)
    return [
        file.follow(replace(own, parameter=position), parameter.pattern)
        for position, parameter in enumerate(scope.parameters)
        if parameter.type == typed and parameter.pattern
    ]


def follow_result(file: Code, written: Node) -> None:
    """A function with this result hands back its own router, even inside middleware."""
    scope = file.lowering.scope_at(written.start_byte)
    for returned in scope.returns:
        result = file.intern(file.locations.function(scope))
        for node, stripped in wrapped(file, returned):
            if not stripped and not file.locations.is_parameter(node):
                file.add(Flow(file.track(node), result))


def wrapped(file: Code, handler: Node) -> Iterator[tuple[Node, Text]]:
    """Each router that a handler may be or wrap, and what `StripPrefix` cuts off on the way."""
    pending: list[tuple[Node, Text]] = [(handler, ())]
    for node, prefix in pending:
        call = call_of(file.value(node))
        inner = call.arguments if call else []
        if call and file.qualified(call.node) == "net/http.StripPrefix":
            prefix, inner = prefix + file.string(call.given(0)), inner[1:]
        elif call or bare(node).type in _NAMES:
            yield node, prefix
        if len(pending) < _MAX_WRAPPERS:
            pending += [(each, prefix) for each in inner]


def mount_within(file: Code, framework: str, parent: int, handler: Node) -> tuple[int, ...]:
    """Mount the routers that a handler may be or wrap, and return their refs."""
    found = []
    for node, prefix in wrapped(file, handler):
        found.append(child := file.track(node))
        file.add(Mount(file.at(node), framework, parent, child, prefix, is_open=True))
    return tuple(found)


def listed(node: Node | None) -> list[Node]:
    """The items of a slice's literal."""
    return [bare(item) for item in children(node and part(node, "body"))]


def add_route(file: Code, route: Route, call: Call, path: Node, method: Node | None) -> None:
    """Where the path is a parameter, the function around the call is a registrar too."""
    file.add(route)
    function = file.lowering.scope_at(path.start_byte).function_around(path)
    slots = {
        text_of(each.pattern): Slot(text_of(each.pattern), position)
        for position, each in enumerate(function.parameters)
    }
    if text_of(path) not in slots or not file.locations.is_parameter(path):
        return
    handlers = [p for p in function.parameters if _HANDLER_TYPE.search(text_of(p.type))]
    if handlers:
        file.add(
            Registrar(
                route.at,
                route.framework,
                file.intern(file.locations.function(function)),
                slots.get(text_of(call.receiver), route.router),
                slots[text_of(path)],
                False,
                (),
                (),
                r"(?<=/):(?P<name>\w+)(?P<kind>)",
                slots[text_of(handlers[-1].pattern)],
                slots.get(text_of(method)),
                route.methods,
                ANY,
                "",
                None,
            )
        )
