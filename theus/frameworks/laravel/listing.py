"""Follow the chains of calls on the `Route` facade, and the groups that they open."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from inflection import camelize
from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.facts import ANY, METHODS
from theus.entities.routes.listings import Listed, Nesting
from theus.entities.shapes import Call, call_of, entries_of, items_of
from theus.entities.source import Code
from theus.frameworks.laravel.resources import RESOURCE, resource_routes
from theus.frameworks.laravel.spelling import CHAINED, chain_of, inside, plain_path, with_rests
from theus.languages.php.names import resolve
from theus.languages.readers import children, text_of
from theus.model.expressions import CALLED, TYPE

_FACADE, _PACKAGE = "Illuminate.Support.Facades.Route", "composer/laravel/framework"
_USUAL = "App/Http/Controllers"
_CLOSURES = ("anonymous_function", "arrow_function")
_VERBS = {"any": ANY, "redirect": ANY, "permanentRedirect": ANY, "view": "GET"}
_VERBS["inertia"] = "GET"
# These give a route or a collection, whose `get` and `match` declare nothing.
_LOOKUP = re.compile(r"current|get(?!FacadeRoot)[A-Z]")


class Group(NamedTuple):
    prefix: Text = ()
    namespace: str = ""
    name: str = ""
    controller: Node | None = None


class RouteFile:
    def __init__(self, file: Code) -> None:
        self._file, self._own = file, file.place(posixpath.basename(file.path))
        self._is_listing = bool(re.search(r"(?i)(^|/)routes/", file.path))
        self._usual_prefix = "api" if f"/{file.path}".lower().endswith("/routes/api.php") else ""
        self._package = ""

    def read(self, root: Node) -> None:
        stack = [(root, Group())]
        while stack:
            node, group = stack.pop()
            inner = children(node)
            if node.type in CHAINED:
                chain = chain_of(node)
                inner = [n for call in chain for n in (*call.arguments, *call.keywords.values())]
                if chain and self._is_facade(chain[0].receiver):
                    stack += self._follow(chain, group)
                    continue
                for call in chain:
                    self._configure(call)
            elif node.type.startswith(("require", "include")) and inner and self._is_listing:
                self._include(inner[0], group)
            stack += ((child, group) for child in reversed(inner))

    def _is_facade(self, node: Node | None) -> bool:
        if node is None or node.type not in ("name", "qualified_name"):
            return False
        written = text_of(node)
        name = self._file.locations.spelled(resolve(self._file.lowering, written, node, TYPE))
        # The global alias tells nothing by itself.
        self._package = "" if name == _FACADE else _PACKAGE
        return name in (_FACADE, "Route")

    def _configure(self, call: Call) -> None:
        if call.name == "withRouting":
            prefix = self._file.string(call.given(None, "apiPrefix")) or ("api",)
            for node in items_of(call.given(None, "api")):
                self._include(node, Group(prefix))

    def _follow(self, chain: list[Call], group: Group) -> Iterator[tuple[Node, Group]]:
        later = {call.name: call for call in chain}
        for call in chain:
            if _LOOKUP.match(call.name):
                return
            if call.name == "group":
                for key, value in entries_of(call.given(-2, "attributes"))[1].items():
                    group = self._with(group, key, value)
                for body in items_of(call.given(-1, "routes", "callback")):
                    if body.type in _CLOSURES:
                        yield body, group
                    else:
                        self._include(body, group)
            elif RESOURCE.fullmatch(call.name):
                for controller, each in resource_routes(self._file, call, later):
                    handlers = self._method(controller, each.action, group)
                    self._add(call, group, (each.method,), (each.path,), handlers, each.name)
                return
            elif call.name.upper() in METHODS or call.name in (*_VERBS, "match", "fallback"):
                self._route(call, group, later)
                return
            else:
                group = self._with(group, call.name, call.given(0))

    def _with(self, group: Group, key: str, value: Node | None) -> Group:
        if key == "prefix":
            return group._replace(prefix=(*group.prefix, "/", *self._file.string(value)))
        if key == "namespace":
            return group._replace(namespace=inside(group.namespace, self._class_name(value)))
        if key in ("name", "as"):
            return group._replace(name=group.name + (self._file.literal(value) or ""))
        return group._replace(controller=value) if key == "controller" else group

    def _route(self, call: Call, group: Group, later: dict[str, Call]) -> None:
        file, shift = self._file, int(call.name == "match")
        listed = ((file.literal(n) or "").upper() for n in items_of(call.given(0, "methods")))
        methods = tuple(method for method in listed if method in METHODS) if shift else ()
        methods = methods or (_VERBS.get(call.name, ANY if shift else call.name.upper()),)
        path, action = file.string(call.given(shift, "uri")), call.given(shift + 1, "action")
        if call.name == "fallback":
            methods, path, action = ("GET",), ("{fallback*}",), call.given(0)
        if "where" in later:
            path = with_rests(file, path, later["where"])
        if (last := later.get("prefix")) and last.node.end_byte > call.node.end_byte:
            group = group._replace(prefix=(*file.string(last.given(0)), "/", *group.prefix))
        keyed = entries_of(action)[1] if action and action.type.startswith("array") else {}
        action = later["uses"].given(0) if "uses" in later else keyed.get("uses", action)
        own = file.literal(later["name"].given(0) if "name" in later else keyed.get("as"))
        is_served = call.name not in _VERBS or call.name == "any"
        handlers = self._handlers(action, group) if action and is_served else {}
        if path:
            self._add(call, group, methods, path, handlers, own or "")

    def _add(
        self,
        call: Call,
        group: Group,
        verbs: tuple[str, ...],
        path: Text,
        run: dict[str, int],
        name: str,
    ) -> None:
        text, at = plain_path((*group.prefix, "/", *path)), self._file.at(call.node)
        name, usual = name and group.name + name, self._usual_prefix
        self._file.add(
            Listed(at, "laravel", self._own, verbs, text, run, name, usual, self._package)
        )

    def _handlers(self, action: Node, group: Group) -> dict[str, int]:
        if action.type in _CLOSURES:
            return {"*": self._file.handler(action)}
        first, *rest = items_of(action) or [action]
        if rest:
            return self._method(first, self._file.literal(rest[0]) or "", group)
        written = self._file.literal(first) or ""
        if group.controller and written and "@" not in written:
            return self._method(group.controller, written, group)
        return self._method(first, written.partition("@")[2] or "__invoke", group)

    def _method(self, controller: Node | None, name: str, group: Group) -> dict[str, int]:
        if controller is None:
            return {}
        lowering = self._file.lowering
        arena = lowering.arena

        def ref(*classes: int) -> int:
            methods = (arena.member(arena.instance(each), name, CALLED) for each in classes)
            return self._file.named(arena.either(*methods))

        def spelled(namespace: str) -> int:
            *outer, last = inside(namespace, written).strip("/").split("/")
            return arena.member(arena.namespace(".".join(outer)), last, TYPE)

        if controller.type == "class_constant_access_expression":
            owner = children(controller)[0]
            return {"*": ref(resolve(lowering, text_of(owner), owner, TYPE))}
        written = inside(group.namespace, self._class_name(controller).partition("@")[0])
        folder, stem = posixpath.split(self._file.path.removesuffix(".php"))
        module = inside(camelize(posixpath.dirname(folder)).replace("::", "/"), "Http/Controllers")
        likely = (_USUAL, module, f"{_USUAL}/{camelize(stem)}", f"{_USUAL}/{stem.upper()}")
        found = {namespace: ref(spelled(namespace)) for namespace in likely}
        return found | {"": ref(spelled(_USUAL), spelled(""), spelled(module))}

    def _class_name(self, node: Node | None) -> str:
        """As written, since a backslash in a name is no escape."""
        is_plain = self._file.literal(node) is not None
        return re.sub(r"\\+", "/", text_of(self._file.value(node)).strip("'\"")) if is_plain else ""

    def _include(self, node: Node, group: Group) -> None:
        file, call = self._file, call_of(node)
        if call and call.name == "base_path":
            root = re.sub(r"(^|/)(app|bootstrap|routes)/.*", r"\1", file.path, count=1)
            path = root + (file.literal(call.given(0)) or "").lstrip("/")
            child = file.place("../" * file.path.count("/") + path)
        else:
            tail = file.string(node)[-1:]
            child = file.place(tail[0].lstrip("/")) if tail and isinstance(tail[0], str) else 0
        prefix, namespace = plain_path(group.prefix), group.namespace.strip("/")
        file.add(Nesting(file.at(node), self._own, child, prefix, namespace, self._usual_prefix))
