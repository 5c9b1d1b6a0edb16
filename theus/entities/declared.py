"""Entities that one clue declares whole, and plain uses of an entity by name."""

from theus.entities.clues import Declared, Used
from theus.entities.evidence import Evidence
from theus.entities.findings import Findings
from theus.model.ids import entity_id


def compose(evidence: Evidence, findings: Findings) -> None:
    for file, clue in evidence.each(Declared):
        entity = findings.declare(file, clue.at, clue.kind, clue.name, clue.signature, clue.doc)
        findings.serve(file, entity, clue.handler)


def link_uses(evidence: Evidence, findings: Findings) -> None:
    for file, clue in evidence.each(Used):
        nearest_first = (
            findings.identity(file, clue.kind, clue.name),
            entity_id(clue.kind, clue.name),
        )
        if entity := next((each for each in nearest_first if each in findings.declared), None):
            findings.use(file, clue.at, entity)
