"""Graphviz's DOT language."""

from theus.export.spelling import NARROW_IT, caption, edge_caption, portable_id
from theus.model.graph import GUESS, Edge, Node
from theus.model.results import Subgraph

_SLOW_EDGES = 2000
_HEAD = """digraph theus {
  graph [rankdir=LR];
  node [shape=box, style="filled,rounded", color="#94a3b8", fontname=Helvetica, fontsize=11];
  edge [color="#64748b", fontcolor="#475569", fontname=Helvetica, fontsize=9];"""
_LOOKS = {
    "file": 'shape=folder, style=filled, fillcolor="#f1f5f9"',
    "symbol": 'fillcolor="#dbeafe"',
    "entity": 'shape=component, style=filled, fillcolor="#dcfce7"',
    "memory": 'shape=note, style=filled, fillcolor="#fef9c3"',
}


def write(graph: Subgraph) -> str:
    ids = {node.id: _quoted_id(node.id) for node in graph.nodes}
    lines = [
        _HEAD,
        *(f"  {ids[node.id]} [{_node_attributes(node)}];" for node in graph.nodes),
        *(f"  {ids[e.source]} -> {ids[e.target]} [{_edge_attributes(e)}];" for e in graph.edges),
        "}\n",
    ]
    return "\n".join(lines)


def warnings(graph: Subgraph, text: str) -> list[str]:
    if len(graph.edges) <= _SLOW_EDGES:
        return []
    return [f"Graphviz is slow to lay out {len(graph.edges):,} edges. {NARROW_IT}"]


def _quoted_id(node_id: str) -> str:
    # In a name, DOT has an escape for a quote but none for a backslash.
    return '"' + portable_id(node_id).replace("\\", "%5C").replace('"', '\\"') + '"'


def _node_attributes(node: Node) -> str:
    # In a label, Graphviz reads both `\N` and `&lt;`.
    label = "\\n".join(
        line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        for line in caption(node)
    )
    return f'label="{label}", type="{node.type}", kind="{node.kind}", {_LOOKS[node.type]}'


def _edge_attributes(edge: Edge) -> str:
    style = ", style=dashed" if edge.confidence == GUESS else ""
    return f'label="{edge_caption(edge)}"{style}'
