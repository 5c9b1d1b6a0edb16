"""The graph around a query's results.

Invariant: every node is a result or is joined to one by the edges given, none of them a guess.
Its size is bounded, however many edges a node has.
"""

from theus.model.graph import GUESS, Edge
from theus.model.results import Hit, Subgraph
from theus.store.reader import Reader

NEW_NEIGHBOURS_EACH_WAY = 6
MOST_ADDED_NODES = 300


def around(reader: Reader, hits: list[Hit], depth: int) -> Subgraph:
    results = [hit.node for hit in hits]
    nodes = {node.id: node for node in results}
    edges: set[Edge] = set()
    frontier = list(nodes)
    for _ in range(depth):
        known = len(nodes)
        for node_id in frontier:
            users = reader.edges_to(node_id, NEW_NEIGHBOURS_EACH_WAY)
            for side in reader.edges_from(node_id), users:
                room = min(NEW_NEIGHBOURS_EACH_WAY, MOST_ADDED_NODES + len(results) - len(nodes))
                for edge in sorted(_sure(side), key=lambda edge: edge.type != "references"):
                    other = edge.target if edge.source == node_id else edge.source
                    if other not in nodes and room > 0 and (node := reader.node(other)):
                        nodes[other] = node
                        room -= 1
                    if other in nodes:
                        edges.add(edge)
        frontier = list(nodes)[known:]
        if not frontier:
            break
    # What explains a result comes with it, even where there was no room for it.
    for hit in hits if depth else ():
        for note in hit.notes:
            # A note on a route stands beside its handler, but has no edge to it.
            if any(edge.target == hit.node.id for edge in reader.edges_from(note.id)):
                edges.add(Edge(note.id, hit.node.id, "derived-from"))
                nodes[note.id] = note
        if hit.via:
            edges.add(hit.via)
            nodes |= {n.id: n for n in map(reader.node, (hit.via.source, hit.via.target)) if n}
    for node in results:
        edges.update(edge for edge in _sure(reader.edges_from(node.id)) if edge.target in nodes)
    ordered = sorted(edges, key=lambda edge: (edge.source, edge.target, edge.type, edge.kind or ""))
    return Subgraph(list(nodes.values()), ordered)


def _sure(edges: list[Edge]) -> list[Edge]:
    return [edge for edge in edges if edge.confidence != GUESS]
