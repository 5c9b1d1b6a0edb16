"""Declare each route under its whole path, and link the requests that hit it."""

import re
from collections.abc import Iterator
from itertools import product

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile, FactIndex
from theus.entities.facts import HOLE
from theus.entities.routes import controllers, listings
from theus.entities.routes.bases import Bases
from theus.entities.routes.described import describe
from theus.entities.routes.facts import Route
from theus.entities.routes.paths import joined, spellings
from theus.entities.routes.registrars import with_registered
from theus.entities.routes.requests import Served, link_requests
from theus.entities.routes.routers import Routers, holds

# A placeholder in a constant of another file has not been through a framework's reader.
_COLON = re.compile(r"(?<=/):(\w+)")
_HOLES = re.compile(f"{HOLE}+")
_ROOT = [("", "")]


def link(facts: FactIndex, graph: EntityGraph) -> None:
    routers, bases = Routers(facts), Bases(facts)
    served: list[Served] = []
    routes = [*facts.each(Route), *controllers.routes(facts), *listings.routes(facts)]
    for file, route in with_registered(facts, routes):
        if not _counts(facts, routers, file, route):
            continue
        prefixes = routers.prefixes(file, route.router, route.framework) if route.router else _ROOT
        for prefix, namespace in prefixes:
            name = route.name and namespace + route.name
            for method, path in product(route.methods, _paths(bases, file, route, prefix)):
                entity = _declare(graph, file, route, f"{method} {path}")
                served.append(Served(entity, method, path, file.path, name, route.ignores_case))
    served += describe(facts, graph, served)
    link_requests(facts, graph, served)


def _counts(facts: FactIndex, routers: Routers, file: FactFile, route: Route) -> bool:
    return (
        (not route.package or facts.uses_package(file.path, route.package))
        and holds(facts, file, route.conditions)
        and not any(routers.is_router(file, ref) for ref in route.unless)
    )


def _paths(bases: Bases, file: FactFile, route: Route, prefix: str) -> Iterator[str]:
    own = joined(prefix, file.text(route.path))
    for spelled in spellings(own) if route.is_template else [own]:
        for full in bases.before(file, route, spelled):
            if (path := _HOLES.sub("{?}", _COLON.sub(r"{\1}", full))) != "/{?}":
                yield path


def _declare(graph: EntityGraph, file: FactFile, route: Route, name: str) -> str:
    entity = graph.declare(file, route.at, "route", name, doc=route.doc)
    graph.serve(file, entity, route.handler, besides=route.router)
    for more in route.also:
        graph.serve(file, entity, more)
    return entity
