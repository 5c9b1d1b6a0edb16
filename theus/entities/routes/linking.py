"""Declare each route under its whole path, and link the requests that hit it."""

import re
from collections.abc import Iterator
from itertools import product

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile, FactIndex, Found
from theus.entities.facts import HOLE
from theus.entities.routes import controllers, listings
from theus.entities.routes.bases import Bases
from theus.entities.routes.described import describe
from theus.entities.routes.facts import Operation, OperationUse, Route
from theus.entities.routes.paths import joined, spellings
from theus.entities.routes.procedures import link_procedures
from theus.entities.routes.registrars import with_registered
from theus.entities.routes.requests import Served, link_requests
from theus.entities.routes.routers import Prefix, Routers, holds

# A placeholder in a constant of another file has not been through a framework's reader.
_COLON = re.compile(r"(?<=/):(\w+)")
_HOLES = re.compile(f"{HOLE}+")
_ROOT = [Prefix()]


def link(facts: FactIndex, graph: EntityGraph) -> None:
    routers, bases = Routers(facts), Bases(facts)
    served: list[Served] = []
    routes = [*facts.each(Route), *controllers.routes(facts), *listings.routes(facts)]
    routes += _operations(facts)
    for file, route in with_registered(facts, routes):
        if not _counts(facts, routers, file, route):
            continue
        prefixes = routers.prefixes(file, route.router, route.framework) if route.router else _ROOT
        # What only a test mounts is not served, though the test's requests do reach its code.
        real = [each for each in prefixes if file.is_test or not each.is_from_test]
        stand_ins = dict.fromkeys(route.methods, file[route.handler].node)
        for prefix in (*real, *(each for each in prefixes if each not in real)):
            name, is_real = route.name and prefix.namespace + route.name, prefix in real
            for method, path in product(route.methods, _paths(bases, file, route, prefix.path)):
                if is_real:
                    stand_ins[method] = _declare(graph, file, route, f"{method} {path}")
                if entity := stand_ins[method]:
                    served.append(
                        Served(
                            entity, method, path, file.path, name, route.ignores_case, not is_real
                        )
                    )
    served += describe(facts, graph, served)
    link_requests(facts, graph, served)
    link_procedures(facts, graph)


def _operations(facts: FactIndex) -> Iterator[Found[Route]]:
    for file, use in facts.each(OperationUse):
        for home, each in facts.objects(Operation, file[use.operation]):
            methods, path = (each.method,), (home.text(each.path),)
            yield Found(file, Route(use.at, use.framework, use.router, methods, path, use.handler))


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
