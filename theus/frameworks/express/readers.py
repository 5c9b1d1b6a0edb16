import re
from typing import NamedTuple

from tree_sitter import Node

from theus.entities.facts import At, Flow, Text
from theus.entities.routes.facts import ANY, METHODS, Mount, Route, Router
from theus.entities.shapes import Call, bare, call_of, items_of
from theus.entities.source import Code, Match
from theus.entities.strings import is_string
from theus.frameworks.express.loops import unrolled
from theus.frameworks.express.paths import paths_of
from theus.languages.readers import text_of

NAME = "express"
MAKERS = re.compile(
    r"express(\.default)?(\.Router)?|express-promise-router(\.default)?"
    r"|@?hono(/[\w/-]+)?\.(OpenAPI)?Hono"
)
_TYPES = re.compile(
    r"express(-serve-static-core)?(\.default)?\.(Express|Application|I?Router)|hono\.Hono"
)
# These return what they are called on.
_CHAINED = {
    *map(str.lower, METHODS),
    "all",
    "use",
    "param",
    "set",
    "enable",
    "disable",
    "engine",
} | {*("on", "onError", "notFound", "openapi", "doc", "route")}
_FUNCTIONS = ("arrow_function", "function_expression")
_NAMES = ("identifier", "member_expression")
_CODE = (*_FUNCTIONS, *_NAMES, "call_expression", "subscript_expression", "ternary_expression")
# Only its name tells a prefix of another file from a middleware.
_PREFIX_NAME = re.compile(r"(?i:path|prefix|url|uri|base|root|endpoint)$|(^|\.)[A-Z][A-Z_\d]+$")
_GOES_ON = re.compile(rb"\s*\.")
_MAX_CHAIN = 200
_ANYWHERE = At("", 1, 1)


class _Chain(NamedTuple):
    start: Node | None
    path: Node | None
    length: int


def router(file: Code, match: Match) -> None:
    if MAKERS.fullmatch(maker := file.qualified(match.node)):
        is_part = "router" in maker.lower()
        file.add(Router(file.at(match.node), file.track(match.node), NAME, is_part=is_part))


def handed(file: Code, match: Match) -> None:
    """A file may do no more than pass an application on."""
    file.track(match.node)


def mount(file: Code, call: Call) -> None:
    if call.receiver is None or not call.arguments:
        return
    parent, _ = _start(file, call)
    for first, *rest in unrolled(file, call):
        has_prefix = bool(rest) and _is_path(file, first)
        prefixes = paths_of(file, first) if has_prefix else [()]
        for given in _code(file, rest if has_prefix else [first, *rest]):
            if given.type not in _FUNCTIONS:
                for prefix in prefixes:
                    file.add(Mount(file.at(call.node), NAME, parent, file.track(given), prefix))


def route(file: Code, call: Call) -> None:
    if call.receiver is None or not call.arguments:
        return
    if len(call.arguments) == 1 and not _may_take_handler(file, call.receiver):
        return
    owner, shared_path = _start(file, call)
    if not owner:
        return
    # Hono adds a leading slash that is left out.
    at, is_lenient = file.at_name(call), "new Hono" in file.text
    methods = (ANY if call.name == "all" else call.name.upper(),)
    for arguments in unrolled(file, call):
        path, *given = [shared_path, *arguments] if shared_path else arguments
        code = _code(file, given)
        paths = (
            [each for each in paths_of(file, path) if is_lenient or _is_plausible(each)]
            if code
            else []
        )
        if paths:
            handler, middleware = _handlers(file, code)
            for each in paths:
                file.add(Route(at, NAME, owner, methods, each, handler, also=middleware))


def router_of(file: Code, call: Call) -> int:
    return _start(file, call)[0] if call.receiver else 0


def _may_take_handler(file: Code, receiver: Node) -> bool:
    """Only what `route()` gives takes a handler alone: `app.get("port")` reads a setting."""
    inner = call_of(file.value(receiver))
    return inner is not None and inner.name in _CHAINED


def _start(file: Code, call: Call) -> tuple[int, Node | None]:
    """The router that a chain of calls starts from, and the path of a `route()` on the way."""
    node, path, length = _chain(file, call.receiver or call.node)
    if length >= _MAX_CHAIN:
        file.lose(f"a chain of calls is followed for at most {_MAX_CHAIN} links")
    if node is None or length >= _MAX_CHAIN:
        return 0, None
    owner = file.track(node)
    # To find a node's parent costs by its depth, which in a chain is the chain's length.
    if not path and not _GOES_ON.match(file.lowering.source, call.node.end_byte):
        around = call.node.parent
        if around and around.type not in ("expression_statement", "member_expression"):
            file.add(Flow(owner, file.track(call.node)))
    _describe(file, bare(node), owner)
    return owner, path


