"""What Python's web frameworks have in common: router classes, views, and lists of methods."""

import re
from collections.abc import Callable

from tree_sitter import Node

from theus.entities.facts import Flow, Text
from theus.entities.locations import origins_of
from theus.entities.routes.facts import ANY, Condition, Mount, Router, Trait
from theus.entities.shapes import Call, bare, call_of, items_of
from theus.entities.source import Code
from theus.extract.scopes import CLASS, Scope
from theus.languages.readers import text_of
from theus.model.expressions import CALLED, VALUE

VERBS = ("get", "post", "put", "patch", "delete")
NAMES = ("identifier", "attribute")
_MAX_WRAPPERS = 8


class RouterReader:
    """One framework's routers. `classes` matches the imported names of those that it offers."""

    def __init__(self, framework: str, classes: str) -> None:
        self._framework, self._is_class = framework, re.compile(classes).fullmatch

    def make(self, file: Code, call: Call, prefix: Text, namespace: str = "") -> int:
        """A call that makes a router if it calls one of the classes, or a subclass of one."""
        at, allocation = file.at(call.node), file.track(call.node)
        router = Router(at, allocation, self._framework, prefix, namespace=namespace)
        router.is_part = call.name.endswith(("Router", "Blueprint"))
        if not self._is_class(file.qualified(call.node)):
            router.conditions = (Condition(file.ref(call.callee), self._framework),)
            # The routes that the class declares on `self` are those of each instance.
            file.add(Mount(at, self._framework, allocation, file.ref(call.callee)))
        file.add(router)
        return allocation

    def derive(self, file: Code, definition: Node) -> None:
        """A subclass stands in for those of its instances whose making is not seen."""
        scope, at = class_scope(file, definition), file.at(definition)
        own = file.declared(scope.draft) if scope and scope.draft else 0
        for base in bases_of(definition):
            if self._is_class(file.qualified(base)):
                file.add(Trait(at, own, (self._framework,)))
                file.add(Router(at, own, self._framework, is_assumed=True))
            else:
                file.add(Flow(file.ref(base), own))

    def receiver(self, file: Code, node: Node | None) -> int:
        """What a route or another router is put on."""
        if node is None:
            return 0
        if text_of(node) == "self":
            around = file.lowering.scope_at(node.start_byte).enclosing(CLASS)
            return file.declared(around.draft) if around.draft else 0
        ref = file.track(node)
        if file.locations.ref(node).parameter >= 0 and self._is_class(file.qualified(node)):
            file.add(Router(file.at(node), ref, self._framework, is_assumed=True))
        return ref


def bases_of(definition: Node) -> list[Node]:
    listed = definition.child_by_field_name("superclasses")
    given = listed.named_children if listed else []
    plain = (
        base.child_by_field_name("value") if base.type == "subscript" else base for base in given
    )
    return [base for base in plain if base and base.type in NAMES]


def class_scope(file: Code, definition: Node) -> Scope | None:
    body = definition.child_by_field_name("body") or definition
    scope: Scope | None = file.lowering.scope_at(body.start_byte)
    while scope and scope.node != definition:
        scope = scope.parent
    return scope


def decorated(call: Node) -> Node | None:
    """The function or class that a call is a decorator of."""
    around = call.parent.parent if call.parent and call.parent.type == "decorator" else None
    return around and around.child_by_field_name("definition")


def name_of(node: Node | None) -> str:
    """That of a definition, or the last of a chain of names."""
    if node is None or node.type == "identifier":
        return text_of(node)
    return text_of(node.child_by_field_name("name") or node.child_by_field_name("attribute"))


def members(file: Code, owner: Node) -> Callable[[str], int]:
    """Refs to the members, inherited ones too, of a class that is named or defined there."""
    lowering = file.lowering
    scope = class_scope(file, owner) if owner.type == "class_definition" else None
    whole = lowering.declared(scope.draft) if scope and scope.draft else lowering.value(owner)
    return lambda name: file.named(lowering.arena.member(whole, name, CALLED | VALUE))


def view_of(file: Code, node: Node | None) -> tuple[Node | None, bool]:
    """The view inside its wrappers, and whether it is a class's `as_view()`."""
    for _ in range(_MAX_WRAPPERS):
        call = call_of(file.value(node))
        if call is None:
            break
        if call.name == "as_view":
            return call.receiver, True
        inner = call.given(0)
        # A factory may be given a model or a setting, which is no view.
        if inner is None or inner.type not in (*NAMES, "call") or name_of(inner)[:1].isupper():
            break
        node = inner
    return node, False


def methods_of(file: Code, listed: Node | None) -> tuple[str, ...]:
    """`ANY` for a list that this file does not spell, and none where there is no list."""
    if listed is None or listed.type == "none":
        return ()
    named = [
        name_of(item) if "HTTPMethod." in text_of(item) else file.literal(item)
        for item in items_of(file.value(listed))
    ]
    return tuple(dict.fromkeys(name.upper() for name in named if name)) if all(named) else (ANY,)


def alternatives(file: Code, node: Node | None) -> list[Node]:
    """For the variable of a loop over a list, the list's items. Anything else is itself."""
    if node is None:
        return []
    if node.type == "identifier":
        binding, _ = file.lowering.names.lookup(text_of(node), node.start_byte, VALUE)
        loops = [o for o in origins_of(binding) if o.via == "element" and not o.steps]
        if above := [o.value for o in loops if o.value and o.value.end_byte < node.start_byte]:
            return items_of(file.value(above[-1]))
    return [bare(node)]


def given(call: Call, position: int | None, *keywords: str) -> Node | None:
    """An argument, unless it is `None`, or is unpacked and so says nothing."""
    node = call.given(position, *keywords)
    return None if node is None or node.type in ("none", "list_splat", "dictionary_splat") else node
