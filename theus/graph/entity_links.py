"""How entities are tied to code: what runs them, and the classes that stand for tables.

Invariant: a migration declares a table too, but only a model stands for it.
"""

from theus.graph.hierarchy import SymbolHierarchy
from theus.model.declarations import VARIABLE_KINDS
from theus.model.graph import Edge, Node

STORED_KINDS = ("table", "model")


def declared_by(hierarchy: SymbolHierarchy, node: Node) -> list[tuple[Node, Edge]]:
    """The entities that a file or symbol declares."""
    edges = hierarchy.edges_from(node.id)
    wanted = (e for e in edges if e.type == "defines" and e.target.startswith("entity:"))
    return [(entity, edge) for edge in wanted if (entity := hierarchy.node(edge.target))]


def stood_for(hierarchy: SymbolHierarchy, node: Node) -> list[tuple[Node, Edge]]:
    """The model and table of a model class, or of a variable that holds a table."""
    if node.type != "symbol":
        return []
    stored = [pair for pair in declared_by(hierarchy, node) if pair[0].kind in STORED_KINDS]
    is_model = node.kind in VARIABLE_KINDS or any(each.kind == "model" for each, _ in stored)
    return stored if is_model else []


def stand_ins(hierarchy: SymbolHierarchy, entity: Node) -> list[tuple[Node, Edge]]:
    """What code names when it means this table or model."""
    found = []
    for edge in hierarchy.edges_to(entity.id) if entity.kind in STORED_KINDS else ():
        if (source := hierarchy.node(edge.source)) is None:
            continue
        # Models of one name share a node, which then stands for no one table.
        is_its_model = (source.kind, entity.kind) == ("model", "table") and not is_shared(
            hierarchy, source
        )
        if is_its_model or (edge.type == "defines" and stood_for(hierarchy, source)):
            found.append((source, edge))
    return found


def is_shared(hierarchy: SymbolHierarchy, entity: Node) -> bool:
    """Whether several places declare it."""
    return sum(edge.type == "defines" for edge in hierarchy.edges_to(entity.id)) > 1