def _chains(file: Code) -> dict[int, _Chain]:
    """Those that were walked so far, by the id of their last link."""
    return {}


def _chain(file: Code, node: Node) -> _Chain:
    """Each link asks, so each is walked only once."""
    known = file.once(_chains)
    links: dict[int, Node | None] = {}
    while node.id not in known and node.id not in links:
        inner = node if node.type == "call_expression" else file.value(node) or node
        callee = inner.child_by_field_name("function")
        receiver = callee and callee.child_by_field_name("object")
        name = text_of(callee.child_by_field_name("property")) if callee else ""
        shared = call_of(inner) if name == "route" else None
        # Given a router too, it mounts that.
        shared = shared if shared and len(shared.arguments) == 1 else None
        if receiver is None or not (shared or name in _CHAINED):
            known[node.id] = _Chain(node, None, 0)
        else:
            links[node.id], node = shared and shared.given(0), receiver
    # A variable that is made from itself has no start.
    chain = known.get(node.id, _Chain(None, None, 0))
    for link, path in reversed(links.items()):
        chain = known[link] = _Chain(chain.start, path or chain.path, chain.length + 1)
    return chain


def _describe(file: Code, node: Node, ref: int) -> None:
    """Say what a receiver may be, where it is not made on the spot."""
    allocation = call_of(file.locations.value(node, first=True) or node)
    if allocation and (
        allocation.name == "basePath" or MAKERS.fullmatch(file.qualified(allocation.node))
    ):
        return
    if allocation or text_of(node.child_by_field_name("object")) == "this":
        file.add_once(Router(_ANYWHERE, ref, NAME, is_copy=True))
    if allocation or node.type not in _NAMES:
        return
    # What is handed in from an unknown place is a router if its type or its name says so.
    written = file.locations.declared_type(node)
    if _TYPES.fullmatch(written):
        file.add_once(Router(_ANYWHERE, ref, NAME, is_assumed=True))
    elif not written and text_of(node) in ("app", "router") and file.locations.is_parameter(node):
        file.add_once(Router(_ANYWHERE, ref, NAME, is_assumed=True, package="npm/express"))


def _is_path(file: Code, node: Node) -> bool:
    value = file.value(node) or node
    if value.type == "array":
        return any(is_string(item) for item in items_of(value))
    if value.type == "regex" or any(isinstance(piece, str) for piece in file.string(node)):
        return True
    return value.type == "binary_expression" or (
        node.type in _NAMES and bool(_PREFIX_NAME.search(text_of(node)))
    )


def _is_plausible(path: Text) -> bool:
    first = next((piece for piece in path if piece != ""), "/")
    return first.startswith(("/", "{")) if isinstance(first, str) else any(path)


def _code(file: Code, arguments: list[Node]) -> list[Node]:
    """The handlers, middleware and routers among arguments, which may be in lists."""
    found: list[Node] = []
    for argument in arguments:
        given = argument.named_child(0) if argument.type == "spread_element" else argument
        value = file.value(given)
        found += items_of(value if value and value.type == "array" else given)
    return [node for node in found if node.type in _CODE or node.type == "new_expression"]


def _handlers(file: Code, code: list[Node]) -> tuple[int, tuple[int, ...]]:
    """The last one, out of its wrappers, and all else that is run."""
    *before, last = map(_unbound, code)
    for _ in range(_MAX_CHAIN):
        wrapper = call_of(last)
        if wrapper is None or len(wrapper.arguments) != 1:
            break
        inner = _unbound(wrapper.arguments[0])
        if inner.type not in (*_FUNCTIONS, *_NAMES) and call_of(inner) is None:
            break
        before, last = [*before, last], inner
    refs = (
        file.handler(node) if node.type in _FUNCTIONS else _named(file, node) for node in before
    )
    local = file.value(last)
    # A local variable has no symbol, so the call that gives its value stands for it.
    is_unnamed = call_of(local) and file.locations.ref(last).site
    return file.handler(local if is_unnamed else last), tuple(filter(None, refs))


def _named(file: Code, node: Node) -> int:
    """Of `allow("admin")`, it is `allow`."""
    call = call_of(node)
    return file.ref(call.callee if call else node)


def _unbound(node: Node) -> Node:
    call = call_of(node)
    return bare(call.receiver) if call and call.name == "bind" and call.receiver else node
