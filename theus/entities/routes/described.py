"""Routes that an API description lists. One that code declares too is the code's entity."""

import re
from collections import defaultdict

from msgspec.structs import replace

from theus.entities.clues import Clue
from theus.entities.evidence import Evidence
from theus.entities.findings import Findings
from theus.entities.routes.clues import ANY
from theus.entities.routes.paths import joined
from theus.entities.routes.requests import Served
from theus.model.graph import Edge

_PLACEHOLDER = re.compile(r"\{[^{}/]*\}")


class Described(Clue):
    """`prefixes` are those of its servers. The first is used where no code tells which."""

    method: str
    prefixes: tuple[str, ...]
    path: str
    doc: str


def describe(evidence: Evidence, findings: Findings, served: list[Served]) -> list[Served]:
    """Returns the routes that are new."""
    if not (described := evidence.each(Described)):
        return []
    by_shape, added = defaultdict(list), []
    homes: dict[str, str] = {}
    for route in served:
        by_shape[route.method, _shape(route.path)].append(route)
        homes.setdefault(route.entity, route.file)
    for file, clue in described:
        # A proxy may take the prefix off before the code sees it.
        shapes = [_shape(joined(prefix, clue.path)) for prefix in (*clue.prefixes, "", "{?}")]
        alike = (by_shape.get((method, shape)) for shape in shapes for method in (clue.method, ANY))
        project = evidence.scope(file.path)
        same = next(filter(None, (_one(evidence, project, each or []) for each in alike)), None)
        if same is None:
            path = joined(*clue.prefixes[:1], clue.path)
            entity = findings.declare(file, clue.at, "route", f"{clue.method} {path}", doc=clue.doc)
            added.append(Served(entity, clue.method, path, file.path, ""))
            continue
        edge = Edge(file.node(clue.at), same.entity, "defines", None, (clue.at.line,))
        findings.edges[file.path].append(edge)
        if not (node := findings.declared[same.entity]).doc and clue.doc:
            node = findings.declared[same.entity] = replace(node, doc=clue.doc)
            findings.nodes[homes[same.entity]][same.entity] = node
    return added


def _shape(path: str) -> str:
    return _PLACEHOLDER.sub(lambda found: "?" if found[0] == "{?}" else "{}", path).rstrip("/")


def _one(evidence: Evidence, project: str, routes: list[Served]) -> Served | None:
    """The route of this project, or else that of the only project which has one."""
    projects = [evidence.scope(route.file) for route in routes]
    if project in projects:
        return routes[projects.index(project)]
    return routes[0] if len(set(projects)) == 1 else None
