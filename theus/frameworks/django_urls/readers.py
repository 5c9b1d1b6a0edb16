"""Which list an entry belongs to depends on the whole file, so there is one reader and no query."""

import re

from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.facts import ANY, Mount, Route, Router
from theus.entities.shapes import Call, call_of, entries_of, items_of
from theus.entities.source import Code
from theus.frameworks.django_urls import viewsets
from theus.frameworks.django_urls.regexes import from_regex, from_route
from theus.frameworks.python_route_lists import RouteLists
from theus.frameworks.python_routers import NAMES, VERBS, given, members, name_of, view_of
from theus.languages.readers import text_of
from theus.model.entity_facts import Ref
from theus.model.expressions import VALUE

_ENTRY = re.compile(r"django\.(?:urls(?:\.conf)?|conf\.urls)\.(path|re_path|url)")
_ENTRY_NAME = re.compile(rb"\b(path|re_path|url)\(")
_LIST_NAME = re.compile(rb"(urlpatterns|ROOT_URLCONF)\b")
_REST_NAME = re.compile(rb"\b(\w*Router|register|action)\(")
_TRANSLATORS = ("_", "gettext_lazy", "pgettext_lazy", "ugettext_lazy")
_MODULE = re.compile(r"\w+(\.\w+)*")


def read_code(file: Code) -> None:
    lists = _Patterns(file)
    if "urls" in file.text or "urlpatterns" in file.text:
        lists.read()
    if any(word in file.text for word in ("rest_framework", "ViewSet", "Viewset")):
        with_actions = []
        for call in lists.calls(_REST_NAME):
            if call.name == "register":
                viewsets.register(file, call)
            elif call.name != "action":
                viewsets.router(file, call)
            elif scope := viewsets.action(file, call):
                with_actions.append(scope)
        viewsets.classes(file, with_actions)


class _Patterns(RouteLists):
    framework = viewsets.NAME

    def read(self) -> None:
        for name in self.nodes(_LIST_NAME):
            self._statement(name)
        for call in self.calls(_ENTRY_NAME):
            if _ENTRY.fullmatch(self.file.qualified(call.node)):
                self.gather(call.node)
        for scope in self.file.lowering.outline.scopes:
            if scope.draft and scope.draft.name.endswith(("urls", "urlpatterns")):
                for result in scope.returns:
                    self.gather(result)

    def is_wrapper(self, call: Call) -> bool:
        return call.name.endswith("patterns") or super().is_wrapper(call)

    def router(self, holder: Node, ref: int, name: str) -> Router:
        if name != "urlpatterns":
            return super().router(holder, ref, name)
        bindings = self.file.lowering.outline.file.names.get("app_name", ())
        values = [origin.value for b in bindings if b.draft for origin in b.draft.origins]
        namespace = self._namespace(values[-1] if values else None)
        return Router(self.file.at(holder), ref, self.framework, namespace=namespace)

    def refs(self, node: Node) -> list[int]:
        call = call_of(node)
        named = call.callee if call else node
        owner = named and named.child_by_field_name("object")
        is_router = owner and name_of(named) in ("urls", "get_urls") and text_of(owner) != "self"
        return super().refs(node) + ([self.file.ref(owner)] if is_router else [])

    def entry(self, router: int, call: Call) -> bool:
        file = self.file
        if (found := _ENTRY.fullmatch(file.qualified(call.node))) is None:
            return False
        written, view = given(call, 0, "route", "regex"), given(call, 1, "view")
        if written is None or view is None:
            return True
        if (translated := call_of(written)) and translated.name in _TRANSLATORS:
            written = translated.given(-1)
        path = (from_route if found[1] == "path" else from_regex)(file.string(written))
        inner = call_of(file.value(view))
        if inner and inner.name.endswith("include"):
            included = inner.given(-1 if inner.name == "decorator_include" else 0, "arg")
            self._include(router, path, included, inner.given(None, "namespace"))
        elif view.type == "tuple" or name_of(view) == "urls":
            self._include(router, path, view, None)
        else:
            self._serve(router, path, call, view)
        return True

    def _statement(self, name: Node) -> None:
        """What is put in `urlpatterns` need have no `path()` in it."""
        around = name.parent
        if around is None:
            return
        if around.type == "attribute" and (call := call_of(around.parent)):
            if call.receiver == name and call.arguments:
                self.gather(call.arguments[-1])
        elif around.child_by_field_name("left") == name and "assignment" in around.type:
            value = around.child_by_field_name("right")
            if value and text_of(name) == "urlpatterns":
                self.gather(value)
            elif value:
                # The root is served as it stands, whatever else includes it.
                root = self.file.intern(Ref(site=name.byte_range))
                self.file.add(Router(self.file.at(name), root, self.framework))
                self._include(root, (), value, None)

    def _include(self, router: int, path: Text, node: Node | None, named: Node | None) -> None:
        if node is None:
            return
        file, lowering, namespace = self.file, self.file.lowering, self._namespace(named)
        parts = items_of(node) if node.type == "tuple" else []
        if len(parts) in (2, 3) and parts[1].type != "call":
            node = parts[0]
            namespace = namespace or self._namespace(parts[-1]) or self._namespace(parts[1])
        if (dotted := file.literal(node)) is not None:
            is_module = _MODULE.fullmatch(dotted)
            children = [self._of_module(lowering.arena.module(dotted))] if is_module else []
        elif node.type in NAMES:
            children = [*self.refs(node), self._of_module(lowering.value(node))]
        else:
            children = [self.inner(node)]
        for child in children:
            file.add(Mount(file.at(node), self.framework, router, child, path, namespace=namespace))

    def _serve(self, router: int, path: Text, call: Call, written: Node) -> None:
        file, at = self.file, self.file.at(call.node)
        view, is_class = view_of(file, written)
        name, handler = file.literal(call.given(3, "name")) or "", file.handler(view)
        served: dict[str, tuple[int, ...]] = {ANY: ()}
        if view and is_class:
            member, allocation = members(file, view), call_of(view.parent and view.parent.parent)
            # A viewset is told which of its actions serves each method.
            actions = entries_of(file.value(allocation and allocation.given(0, "actions")))[1]
            served = {
                method.upper(): (member(file.literal(action) or ""),)
                for method, action in actions.items()
            } or {ANY: tuple(map(member, (*VERBS, "dispatch")))}
        for method, also in served.items():
            file.add(
                Route(at, self.framework, router, (method,), path, handler, name=name, also=also)
            )

    def _of_module(self, module: int) -> int:
        return self.file.named(self.file.lowering.arena.member(module, "urlpatterns", VALUE))

    def _namespace(self, node: Node | None) -> str:
        return f"{name}:" if (name := self.file.literal(node)) else ""
