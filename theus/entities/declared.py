"""Entities that one clue declares whole."""

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactIndex
from theus.entities.facts import DeclaredEntity


def compose(evidence: FactIndex, findings: EntityGraph) -> None:
    for file, clue in evidence.each(DeclaredEntity):
        entity = findings.declare(file, clue.at, clue.kind, clue.name, clue.signature, clue.doc)
        findings.serve(file, entity, clue.handler)
