"""GraphML, with every field of every node and edge.

networkx's writer is not used: it takes no lists or nulls, writes controls that XML forbids, and
needs the whole graph and its whole tree in memory first.
"""

from functools import cache
from html import escape

from theus.export.spelling import portable_id
from theus.model.graph import Edge, Node
from theus.model.results import Subgraph
from theus.text.terminal import printable

_NODE_FIELDS = tuple(name for name in Node.__struct_fields__ if name != "id")
_EDGE_FIELDS = tuple(name for name in Edge.__struct_fields__ if name not in ("source", "target"))
_TYPES = {"start_line": "int", "end_line": "int", "pinned": "boolean", "extracted": "boolean"}
# Nodes and edges both have a type and a kind, and a key's id is unique in the document.
_EDGE_PREFIX = "edge_"


def write(graph: Subgraph) -> str:
    ids = {node.id: escape(portable_id(node.id)) for node in graph.nodes}

    @cache
    def datum(key: str, value: object) -> str:
        return f'<data key="{key}">{_text(value)}</data>'

    def data(record: Node | Edge, fields: tuple[str, ...], prefix: str = "") -> str:
        return "".join([datum(prefix + f, value) for f in fields if (value := getattr(record, f))])

    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(_key("node", field) for field in _NODE_FIELDS),
        *(_key("edge", field, _EDGE_PREFIX) for field in _EDGE_FIELDS),
        '<graph id="theus" edgedefault="directed">',
        *(f'<node id="{ids[node.id]}">{data(node, _NODE_FIELDS)}</node>' for node in graph.nodes),
        *(
            f'<edge source="{ids[edge.source]}" target="{ids[edge.target]}">'
            f"{data(edge, _EDGE_FIELDS, _EDGE_PREFIX)}</edge>"
            for edge in graph.edges
        ),
        "</graph>",
        "</graphml>\n",
    ]
    return "\n".join(lines)


def _key(owner: str, field: str, prefix: str = "") -> str:
    kind = _TYPES.get(field, "string")
    return f'<key id="{prefix}{field}" for="{owner}" attr.name="{field}" attr.type="{kind}"/>'


def _text(value: object) -> str:
    if isinstance(value, str):
        return escape(printable(value), quote=False)
    return " ".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()
