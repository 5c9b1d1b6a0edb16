"""REST framework's routers, which make routes from what a viewset can do."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.facts import Flow, Text
from theus.entities.routes.facts import Condition, Mount, Route, Router, Trait
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code
from theus.extract.scopes import CLASS, Scope
from theus.frameworks.django_urls.regexes import from_regex
from theus.frameworks.python_routers import (
    NAMES,
    RouterReader,
    bases_of,
    decorated,
    given,
    members,
    methods_of,
    name_of,
)
from theus.languages.readers import text_of
from theus.model.entity_facts import Ref

NAME = "django"
ROUTERS = RouterReader(NAME, r"rest_framework\w*\.[\w.]*Router")
# Each standard action's method, and whether it is about one object.
_ACTIONS = {
    "list": ("GET", False),
    "create": ("POST", False),
    "retrieve": ("GET", True),
    "update": ("PUT", True),
    "partial_update": ("PATCH", True),
    "destroy": ("DELETE", True),
}
_OFFERED = {
    "ModelViewSet": tuple(_ACTIONS),
    "ReadOnlyModelViewSet": ("list", "retrieve"),
    "ListModelMixin": ("list",),
    "CreateModelMixin": ("create",),
    "RetrieveModelMixin": ("retrieve",),
    "UpdateModelMixin": ("update", "partial_update"),
    "DestroyModelMixin": ("destroy",),
}
# A viewset's extra actions are on two routers, for paths with a trailing slash and without. These
# are kept in parameters that no class has, so that they do not flow to subclasses as traits do.
_SLOTS = {"/": 1000, "": 1001}
_MAX_NESTING = 6
_VIEWSET = re.compile("viewset|ModelMixin", re.IGNORECASE)


def router(file: Code, call: Call) -> None:
    ROUTERS.make(file, call, _nesting(file, call))


def classes(file: Code, with_actions: list[Scope]) -> None:
    for scope in file.lowering.outline.scopes:
        if scope.kind == CLASS and scope.draft:
            names = " ".join(map(name_of, (scope.node, *bases_of(scope.node))))
            if "Router" in names:
                ROUTERS.derive(file, scope.node)
            elif _VIEWSET.search(names) or scope in with_actions:
                _viewset(file, scope.node, Ref(file.lowering.declared(scope.draft)))


def register(file: Code, call: Call) -> None:
    prefix, viewset = given(call, 0, "prefix"), given(call, 1, "viewset")
    if prefix is None or viewset is None or viewset.type not in NAMES:
        return
    text = file.string(prefix)
    if not any(isinstance(piece, str) for piece in text):
        return
    at, on, path = file.at(call.node), ROUTERS.receiver(file, call.receiver), from_regex(text)
    if not on:
        return
    allocation = call_of(file.value(call.receiver))
    end = "" if allocation and text_of(allocation.given(None, "trailing_slash")) == "False" else "/"
    # The usual basename is the model's, which a viewset is as a rule named after.
    basename = file.literal(given(call, 2, "basename", "base_name"))
    basename = basename or name_of(viewset).lower().removesuffix("viewset")
    member, handler = members(file, viewset), file.ref(viewset)
    for name, (method, is_detail) in _ACTIONS.items():
        route = Route(at, NAME, on, (method,), (*path, "/{pk}" * is_detail + end), handler)
        route.name = f"{basename}-{'detail' if is_detail else 'list'}"
        route.also = (member(name),)
        route.conditions = (Condition(member(name)), Condition(handler, name))
        file.add(route)
    extras = _slot(file, file.locations.ref(viewset), end)
    file.add(Mount(at, NAME, on, extras, path, namespace=f"{basename}-"))


def action(file: Code, call: Call) -> Scope | None:
    """Returns the class that it is in."""
    function = decorated(call.node)
    scope = file.lowering.scope_at(call.node.start_byte).enclosing(CLASS)
    if not (function and scope.draft and file.qualified(call.node).startswith("rest_framework.")):
        return None
    own, name = Ref(file.lowering.declared(scope.draft)), name_of(function)
    path = from_regex(file.string(given(call, 2, "url_path"))) or (name,)
    if text_of(call.given(1, "detail")) == "True":
        path = ("{pk}/", *path)
    name = file.literal(call.given(3, "url_name")) or name.replace("_", "-")
    served = [(call.node, methods_of(file, call.given(0, "methods")) or ("GET",))]
    for node, methods in served + _mapped(function):
        for end in _SLOTS:
            on, handler = _slot(file, own, end), file.symbol(node)
            file.add(Route(file.at(node), NAME, on, methods, (*path, end), handler, name=name))
    return scope


def _mapped(function: Node) -> list[tuple[Node, tuple[str, ...]]]:
    """The `@action.mapping.post` decorators that follow an action."""
    found: list[tuple[Node, tuple[str, ...]]] = []
    start, sibling = f"@{name_of(function)}.mapping.", function.parent
    while sibling and (sibling := sibling.next_named_sibling):
        marks = [each for each in sibling.named_children if each.type == "decorator"]
        if any("action(" in text_of(mark) for mark in marks):
            break
        for mark in marks:
            if (text := text_of(mark).split()[0]).startswith(start):
                found.append((mark, (text.removeprefix(start).upper(),)))
    return found


def _viewset(file: Code, definition: Node, own: Ref) -> None:
    at = file.at(definition)
    for end in _SLOTS:
        file.add(Router(at, _slot(file, own, end), NAME, is_derived=True))
    for base in bases_of(definition):
        qualified = file.qualified(base)
        if not qualified.startswith("rest_framework"):
            file.add(Flow(file.ref(base), file.intern(own)))
            for end in _SLOTS:
                inherited = _slot(file, file.locations.ref(base), end)
                file.add(Mount(at, NAME, _slot(file, own, end), inherited))
        elif offered := _OFFERED.get(qualified.rpartition(".")[2]):
            file.add(Trait(at, file.intern(own), offered))


def _slot(file: Code, viewset: Ref, end: str) -> int:
    return file.intern(replace(viewset, parameter=_SLOTS[end]))


def _nesting(file: Code, allocation: Call | None) -> Text:
    """The prefix of a router of drf-nested-routers, whose parents are in the same file."""
    prefix: Text = ()
    for _ in range(_MAX_NESTING):
        if allocation is None or "Nested" not in allocation.name:
            break
        lookup = file.literal(allocation.given(None, "lookup")) or "nested"
        parent = from_regex(file.string(allocation.given(1, "parent_prefix")))
        prefix = (*parent, f"/{{{lookup}_pk}}" + "/" * bool(prefix), *prefix)
        allocation = call_of(file.value(allocation.given(0, "parent_router")))
    return prefix
