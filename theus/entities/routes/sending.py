"""Record the facts of a call that sends a request, for the readers of any language."""

import re
from collections.abc import Iterable

from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.facts import ANY, METHODS, PathCall, Request, Wrapper
from theus.entities.shapes import Call, entries_of
from theus.entities.source import Code
from theus.extract.scopes import Scope
from theus.languages.readers import text_of

# As a method: whichever the options that a function was given name.
HANDED_ON = ""
_PATH_NAME = re.compile(r"(?i)(path|url|uri|endpoint|route|resource)$")
_BASE_NAME = re.compile(r"(?i)base|root|host|origin|server")
_RECORDS = ("object", "dictionary")


def has_path(url: Text) -> bool:
    return any(isinstance(piece, str) and "/" in piece for piece in url)


def method_named(file: Code, node: Node | None) -> str:
    method = (file.literal(node) or "").upper()
    return method if method in METHODS else ANY


def options_of(file: Code, node: Node | None) -> dict[str, Node]:
    record = file.value(node)
    return entries_of(record)[1] if record and record.type in _RECORDS else {}


def method_in(file: Code, options: Node | None) -> tuple[str, Node | None]:
    """The method that a record of options names, and the node that does."""
    if (record := file.value(options)) is None:
        return "GET", None
    if record.type not in _RECORDS:
        return HANDED_ON, None
    spread, keyed = entries_of(record)
    if (node := keyed.get("method")) is None:
        return HANDED_ON if spread else "GET", None
    method = method_named(file, node)
    is_open = (method == "GET" and spread) or (method == ANY and "method" in text_of(node))
    return HANDED_ON if is_open else method, node


def send(
    file: Code, node: Node, client: int, url: Node | None, method: str, named_by: Node | None = None
) -> None:
    """A request; and a wrapper, if the URL ends in a parameter of the function around it."""
    if url is None:
        return
    at, text, pieces = file.at(node), file.string(url), file.pieces(url)
    for index, piece in enumerate(pieces):
        if not isinstance(piece, Node) or has_path(text[index + 1 :]):
            continue
        if (found := _parameter(file, piece)) is None or _BASE_NAME.search(text_of(piece)):
            continue
        function, position = found
        method_at = named_by and _parameter(file, named_by)
        method_position = method_at[1] if method_at and method_at[0] == function else -1
        usual = method
        if method_position >= 0:
            scope = file.lowering.scope_at(node.start_byte).function_around(node)
            usual = method_named(file, _default(scope, text_of(named_by)))
        before, after = text[:index], text[index + 1 :]
        file.add(Wrapper(at, function, client, position, before, after, usual, method_position))
        if _PATH_NAME.search(text_of(piece)):
            return
        break
    if any(text):
        file.add(Request(at, client, method or ANY, text))


def note_path_call(file: Code, call: Call) -> None:
    """Any call may be of a wrapper. Only its first two arguments can be a path or a method."""
    arguments = tuple(map(file.string, call.arguments[:2]))
    if any(map(has_path, arguments)) and (function := file.callee(call.node)):
        options = call.given(1 if has_path(arguments[0]) else 2)
        method = method_in(file, options)[0] or ANY
        if "method" in call.keywords:
            method = method_named(file, call.keywords["method"])
        file.add(PathCall(file.at(call.node), file.intern(function), arguments, method))


def first_of(options: dict[str, Node], keys: Iterable[str]) -> Node | None:
    return next((options[key] for key in keys if key in options), None)


def _parameter(file: Code, node: Node) -> tuple[int, int] | None:
    """The function whose parameter a name is, and its position."""
    ref = file.locations.ref(node)
    if ref.parameter < 0:
        return None
    return file.intern(replace(ref, parameter=-1)), ref.parameter


def _default(function: Scope, name: str) -> Node | None:
    return next(
        (each.default for each in function.parameters if text_of(each.pattern) == name), None
    )
