"""Entities that one fact declares whole."""

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactIndex
from theus.entities.facts import DeclaredEntity


def link(facts: FactIndex, graph: EntityGraph) -> None:
    for file, fact in facts.each(DeclaredEntity):
        entity = graph.declare(file, fact.at, fact.kind, fact.name, fact.signature, fact.doc)
        graph.serve(file, entity, fact.handler)
