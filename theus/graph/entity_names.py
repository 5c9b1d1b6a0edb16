"""Find entities as people name them: `table:carts`, `get /carts/:id`, `/carts/42@api`.

Invariant: a path spelled as a route declares it means that route, whatever else would serve it.
"""

import re
from collections.abc import Iterator

from theus.model.graph import KINDS, Node
from theus.model.ids import entity_id
from theus.store.reader import Reader
from theus.store.scans import nodes_of_type
from theus.text.urls import UNKNOWN, RouteTable, has_literal

ANY = "ANY"
_METHODS = "GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|TRACE|CONNECT|ANY|WS|RPC"
_URL = r"(?:https?://[^/\s]+)?(/\S*)"
_REQUEST = re.compile(rf"(?:([a-z]+)\s+)?{_URL}", re.IGNORECASE)
_IN_TEXT = re.compile(rf"(?<![^\s`'\"(])(?:(?:{_METHODS})\s+)?/[^\s`'\",;)]*[\w}}>\]/]", re.I)
_PLACEHOLDER = re.compile(r"\$?\{[^{}]*\}|<[^<>]*>|\[+[^\[\]]*\]+|(?<=[/.-])[:*]\w*[*+?]?")
_REST = re.compile(r"\*|\.\.\.|^<path:|\+$")


def by_short_id(reader: Reader, name: str) -> list[Node]:
    """What `table:carts` and the like mean, with or without the `@folder`."""
    kind, colon, rest = name.removeprefix("entity:").partition(":")
    if not colon or kind not in KINDS["entity"]:
        return []
    if node := reader.node(entity_id(kind, rest)):
        return [node]
    if kind == "route":
        return routes_named(reader, rest)
    nodes = list(entities_of(reader, kind))
    found = [node for node in nodes if node.label == rest]
    return found or [node for node in nodes if node.label.casefold() == rest.casefold()]


def by_scoped_label(reader: Reader, name: str) -> list[Node]:
    """What `build@web` means."""
    ids = (entity_id(kind, name) for kind in KINDS["entity"] if "@" in name)
    return list(filter(None, map(reader.node, ids)))


def routes_named(reader: Reader, name: str) -> list[Node]:
    """The routes that are spelled so, else those that serve the URL."""
    if not _REQUEST.match(name):
        return []
    routes = list(entities_of(reader, "route"))
    rest, at, folder = name.rpartition("@")
    if at and (inside := [route for route in routes if scope_of(route) == folder.strip("/")]):
        name, routes = rest, inside
    if not (request := _REQUEST.fullmatch(name)):
        return []
    method, url = (request[1] or "").upper(), request[2]
    paths = [(route, method_of(route), path_of(route)) for route in routes]
    for shape in (str, _shape, _loose_shape):
        wanted = shape(url)
        alike = [(route, verb) for route, verb, path in paths if shape(path) == wanted]
        for fitting in (method, ANY):
            if found := [route for route, verb in alike if not method or verb == fitting]:
                return found
    return _serving(routes, method, url)


def routes_in(reader: Reader, text: str) -> list[Node]:
    """The routes that a sentence names. One that takes any URL is not named by each."""
    found = (route for name in _IN_TEXT.findall(text) for route in routes_named(reader, name))
    return [route for route in dict.fromkeys(found) if has_literal(path_of(route))]


def hidden_by(reader: Reader, name: str, meant: Node) -> list[str]:
    """A notice for each entity that the name hides, unless the code declares it."""
    if meant.type == "entity" or meant.label != name:
        return []
    own = {edge.target for edge in reader.edges_from(meant.id) if edge.type == "defines"}
    return [
        f"{name} means the {meant.kind}. For the {kind}, write {kind}:{name}."
        for kind in ("table", "service", "env")
        if (hidden := entity_id(kind, name)) not in own and reader.node(hidden)
    ]


def entities_of(reader: Reader, kind: str) -> Iterator[Node]:
    return nodes_of_type(reader, f"entity:{kind}")


def scope_of(entity: Node) -> str:
    """The folder that its id ends in, or ""."""
    return entity.id.removeprefix(entity_id(entity.kind, entity.label))[1:].replace("%25", "%")


def method_of(route: Node) -> str:
    return route.label.partition(" ")[0]


def path_of(route: Node) -> str:
    return route.label.partition(" ")[2]


def reading_order(entity: Node) -> tuple[str, str, list[str], int, str]:
    """By kind, project and name. The routes of one path stand together, reads first."""
    name, place = entity.label, 0
    if entity.kind == "route":
        name, place = _shape(path_of(entity)), _METHODS.find(method_of(entity))
    return entity.kind, scope_of(entity), name.casefold().split("/"), place, entity.id


def pattern_of(entity: Node) -> str:
    """A regular expression for its name, with a route's placeholders in any spelling."""
    if entity.kind != "route":
        return re.escape(entity.label)
    method, _, path = entity.label.partition(" ")
    verb = f"(?:{_METHODS})" if method == ANY else re.escape(method)
    return rf"(?:{verb} +)?" + r"[^/\s`]+".join(map(re.escape, _PLACEHOLDER.split(path)))


def _shape(path: str) -> str:
    return _PLACEHOLDER.sub(lambda found: "{*}" if _REST.search(found[0]) else "{}", path)


def _loose_shape(path: str) -> str:
    return _PLACEHOLDER.sub("{}", path).partition("?")[0].rstrip("/")


def _serving(routes: list[Node], method: str, url: str) -> list[Node]:
    table: RouteTable[Node] = RouteTable()
    for route in routes:
        table.add(method_of(route), path_of(route), route)
    return table.match(method or ANY, _PLACEHOLDER.sub(UNKNOWN, url))
