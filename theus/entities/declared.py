"""Entities that one clue declares whole."""

from theus.entities.clues import Declared
from theus.entities.evidence import Evidence
from theus.entities.findings import Findings


def compose(evidence: Evidence, findings: Findings) -> None:
    for file, clue in evidence.each(Declared):
        entity = findings.declare(file, clue.at, clue.kind, clue.name, clue.signature, clue.doc)
        findings.serve(file, entity, clue.handler)
