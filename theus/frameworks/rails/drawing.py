"""Follow a routes file as Rails draws it.

Invariant: nothing is run. Both branches of a condition count, and a loop only over a literal list.
"""

import re

from inflection import camelize, pluralize, singularize
from tree_sitter import Node

from theus.entities.facts import HOLE
from theus.entities.routes.facts import ANY, METHODS
from theus.entities.routes.listings import Listed, Nesting
from theus.entities.routes.paths import placeholder
from theus.entities.shapes import Call, entries_of, items_of
from theus.entities.source import Code
from theus.entities.strings import pieces_of
from theus.frameworks.rails.scopes import Options, Resource, RouteScope, inside, under
from theus.languages.readers import children, text_of
from theus.model.expressions import CALLED, TYPE, VALUE

API_ONLY = "rails api_only"
_VARIABLE = re.compile(r"([:*])([A-Za-z_]\w*)")
_VERBS = ("get", "post", "put", "patch", "delete", "options", "match")
_ACTIONS = (
    *(("index", "GET"), ("create", "POST"), ("new", "GET"), ("edit", "GET"), ("show", "GET")),
    *(("update", "PATCH"), ("update", "PUT"), ("destroy", "DELETE")),
)
_HANDED_DOWN = ("only", "except", "via", "to", "action", "param", "path_names")
_MAX_DEPTH, _MAX_STEPS = 100, 200_000


