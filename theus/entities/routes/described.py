"""Routes that an API description lists. One that code declares too is the code's entity."""

from collections import defaultdict

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactIndex
from theus.entities.facts import EntityFact
from theus.entities.routes.facts import ANY
from theus.entities.routes.paths import joined
from theus.entities.routes.requests import Served
from theus.text.urls import PLACEHOLDER


class Described(EntityFact):
    """`prefixes` are those of its servers. The first is used where no code tells which."""

    method: str
    prefixes: tuple[str, ...]
    path: str
    doc: str


def describe(facts: FactIndex, graph: EntityGraph, served: list[Served]) -> list[Served]:
    """Returns the routes that are new."""
    if not (described := facts.each(Described)):
        return []
    by_shape, added = defaultdict(list), []
    for route in served:
        if not route.is_for_tests:
            by_shape[route.method, _shape(route.path)].append(route)
    for file, fact in described:
        # A proxy may take the prefix off before the code sees it.
        shapes = [_shape(joined(prefix, fact.path)) for prefix in (*fact.prefixes, "", "{?}")]
        alike = (by_shape.get((method, shape)) for shape in shapes for method in (fact.method, ANY))
        project = facts.scope(file.path)
        same = next(filter(None, (_one(facts, project, each or []) for each in alike)), None)
        if same is None:
            path = joined(*fact.prefixes[:1], fact.path)
            entity = graph.declare(file, fact.at, "route", f"{fact.method} {path}", doc=fact.doc)
            added.append(Served(entity, fact.method, path, file.path, ""))
        else:
            graph.declare_again(file, fact.at, same.entity, fact.doc)
    return added


def _shape(path: str) -> str:
    return PLACEHOLDER.sub(lambda found: "?" if found[0] == "{?}" else "{}", path).rstrip("/")


def _one(facts: FactIndex, project: str, routes: list[Served]) -> Served | None:
    """The route of this project, or else that of the only project which has one."""
    projects = [facts.scope(route.file) for route in routes]
    if project in projects:
        return routes[projects.index(project)]
    return routes[0] if len(set(projects)) == 1 else None
