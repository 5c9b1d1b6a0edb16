"""Services: what builds each, what it depends on, and the variables that it is given."""

import posixpath
from collections import defaultdict

from theus.entities.entity_graph import EntityGraph
from theus.entities.environment import Variable
from theus.entities.fact_index import FactIndex, Found
from theus.entities.facts import EntityFact, ProjectManifest
from theus.model.graph import INFERRED
from theus.model.ids import entity_id, file_id

_KIND = "service"


class Service(EntityFact):
    """What one file says of a service. Refs to files are likeliest first."""

    name: str
    is_override: bool
    # A ref to the folder that builds it, and what its signature says of its origin.
    folder: int
    origin: str
    recipes: list[int]
    # What it runs, if it says so, and else what it may be expected to.
    runs: list[int]
    usual_entries: list[int]
    variable_files: list[int]
    variables: list[tuple[str, int]]
    dependencies: list[tuple[str, int]]


class Start(EntityFact):
    """A recipe for an image says what the image runs."""

    files: list[int]


def link(facts: FactIndex, graph: EntityGraph) -> None:
    services = sorted(facts.each(Service), key=_precedence)
    for file, service in services:
        signature = f"{_KIND} {service.name} {service.origin}".rstrip()
        graph.declare(file, service.at, _KIND, service.name, signature)
    if services:
        links = _Links(facts, graph)
        for found in services:
            links.to_code(found)
            links.to_environment(found)


def _precedence(found: Found[Service]) -> tuple[bool, bool, int, int]:
    """The node shows the plainest file that says where the service comes from."""
    path = found.file.path
    return not found.fact.origin, found.fact.is_override, path.count("/"), len(path)


class _Links:
    def __init__(self, facts: FactIndex, graph: EntityGraph) -> None:
        self._graph = graph
        self._manifests: dict[str, list[str]] = defaultdict(list)
        self._variables: dict[str, list[str]] = defaultdict(list)
        self._starts: dict[str, list[str]] = defaultdict(list)
        for file, _ in facts.each(ProjectManifest):
            self._manifests[f"{posixpath.dirname(file.path)}/"].append(file_id(file.path))
        for file, fact in facts.each(Variable):
            self._variables[file.path].append(fact.name)
        for file, start in facts.each(Start):
            self._starts[file.path] += filter(None, (file[ref].node for ref in start.files))

    def to_code(self, found: Found[Service]) -> None:
        file, service = found
        entity, lines = entity_id(_KIND, service.name), (service.at.line,)
        recipes = [file[ref] for ref in service.recipes if file[ref].node][:1]
        manifests = self._manifests.get(file[service.folder].location, [])
        for target in [*(recipe.node for recipe in recipes), *manifests]:
            self._graph.refer(file, entity, target, lines=lines)
        runs = [file[ref].node for ref in service.runs if file[ref].node]
        runs = runs or [node for each in recipes for node in self._starts.get(each.location, ())]
        runs = runs or [file[ref].node for ref in service.usual_entries if file[ref].node][:1]
        # A path in an image is only taken to be the same one in the folder that builds it.
        for target in runs:
            self._graph.refer(file, entity, target, "call", INFERRED, lines)

    def to_environment(self, found: Found[Service]) -> None:
        file, service = found
        graph, entity = self._graph, entity_id(_KIND, service.name)
        variables = list(service.variables)
        for target in (file[ref] for ref in service.variable_files if file[ref].node):
            graph.refer(file, entity, target.node, lines=(service.at.line,))
            variables += [
                (name, service.at.line) for name in self._variables.get(target.location, ())
            ]
        for name, line in variables:
            graph.refer(file, entity, graph.assume(file, "env", name), lines=(line,))
        for name, line in service.dependencies:
            if (other := entity_id(_KIND, name)) in graph.declared:
                graph.refer(file, entity, other, lines=(line,))
