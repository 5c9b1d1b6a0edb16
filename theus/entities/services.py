"""Services: what builds each, what it depends on, and the variables that it is given."""

import posixpath
from collections import defaultdict

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactIndex, Found
from theus.entities.facts import DeclaredEntity, EntityFact, ProjectManifest
from theus.model.graph import INFERRED
from theus.model.ids import entity_id, file_id

_KIND = "service"


class Service(EntityFact):
    """One file's word on a service. Refs to files are likeliest first."""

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


def compose(evidence: FactIndex, findings: EntityGraph) -> None:
    services = sorted(evidence.each(Service), key=_precedence)
    for file, service in services:
        signature = f"{_KIND} {service.name} {service.origin}".rstrip()
        findings.declare(file, service.at, _KIND, service.name, signature)
    if services:
        links = _Links(evidence, findings)
        for found in services:
            links.to_code(found)
            links.to_surroundings(found)


def _precedence(found: Found[Service]) -> tuple[bool, bool, int, int]:
    """The node shows the plainest file that says where the service comes from."""
    path = found.file.path
    return not found.clue.origin, found.clue.is_override, path.count("/"), len(path)


class _Links:
    def __init__(self, evidence: FactIndex, findings: EntityGraph) -> None:
        self._findings = findings
        self._manifests: dict[str, list[str]] = defaultdict(list)
        self._variables: dict[str, list[str]] = defaultdict(list)
        self._starts: dict[str, list[str]] = defaultdict(list)
        for file, _ in evidence.each(ProjectManifest):
            self._manifests[f"{posixpath.dirname(file.path)}/"].append(file_id(file.path))
        for file, clue in evidence.each(DeclaredEntity):
            if clue.kind == "env":
                self._variables[file.path].append(clue.name)
        for file, start in evidence.each(Start):
            self._starts[file.path] += filter(None, (file[ref].node for ref in start.files))

    def to_code(self, found: Found[Service]) -> None:
        file, service = found
        entity, lines = entity_id(_KIND, service.name), (service.at.line,)
        recipes = [file[ref] for ref in service.recipes if file[ref].node][:1]
        manifests = self._manifests.get(file[service.folder].thing, [])
        for target in [*(recipe.node for recipe in recipes), *manifests]:
            self._findings.refer(file, entity, target, lines=lines)
        runs = [file[ref].node for ref in service.runs if file[ref].node]
        runs = runs or [node for each in recipes for node in self._starts.get(each.thing, ())]
        runs = runs or [file[ref].node for ref in service.usual_entries if file[ref].node][:1]
        # A path in an image is only taken to be the same one in the folder that builds it.
        for target in runs:
            self._findings.refer(file, entity, target, "call", INFERRED, lines)

    def to_surroundings(self, found: Found[Service]) -> None:
        file, service = found
        findings, entity = self._findings, entity_id(_KIND, service.name)
        variables = list(service.variables)
        for target in (file[ref] for ref in service.variable_files if file[ref].node):
            findings.refer(file, entity, target.node, lines=(service.at.line,))
            variables += [(name, service.at.line) for name in self._variables.get(target.thing, ())]
        for name, line in variables:
            findings.refer(file, entity, findings.assume(file, "env", name), lines=(line,))
        for name, line in service.dependencies:
            if (other := entity_id(_KIND, name)) in findings.declared:
                findings.refer(file, entity, other, lines=(line,))