class Drawing:
    def __init__(self, file: Code) -> None:
        self._file, self._steps = file, 0
        self._concerns: dict[str, Node] = {}
        self._methods: dict[str, Node] = {}
        drawn = file.path.removesuffix(".rb").rpartition("config/routes")[2]
        # The modules that a drawn file may stand in, as its own path suggests.
        names = drawn.split("/")[1:]
        spans = ((a, b) for a in range(len(names)) for b in range(a + 1, len(names) + 1))
        self._modules = ["", *("/".join(names[a:b]) for a, b in spans)][:8]
        self._to_routes = "../" * len(names) + "routes/"

    def walk(self, node: Node | None, scope: RouteScope, depth: int = 0) -> None:
        self._steps += 1
        if node is None:
            return
        if depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            self._file.lose("its routes nest or repeat too much to be read in full")
        elif node.type == "method":
            self._methods[text_of(node.child_by_field_name("name"))] = node
        elif node.type == "identifier" and (known := self._methods.get(text_of(node))):
            self.walk(known.child_by_field_name("body"), scope, depth + 10)
        elif node.type == "call":
            name, receiver = map(node.child_by_field_name, ("method", "receiver"))
            given = entries_of(node.child_by_field_name("arguments"))
            self._call(Call(node, None, receiver, text_of(name), *given), scope, depth + 1)
        else:
            for child in children(node):
                self.walk(child, scope, depth + 1)

    def _call(self, call: Call, scope: RouteScope, depth: int) -> None:
        block, name = call.node.child_by_field_name("block"), call.name
        options = dict(scope.options) | call.keywords
        first = self._text(call.given(0), scope)
        if call.receiver and name == "each":
            variable = text_of(block and block.child_by_field_name("parameters")).strip("| ")
            for item in self._texts(call.receiver, scope):
                self.walk(
                    block, scope._replace(variables=(*scope.variables, (variable, item))), depth
                )
        elif call.receiver and call.receiver.type != "identifier":
            self.walk(block, scope, depth)
        elif name in _VERBS or name == "root":
            self._match(call, options, scope)
        elif name in ("resources", "resource"):
            for each in (t for node in call.arguments for t in self._texts(node, scope)):
                inner = self._resource(call, each, options, scope)
                for concern in self._texts(options.get("concerns"), scope):
                    self.walk(self._concerns.get(concern), inner, depth + 10)
                self.walk(block, inner, depth)
        elif name == "concern" and (body := block or call.given(1)):
            self._concerns[first] = body
        elif name == "concerns":
            for concern in (t for node in call.arguments for t in self._texts(node, scope)):
                self.walk(self._concerns.get(concern), scope, depth + 10)
        elif name == "draw" and first:
            child = self._file.place(f"{self._to_routes}{first}.rb")
            self._include(call, scope, child, scope.path, scope.module)
        elif name == "mount":
            self._mount(call, scope)
        elif name in self._methods and not block:
            self.walk(self._methods[name].child_by_field_name("body"), scope, depth + 10)
        elif name not in ("direct", "resolve"):
            self.walk(block, self._entered(call, first, scope), depth)

    def _entered(self, call: Call, first: str, scope: RouteScope) -> RouteScope:
        name, given, resource = call.name, call.keywords, scope.resource
        if resource and name in ("member", "collection", "new"):
            return scope._replace(path=_path_on(resource, name), is_in_resource=False)
        if name == "controller":
            return scope._replace(controller=first)
        if name == "shallow":
            return scope._replace(is_shallow=True)
        if name == "with_options":
            return scope._replace(options=(*scope.options, *given.items()))
        if name not in ("namespace", "scope", "defaults"):
            return scope
        path = self._text(given["path"], scope) if "path" in given else first
        module = self._text(given.get("module"), scope) or (first if name == "namespace" else "")
        shallow = self._text(given.get("shallow_path"), scope) or path
        return scope._replace(
            path=under(scope.path, path),
            shallow_path=under(scope.shallow_path, shallow),
            module=inside(scope.module, module) if module else scope.module,
            controller=self._text(given.get("controller"), scope) or scope.controller,
            is_shallow=_flag(given, "shallow", scope.is_shallow),
            options=(*scope.options, *((k, given[k]) for k in _HANDED_DOWN if k in given)),
        )

    def _resource(self, call: Call, name: str, options: Options, scope: RouteScope) -> RouteScope:
        is_many = call.name == "resources"
        own = self._text(options["path"], scope) if "path" in options else name
        if module := self._text(options.get("module"), scope):
            scope = scope._replace(module=inside(scope.module, module))
        controller = self._text(options.get("controller"), scope)
        controller = controller or (name if is_many else pluralize(name))
        is_shallow = _flag(options, "shallow", scope.is_shallow)
        collection = member = nested = under(scope.path, own)
        if is_many:
            key = self._text(options.get("param"), scope) or "id"
            singular = singularize(self._text(options.get("as"), scope) or name)
            base = under(scope.shallow_path, own) if is_shallow else collection
            member, nested = f"{base}/:{key}", f"{base}/:{singular}_{key}"
        limits = call.keywords if {"only", "except"} & call.keywords.keys() else options
        only, without = (self._texts(limits.get(key), scope) for key in ("only", "except"))
        words = entries_of(options.get("path_names"))[1]
        for action, method in _ACTIONS:
            is_wanted = action not in without and ("only" not in limits or action in only)
            if is_wanted and (is_many or action != "index"):
                path = collection if action in ("index", "create", "new") else member
                is_form = action in ("new", "edit")
                if is_form:
                    path = under(path, self._text(words.get(action), scope) or action)
                unless = API_ONLY if is_form and "only" not in limits else ""
                self._add(call, scope, (method,), path, f"{controller}#{action}", unless)
        return scope._replace(
            path=nested,
            controller=controller,
            is_shallow=is_shallow,
            resource=Resource(controller, collection, member, nested),
            is_in_resource=True,
            options=tuple((key, node) for key, node in scope.options if key in _HANDED_DOWN),
        )

    def _match(self, call: Call, options: Options, scope: RouteScope) -> None:
        paths, to = list(call.arguments), options.get("to")
        if call.name == "root":
            to, paths = to or call.given(0), [call.node]
        elif not paths and (pair := _first_pair(call)):
            paths, to = [pair[0]], pair[1]
        verbs = [call.name.replace("root", "get")]
        verbs = self._texts(options.get("via"), scope) if call.name == "match" else verbs
        methods = tuple(verb.upper() for verb in verbs if verb.upper() in METHODS) or (ANY,)
        base, on = scope.path, self._text(options.get("on"), scope)
        if scope.resource and on:
            base = _path_on(scope.resource, on)
        elif scope.resource and scope.is_in_resource and call.name == "root":
            base = scope.resource.collection
        defaults = entries_of(options.get("defaults"))[1] | options
        for node in paths:
            written = "" if node == call.node else self._text(node, scope)
            given = options.get("path")
            path = self._text(given, scope) if given and given.type != "nil" else written
            is_canonical = written in ("index", "create", "new", "show", "update", "destroy")
            if is_canonical and scope.resource and (on or not scope.is_in_resource):
                path = "" if node.type == "simple_symbol" and "path" not in options else path
            target = self._text(to, scope)
            if "#" not in target and HOLE not in target:
                plain = written.removesuffix("(.:format)").strip("/").replace("-", "_")
                action = target or self._text(defaults.get("action"), scope)
                controller = self._text(defaults.get("controller"), scope) or scope.controller
                if not action and re.fullmatch(r"\w+(/\w+)+", plain):
                    controller, _, plain = plain.rpartition("/")
                target = f"{controller}#{action or plain}"
            elif target.startswith("#"):
                target = scope.controller + target
            self._add(call, scope, methods, under(base, path), target)

    def _mount(self, call: Call, scope: RouteScope) -> None:
        given = call.given(0), call.given(None, "at")
        application, at = given if call.arguments else _first_pair(call) or given
        path = under(scope.path, self._text(at, scope))
        if text_of(application).endswith("Engine"):
            self._include(call, scope, self._file.ref(application), path, "")
        elif at:
            self._add(call, scope, (ANY,), path, "")

    def _include(self, call: Call, scope: RouteScope, child: int, path: str, module: str) -> None:
        at = self._file.at(call.node)
        self._file.add(Nesting(at, scope.listing, child, (_spelled(path),), module))

    def _add(
        self,
        call: Call,
        scope: RouteScope,
        verbs: tuple[str, ...],
        path: str,
        to: str,
        unless: str = "",
    ) -> None:
        controller, _, action = to.partition("#")
        controller = inside(scope.module, controller) if controller and action else ""
        modules = self._modules if controller else ()
        handlers = {each: self._action(inside(each, controller), action) for each in modules}
        at, text = self._file.at(call.node), (_spelled(path),)
        self._file.add(Listed(at, "rails", scope.listing, verbs, text, handlers, unless=unless))

    def _action(self, controller: str, action: str) -> int:
        """An action that only renders its view has no method, and then its class stands for it."""
        arena = self._file.lowering.arena
        *modules, name = map(camelize, controller.strip("/").split("/"))
        owner = arena.member(arena.namespace(".".join(modules)), f"{name}Controller", TYPE | VALUE)
        method = arena.member(arena.instance(owner), action, CALLED)
        return self._file.named(arena.either(method, owner))

    def _text(self, node: Node | None, scope: RouteScope) -> str:
        if node is None or node.type == "nil":
            return ""
        variables = dict(scope.variables)
        pieces = pieces_of(node, self._file.locations.value)
        return "".join(p if isinstance(p, str) else variables.get(text_of(p), HOLE) for p in pieces)

    def _texts(self, node: Node | None, scope: RouteScope) -> list[str]:
        node = self._file.value(node)
        if node and node.type == "call" and text_of(node).endswith(".freeze"):
            node = node.child_by_field_name("receiver")
        return [self._text(item, scope) for item in items_of(node)]


def _first_pair(call: Call) -> tuple[Node, Node] | None:
    """`"path" => target`, which stands among the options."""
    for pair in children(call.node.child_by_field_name("arguments")):
        key, value = map(pair.child_by_field_name, ("key", "value"))
        if key and value and "symbol" not in key.type:
            return key, value
    return None


def _path_on(resource: Resource, place: str) -> str:
    paths = {"member": resource.member, "new": f"{resource.collection}/new"}
    return paths.get(place, resource.collection)


def _flag(options: Options, name: str, usual: bool) -> bool:
    return options[name].type == "true" if name in options else usual


def _spelled(path: str) -> str:
    path = path.replace("(.:format)", "")
    return _VARIABLE.sub(lambda found: placeholder(found[2], is_rest=found[1] == "*"), path)
