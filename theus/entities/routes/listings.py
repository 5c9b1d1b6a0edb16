"""Files that list routes, and that include each other under a prefix and a namespace."""

from collections import defaultdict
from collections.abc import Iterator

from theus.entities.fact_index import FactIndex, Found
from theus.entities.facts import EntityFact, Text
from theus.entities.routes.facts import Route
from theus.entities.routes.paths import joined, with_and_without

_MAX_PLACES, _MAX_DEPTH = 16, 8


class Listed(EntityFact):
    """A route in the file or class `listing`. Optional parts of `path` stand in parentheses.

    Its file cannot know the namespace that it is included under, so `handlers` has a ref for each
    likely one, or under `*` for any. It stands under `usual_prefix` if nothing includes it.
    """

    framework: str
    listing: int
    methods: tuple[str, ...]
    path: Text
    handlers: dict[str, int]
    name: str = ""
    usual_prefix: str = ""
    package: str = ""
    # A `Switch` that takes it away.
    unless: str = ""


class Nesting(EntityFact):
    """The listing `parent` takes in `child`. A namespace has `/` between its names."""

    parent: int
    child: int
    prefix: Text
    namespace: str = ""
    # That of `parent`.
    usual_prefix: str = ""


class Switch(EntityFact):
    """A setting that is on in the project around this file."""

    name: str


def routes(facts: FactIndex) -> Iterator[Found[Route]]:
    includers: dict[str, list[Found[Nesting]]] = defaultdict(list)
    for file, each in facts.each(Nesting):
        if child := file[each.child].location:
            includers[child].append(Found(file, each))
    known: dict[str, list[tuple[str, str]]] = {}

    def places(listing: str, depth: int = 0) -> list[tuple[str, str]]:
        if listing not in known and depth < _MAX_DEPTH:
            known[listing] = []
            found = (
                (joined(outer, file.text(each.prefix)), f"{around}/{each.namespace}".strip("/"))
                for file, each in includers.get(listing, ())
                for outer, around in places(file[each.parent].location, depth + 1)
                or [(each.usual_prefix, "")]
            )
            distinct = list(dict.fromkeys(found))
            known[listing] = distinct[:_MAX_PLACES]
            if len(distinct) > _MAX_PLACES:
                what = f"a list of routes is served under at most {_MAX_PLACES} prefixes"
                facts.lose(includers[listing][-1].file, what)
        return known.get(listing, [])

    switches = {(facts.scope(file.path), each.name) for file, each in facts.each(Switch)}
    for file, route in facts.each(Listed):
        if route.unless and (facts.scope(file.path), route.unless) in switches:
            continue
        for prefix, namespace in places(file[route.listing].location) or [(route.usual_prefix, "")]:
            handler = route.handlers.get(namespace, route.handlers.get("*", 0))
            for path in with_and_without(f"{prefix}/{file.text(route.path)}"):
                text = (joined(path).rstrip("/"),)
                whole = Route(route.at, route.framework, 0, route.methods, text, handler)
                whole.package, whole.name = route.package, route.name
                yield Found(file, whole)
