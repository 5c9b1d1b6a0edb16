import re

from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.facts import ANY, Client, Request, Route, Router
from theus.entities.routes.paths import placeholder, respelled
from theus.entities.routes.sending import has_path
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code, Match
from theus.frameworks import go_handlers
from theus.model.entity_facts import Ref

_NAME = "go_http"
_WILDCARD = re.compile(r"\{(\w+)\.\.\.\}|\{\$\}")
_HOST = re.compile(r"^[\w.-]+(?=/)")
_BUILDERS = {"NewRequest": 0, "NewRequestWithContext": 1}


def router(file: Code, match: Match) -> None:
    if file.qualified(match.node) == "net/http.NewServeMux":
        file.add(Router(file.at(match.node), file.track(match.node), _NAME))


def typed(file: Code, match: Match) -> None:
    if file.qualified(match.node) == "net/http.ServeMux":
        if (literal := match.node.parent) and literal.type == "composite_literal":
            file.add(Router(file.at(literal), file.track(literal), _NAME))
        else:
            go_handlers.assume(file, match.node, _NAME)


def result(file: Code, match: Match) -> None:
    go_handlers.follow_result(file, match.node)


def route(file: Code, call: Call) -> None:
    at = file.at(call.node)
    if len(call.arguments) != 2:
        return
    if file.qualified(file.value(call.receiver)) in ("net/http", "net/http.DefaultServeMux"):
        mux = file.intern(Ref(site=call.node.byte_range))
        file.add(Router(at, mux, _NAME))
    else:
        mux = go_handlers.receiver_of(file, call.receiver, "ServeMux")
    pattern, given = call.arguments
    method, path = _pattern(file, pattern)
    inner = go_handlers.mount_within(file, _NAME, mux, given) if call.name == "Handle" else ()
    handler, also = go_handlers.handler_of(file, given), go_handlers.serving(file, given)
    file.add(Route(at, _NAME, mux, (method,), path, handler, also=also, unless=inner))


def _pattern(file: Code, node: Node) -> tuple[str, Text]:
    """`[METHOD ][HOST]/PATH`. A path that ends in a slash takes all that is under it."""
    method, text = _leading_method(file, node), file.string(node)
    method, text = go_handlers.split_method(text if method == ANY else text[1:], method)
    pieces = list(text)
    if pieces and isinstance(first := pieces[0], str):
        pieces[0] = _HOST.sub("", first.lstrip())
    if pieces and pieces != ["/"] and isinstance(last := pieces[-1], str) and last.endswith("/"):
        pieces[-1] = last + placeholder("rest", is_rest=True)
    return method, respelled(tuple(pieces), _WILDCARD, _spell)


def _leading_method(file: Code, pattern: Node) -> str:
    """The method in `http.MethodGet + " /carts"`."""
    while left := pattern.child_by_field_name("left"):
        pattern = left
    return go_handlers.method_of(file, pattern) if pattern.type == "selector_expression" else ANY


def _spell(found: re.Match[str]) -> str:
    return placeholder(found[1], is_rest=True) if found[1] else ""


def client(file: Code, match: Match) -> None:
    if file.qualified(match.node) != "net/http.Client":
        return
    if (literal := match.node.parent) and literal.type == "composite_literal":
        file.add(Client(file.at(literal), file.track(literal)))
    else:
        for ref in go_handlers.holders_of(file, match.node):
            file.add(Client(file.at(match.node), ref))


def request(file: Code, call: Call) -> None:
    at = file.at(call.node)
    if not call.arguments:
        return
    owner = file.qualified(file.value(call.receiver))
    if (first := _BUILDERS.get(call.name)) is not None:
        if owner in ("net/http", "net/http/httptest"):
            method = go_handlers.method_of(file, call.given(first))
            file.add(Request(at, 0, method, file.string(call.given(first + 1))))
        return
    method, url = call.name.removesuffix("Form").upper(), file.string(call.given(0))
    maker = call_of(file.value(call.receiver))
    is_test_client = maker and maker.name == "Client" and _is_test_server(file, maker.receiver)
    if is_test_client or owner in ("net/http", "net/http.DefaultClient"):
        file.add(Request(at, 0, method, url))
    elif has_path(url):
        file.add(Request(at, file.track(call.receiver), method, url))


def _is_test_server(file: Code, node: Node | None) -> bool:
    return file.qualified(file.value(node)).startswith("net/http/httptest.New")
