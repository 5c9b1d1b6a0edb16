"""Link each request to the route that it hits.

Invariant: a request makes no entity, and links to nothing where two routes fit it equally well.
"""

import posixpath
import re
from collections import Counter, defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactIndex
from theus.entities.facts import HOLE
from theus.entities.routes.facts import ANY, NamedUrl
from theus.entities.routes.senders import Senders, Sent
from theus.languages.folders import shared_depth
from theus.languages.registry import file_kind, language_of
from theus.model.entity_facts import UNKNOWN_REQUEST
from theus.model.graph import INFERRED
from theus.text.urls import RouteTable, has_literal, is_inside, split_origin

_QUALIFIER = re.compile(r"[:.]")
_WORDS = re.compile(r"[/.]")


class Served(NamedTuple):
    """One declaration of a route. `file` is where, and `name` what the code calls it."""

    entity: str
    method: str
    path: str
    file: str
    name: str
    ignores_case: bool = False
    # It has this path only where a test mounts it.
    is_for_tests: bool = False


def link_requests(facts: FactIndex, graph: EntityGraph, served: list[Served]) -> None:
    if not served:
        return
    routes, senders = _Routes(facts, served), Senders(facts)
    requests = senders.requests()
    routes.learn_bases(requests)
    for request in requests:
        for place, route in _hits(facts, routes, request):
            graph.use(place.file, place.at, route.entity, "call", INFERRED)
    _link_names(facts, graph, routes, senders)


def _hits(facts: FactIndex, routes: "_Routes", sent: Sent) -> list[tuple[Sent, Served]]:
    """Each route, with the innermost place that knows enough to hit it."""
    if not sent.requests and not sent.callers and not sent.file.is_test:
        facts.lose(sent.file, f"{UNKNOWN_REQUEST} at line {sent.at.line}")
    own = {r.entity: r for each in sent.requests for r in routes.hit(sent.file.path, *each)}
    further = [hit for caller in sent.callers for hit in _hits(facts, routes, caller)]
    others = [hit for hit in further if hit[1].entity not in own]
    # Where callers choose among routes, what looked like a variable of one route is none.
    if 2 * len(others) > len(further) and len({route.entity for _, route in others}) > 1:
        return others
    return [(sent, route) for route in own.values()] + others


def _link_names(facts: FactIndex, graph: EntityGraph, routes: "_Routes", senders: Senders) -> None:
    called = set()
    for file, url in sorted(facts.each(NamedUrl), key=lambda found: not found.fact.client):
        if not senders.bases(file, url.client):
            continue
        for route in routes.named(file.path, url.name, url.method):
            link = file.node(url.at), route.entity
            if url.client:
                called.add(link)
                graph.use(file, url.at, route.entity, "call", INFERRED)
            elif link not in called:
                graph.use(file, url.at, route.entity, "use", INFERRED)


class _Routes:
    def __init__(self, facts: FactIndex, served: list[Served]) -> None:
        self._scope, self._served = cache(facts.scope), served
        self.hit, self.named = cache(self._hit), cache(self._named)
        self._matched, self._is_test = cache(self._match), cache(_is_test)
        # By project: how often each prefix was the only one that an unknown base could be.
        self._bases: dict[str, Counter[str]] = defaultdict(Counter)

    def learn_bases(self, requests: list[Sent]) -> None:
        for sent in requests:
            for method, url in sent.requests:
                found = self._matched(method, url) if _lacks_base(url) else []
                if len(prefixes := {_prefix(route, url) for route in found}) == 1:
                    self._bases[self._scope(sent.file.path)].update(prefixes)
            self.learn_bases(sent.callers)

    def _hit(self, sender: str, method: str, url: str) -> list[Served]:
        """One route, or none."""
        fitting = [each for each in self._matched(method, url) if self._is_meant(sender, each)]
        if _lacks_base(url) and len({route.path for route in fitting}) > 1:
            votes = self._bases[self._scope(sender)]
            most = max(votes[_prefix(route, url)] for route in fitting)
            fitting = [route for route in fitting if votes[_prefix(route, url)] == most > 0]
        nearest = self._nearest(sender, fitting)
        return nearest[:1] if len({route.entity for route in nearest}) == 1 else []

    def _named(self, sender: str, name: str, method: str) -> list[Served]:
        """The routes of one path, which differ by their methods."""
        *qualifiers, last = _QUALIFIER.split(name)
        namesakes = self._by_last_name.get(last, [])
        fitting = [route for route in namesakes if route.name == name] or [
            route for route in namesakes if _may_be_named(route, name, qualifiers)
        ]
        nearest = self._nearest(sender, fitting)
        if len({(route.path, self._scope(route.file)) for route in nearest}) != 1:
            return []
        wanted = (method, ANY, "GET" if method == "HEAD" else method)
        chosen = {each.entity: each for each in nearest if method == ANY or each.method in wanted}
        return list(chosen.values())

    def _match(self, method: str, url: str) -> list[Served]:
        host, path = split_origin(url)
        if (host and not is_inside(host)) or (HOLE in url and not has_literal(path)) or not url:
            return []
        if not _lacks_base(url):
            return self._table.match(method, url)
        return self._table.match_ending(method, "/" + path.lstrip(HOLE + "./"))

    def _is_meant(self, sender: str, route: Served) -> bool:
        if route.file == sender:
            return True
        # A test's own server stands in for another, and the product never calls it.
        is_stand_in = route.is_for_tests or self._is_test(route.file)
        if is_stand_in and not self._is_test(sender):
            return False
        if route.path == "/" or has_literal(route.path):
            return True
        # A route of placeholders alone fits requests that were never meant for it.
        if is_stand_in:
            return sender.startswith(posixpath.dirname(route.file) + "/")
        return "*}" not in route.path and self._scope(route.file) == self._scope(sender)

    def _nearest(self, sender: str, routes: list[Served]) -> list[Served]:
        if len(routes) < 2:
            return routes
        project = self._scope(sender)
        nearness = [
            (self._scope(route.file) == project, shared_depth(sender, route.file))
            for route in routes
        ]
        best = max(nearness)
        return [route for route, near in zip(routes, nearness, strict=True) if near == best]

    @cached_property
    def _table(self) -> RouteTable[Served]:
        table: RouteTable[Served] = RouteTable()
        for route in dict.fromkeys(self._served):
            table.add(route.method, route.path, route)
            if route.ignores_case and route.path != route.path.lower():
                table.add(route.method, route.path.lower(), route)
        return table

    @cached_property
    def _by_last_name(self) -> dict[str, list[Served]]:
        routes = defaultdict(list)
        for route in self._served:
            if route.name:
                routes[_QUALIFIER.split(route.name)[-1]].append(route)
        return dict(routes)


def _lacks_base(url: str) -> bool:
    """Whether the base is unknown, or is the page that the code runs in."""
    host, path = split_origin(url)
    return host is None and not path.startswith("/")


def _prefix(route: Served, url: str) -> str:
    """What stands in a route's path before the part that the URL spells."""
    spelled = split_origin(url)[1].lstrip(HOLE + "./").rstrip("/").count("/") + 1
    return route.path.rstrip("/").rsplit("/", spelled)[0]


def _may_be_named(route: Served, name: str, qualifiers: list[str]) -> bool:
    """A name that is relative to its group, or one whose group the route's place bears out."""
    if name.startswith("."):
        return True
    is_bare = not _QUALIFIER.search(route.name)
    places = _WORDS.split(f"{route.file}/{route.path}")
    return is_bare and bool(qualifiers) and qualifiers[-1] in places


def _is_test(path: str) -> bool:
    return file_kind(path, language_of(path, "")) == "test"
