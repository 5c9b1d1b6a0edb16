"""A controller is a router, mounted on its module, which may be on a branch of `RouterModule`."""

from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.facts import HOLE
from theus.entities.routes.bases import BasePath, Versioning
from theus.entities.routes.facts import ANY, METHODS, Mount, Route, Router
from theus.entities.shapes import Call, call_of, entries_of, items_of
from theus.entities.source import Code, Match
from theus.frameworks.express.paths import paths_of
from theus.languages.readers import text_of

_NAME = "nestjs"
_VERBS = {method.title(): method for method in METHODS} | {"All": ANY, "Sse": "GET"}
_MAX_BRANCHES = 500


def controller(file: Code, match: Match) -> None:
    call, body = _own_call(file, match.node), _class_body(match.node)
    if call is None or body is None:
        return
    own, prefixes = file.symbol(body), paths_of(file, _path(file, call.given(0)))
    # A router has one prefix, so each of several is a router.
    for prefix in prefixes:
        file.add(Router(file.at(match.node), own, _NAME, prefix))
    shared = _field(file, call.given(0), "version")
    for method, decorators in _methods(body):
        version = next((each.given(0) for each in decorators if each.name == "Version"), shared)
        versions = _versions(file, version)
        for verb in decorators:
            if verb.name in _VERBS and _own_call(file, verb.node):
                at, methods = file.at(verb.node), (_VERBS[verb.name],)
                handler = file.symbol(method.child_by_field_name("name") or method)
                for path in paths_of(file, verb.given(0)):
                    file.add(Route(at, _NAME, own, methods, path, handler, versions=versions))


def module(file: Code, match: Match) -> None:
    call, body = _own_call(file, match.node), _class_body(match.node)
    listed = call and _field(file, call.given(0), "controllers")
    if body and listed:
        at, own = file.at(match.node), file.symbol(body)
        file.add(Router(at, own, _NAME))
        for each in items_of(file.value(listed)):
            file.add(Mount(at, _NAME, own, file.ref(each)))


def application(file: Code, match: Match) -> None:
    """One without a prefix keeps its controllers from the prefix of another in the project."""
    call = _own_call(file, match.node)
    if call and call.name == "create":
        file.add(BasePath(file.at(match.node), _NAME))


def global_prefix(file: Code, call: Call) -> None:
    if not call.arguments:
        return
    excluded = items_of(file.value(_field(file, call.given(1), "exclude")))
    exempt = tuple(path for each in excluded for path in paths_of(file, _path(file, each)))
    for prefix in paths_of(file, call.given(0)):
        file.add(BasePath(file.at(call.node), _NAME, prefix, exempt))


def versioning(file: Code, call: Call) -> None:
    options = call.given(0)
    kind, mark = (_field(file, options, key) for key in ("type", "prefix"))
    if options is None or text_of(kind).endswith("URI"):
        usual = _versions(file, _field(file, options, "defaultVersion"))
        file.add(
            Versioning(file.at(call.node), _NAME, file.literal(mark) or "" if mark else "v", usual)
        )


def tree(file: Code, match: Match) -> None:
    if (call := _own_call(file, match.node)) and (listed := file.value(call.given(0))):
        _branches(file, listed)


def routes(file: Code, match: Match) -> None:
    """A tree that another file registers."""
    if (
        file.qualified(match.get("type")).startswith("@nestjs/")
        and "RouterModule." not in file.text
    ):
        _branches(file, match.node)


def _branches(file: Code, listed: Node) -> None:
    waiting = [(0, each) for each in items_of(listed)]
    for _ in range(_MAX_BRANCHES):
        if not waiting:
            break
        parent, item = waiting.pop()
        at, own = file.at(item), file.ref(item)
        if parent:
            file.add(Mount(at, _NAME, parent, own))
        if path := _field(file, item, "path"):
            for prefix in paths_of(file, path):
                file.add(Router(at, own, _NAME, prefix))
            for key in ("module", "children"):
                waiting += [(own, each) for each in items_of(file.value(_field(file, item, key)))]
    if waiting:
        file.lose(f"a tree of modules is followed for at most {_MAX_BRANCHES} branches")


def _versions(file: Code, given: Node | None) -> tuple[str, ...]:
    return tuple(
        "" if text_of(each) == "VERSION_NEUTRAL" else file.literal(each) or HOLE
        for each in items_of(file.value(given))
    )


def _own_call(file: Code, node: Node) -> Call | None:
    return call_of(node) if file.qualified(node).startswith("@nestjs/") else None


def _field(file: Code, record: Node | None, key: str) -> Node | None:
    value = file.value(record)
    return entries_of(value)[1].get(key) if value and value.type == "object" else None


def _path(file: Code, given: Node | None) -> Node | None:
    value = file.value(given)
    return _field(file, value, "path") if value and value.type == "object" else given


def _class_body(call: Node) -> Node | None:
    holder = call.parent and call.parent.parent
    holder = holder and (holder.child_by_field_name("declaration") or holder)
    body = holder and holder.child_by_field_name("body")
    return body if body and body.type == "class_body" else None


def _methods(body: Node) -> Iterator[tuple[Node, list[Call]]]:
    """With their decorators, which TypeScript's grammar has before them and JavaScript's inside."""
    waiting: list[Node] = []
    for member in body.named_children:
        if member.type == "decorator":
            waiting.append(member)
        elif member.type != "comment":
            waiting += member.children_by_field_name("decorator")
            yield member, [call for each in waiting if (call := call_of(each.named_child(0)))]
            waiting = []
