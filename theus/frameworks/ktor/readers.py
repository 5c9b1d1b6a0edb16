"""An extension of `Route` is a router, mounted wherever a block calls it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.facts import ANY, METHODS, Mount, Request, Route, Router
from theus.entities.routes.paths import respelled
from theus.entities.routes.sending import has_path
from theus.entities.shapes import Call, call_of, short_text
from theus.entities.source import Code, Match
from theus.languages.readers import child_of, children, text_of
from theus.model.entity_facts import Ref

_NAME = "ktor"
_VERBS = {method.lower(): method for method in METHODS} | {"webSocket": "GET", "sse": "GET"}
_EXTENSION = re.compile(r"fun\s+(?:<[^()]*>\s*)?Rout(?:e|ing)\.")
_REST = re.compile(r"\{(\w*)\.\.\.\}")
_MAX_DEPTH = 200


def block(file: Code, match: Match) -> None:
    call = call_of(match.node)
    name = text_of(match.node.named_child(0))
    prefix: Text = ()
    method = _VERBS.get(name, ANY)
    for around in _around(match.node):
        if around.type == "function_declaration":
            if not _EXTENSION.search(_head(file, around)):
                return
            router = file.symbol(around.children[-1])
            file.add_once(Router(file.at(around), router, _NAME, is_part=True))
            break
        outer = around if around.type == "call_expression" else None
        outer_name, arguments = _parts(outer) if outer else ("", [])
        if outer_name in _VERBS or outer_name == "handle":
            # This is a handler's own code.
            return
        if outer_name in ("route", "method") and arguments:
            prefix = ("/", *_path(file, arguments[0]), *prefix) if outer_name == "route" else prefix
            verb = text_of(arguments[-1]).removeprefix("HttpMethod.").upper()
            method = verb if method == ANY and verb in METHODS else method
        elif outer_name == "routing" or (outer_name == "install" and _is_routing(arguments)):
            router = file.intern(Ref(site=around.byte_range))
            file.add_once(Router(file.at(around), router, _NAME))
            break
    else:
        return
    at = file.at(whole := _with_lambda(match.node))
    if name in _VERBS or name == "handle":
        if "type_arguments" not in (part.type for part in children(children(match.node)[-1])):
            given = call.given(0, "path") if call else None
            path = (*prefix, "/", *_path(file, given)) if given else prefix
            file.add(
                Route(at, _NAME, router, (method,), path, file.handler(whole), is_template=True)
            )
    elif name != "route" and (callee := match.node.named_child(0)):
        file.add(Mount(at, _NAME, router, file.ref(callee), prefix))


def request(file: Code, call: Call) -> None:
    url = file.string(call.given(0))
    if has_path(url) and "client" in short_text(call.receiver).lower():
        file.add(Request(file.at(call.node), 0, call.name.upper(), url))


def _around(node: Node) -> Iterator[Node]:
    """The functions around a node, and the calls whose block it is in."""
    is_in_block = False
    for _ in range(_MAX_DEPTH):
        if (parent := node.parent) is None:
            return
        node, is_in_block = parent, is_in_block or parent.type == "annotated_lambda"
        if node.type == "function_declaration" or (is_in_block and node.type == "call_expression"):
            is_in_block = False
            yield node


def _parts(node: Node) -> tuple[str, list[Node]]:
    """The name and the arguments of a call. Its block may be a suffix of its own."""
    first = node.named_child(0)
    call = call_of(first if first and first.type == "call_expression" else node)
    return (call.name, call.arguments) if call else (short_text(first), [])


def _with_lambda(node: Node) -> Node:
    above = node.parent
    return above if above and above.type == "call_expression" and above.child(0) == node else node


def _head(file: Code, function: Node) -> str:
    end = (child_of(function, "function_value_parameters") or function).start_byte
    return file.lowering.source[function.start_byte : end].decode(errors="replace")


def _is_routing(arguments: list[Node]) -> bool:
    return bool(arguments) and text_of(arguments[0]) in ("Routing", "RoutingRoot")


def _path(file: Code, node: Node | None) -> Text:
    return respelled(file.string(node), _REST, lambda found: f"{{*{found[1] or 'rest'}}}")
