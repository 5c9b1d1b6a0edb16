"""The node-link form: the JSON of `graph.json`, and the networkx graph that it loads as."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from theus.model.graph import Edge, Node
from theus.model.results import Subgraph
from theus.text.terminal import printable_json

if TYPE_CHECKING:
    import networkx


def write(graph: Subgraph) -> str:
    return (
        '{"format":1,"directed":true,"multigraph":true,"graph":{},\n'
        f'"nodes":[{_lines(graph.nodes)}\n],\n"edges":[{_lines(graph.edges)}\n]}}\n'
    )


def to_networkx(graph: Subgraph) -> "networkx.MultiDiGraph[str]":
    import networkx

    result: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for node in msgspec.json.decode(f"[{_lines(graph.nodes)}]"):
        result.add_node(node.pop("id"), **node)
    for edge in msgspec.json.decode(f"[{_lines(graph.edges)}]"):
        result.add_edge(edge.pop("source"), edge.pop("target"), **edge)
    return result


def _lines(records: Sequence[Node] | Sequence[Edge]) -> str:
    lines = (msgspec.json.encode(record).decode() for record in records)
    # The encoder has escaped all of ASCII's controls but this one.
    return ",".join(
        f"\n{line if line.isascii() and chr(0x7F) not in line else printable_json(line)}"
        for line in lines
    )
