"""Attribute routing."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.controllers import Action, Controller
from theus.entities.routes.facts import ANY, METHODS
from theus.entities.routes.paths import respelled
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code, Match
from theus.languages.readers import children, text_of

_TOKEN = re.compile(r"(?i)\[(?:controller|action|area)\]")
_NO_ACTION = frozenset(("static", "override", "NonAction"))


def controller(file: Code, match: Match) -> None:
    node, name = match.node, text_of(match.node.child_by_field_name("name"))
    marks, ref, bases = _attributes(node), file.symbol(node), file.bases(node)
    named = [name, *(mark.name for mark in marks)]
    named += [text_of(part) for part in children(node) if part.type == "base_list"]
    if not any("Controller" in word or "EndpointBase" in word for word in named):
        return
    prefixes = [t for m in marks if m.name in ("Route", "RoutePrefix") and (t := _path(file, m))]
    tokens = {"[controller]": name.removesuffix("Controller") or name, "[action]": ""}
    for mark in marks:
        if mark.name == "Area" and (area := file.literal(mark.given(0))):
            tokens["[area]"] = area
    overrides = {}
    for member in children(node.child_by_field_name("body")):
        if member.type != "method_declaration" or "public" not in _modifiers(member):
            continue
        own, at, handler = _attributes(member), file.at(member), file.symbol(member)
        renamed = (file.literal(mark.given(0)) for mark in own if mark.name == "ActionName")
        written = text_of(member.child_by_field_name("name")).removesuffix("Async")
        action = next(renamed, None) or written
        is_marked = any(mark.name == "Route" or _verbs(file, mark) for mark in own)
        words = {*_modifiers(member), *(mark.name for mark in own)}
        if not is_marked and (words & _NO_ACTION or written == "Dispose"):
            overrides[action] = at, handler
            continue
        for methods, path in _selectors(file, own):
            is_absolute = str(path[0]).startswith("/") if path else False
            file.add(Action(at, ref, action, methods, path, handler, is_absolute))
    is_idle = "abstract" in _modifiers(node) or any(m.name == "NonController" for m in marks)
    is_idle = is_idle or any(part.type == "type_parameter_list" for part in children(node))
    at = file.at(node)
    file.add(Controller(at, "aspnet", ref, bases, prefixes, is_idle, tokens, overrides, True))


def _selectors(file: Code, marks: list[Call]) -> Iterator[tuple[tuple[str, ...], Text | None]]:
    """A verb without a template goes with each `[Route]`, or else with the class's own."""
    routes: list[Text | None] = [_path(file, mark) for mark in marks if mark.name == "Route"]
    loose, is_routed = list[str](), False
    for mark in marks:
        if verbs := _verbs(file, mark):
            if (path := _path(file, mark)) is None:
                loose += verbs
            else:
                is_routed = True
                yield verbs, path
    if routes or loose or not is_routed:
        yield from ((tuple(loose) or (ANY,), path) for path in routes or [None])


def _verbs(file: Code, mark: Call) -> tuple[str, ...]:
    if mark.name == "AcceptVerbs":
        names = [(file.literal(node) or "").upper() for node in mark.arguments]
    else:
        names = [mark.name[4:].upper()] if mark.name.startswith("Http") else []
    return tuple(name for name in names if name in METHODS)


def _path(file: Code, mark: Call) -> Text | None:
    node = mark.given(None if mark.name == "AcceptVerbs" else 0, "template", "Route")
    if node is None:
        return None
    if (call := call_of(node)) and call.name == "nameof":
        return (text_of(call.given(0)).rpartition(".")[2],)
    pieces = list(respelled(file.string(node), _TOKEN, lambda token: token[0].lower()))
    if pieces and isinstance(pieces[0], str):
        pieces[0] = pieces[0].removeprefix("~")
    return tuple(pieces)


def _modifiers(node: Node) -> list[str]:
    return [text_of(part) for part in node.children if part.type == "modifier"]


def _attributes(node: Node) -> list[Call]:
    found = []
    for group in (part for part in children(node) if part.type == "attribute_list"):
        for mark in children(group):
            name = text_of(mark.child_by_field_name("name")).rpartition(".")[2]
            call = call_of(mark) or Call(mark, None, None, "", [], {})
            found.append(call._replace(name=name.removesuffix("Attribute")))
    return found
