"""The graph as columns of plain values, which compress well and which a browser parses quickly.

A node is its place in the columns. `web/graph.js` reads this.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

from theus.graph.notes import needs_check
from theus.repomap.atlas import Atlas
from theus.view.tree import Tree

_Value = TypeVar("_Value", bound=Hashable)


def columns_of(atlas: Atlas, name: str) -> dict[str, object]:
    tree = Tree(atlas, name)
    nodes, parents = tree.nodes, tree.parents
    places = {node.id: place for place, node in enumerate(nodes)}
    # The tree itself stands for the edges from a node to what it holds.
    links = [
        link
        for link in atlas.links
        if link.type not in ("contains", "defines") or parents[link.target] != link.source
    ]
    return {
        "private": atlas.private,
        "edgeCounts": dict(sorted(Counter(link.type for link in atlas.links).items())),
        "standIns": [
            [places[key], [places[each] for each in found]]
            for key, found in atlas.stand_ins.items()
        ],
        "nodes": {
            "id": [node.id for node in nodes],
            "label": [node.label for node in nodes],
            "parent": [places[parents[node.id]] if node.id else -1 for node in nodes],
            "type": _coded(node.type for node in nodes),
            "kind": _coded(node.kind for node in nodes),
            "path": _coded(node.path or "" for node in nodes),
            "isTest": [int(node.id in atlas.tests) for node in nodes],
            "start": [node.start_line or 0 for node in nodes],
            "end": [node.end_line or 0 for node in nodes],
            "signature": [node.signature for node in nodes],
            "doc": [node.text or node.doc for node in nodes],
        },
        "edges": {
            "source": [places[link.source] for link in links],
            "target": [places[link.target] for link in links],
            "kind": _coded(link.kind or link.type for link in links),
            "confidence": _coded(link.confidence or "" for link in links),
        },
        "notes": [
            {
                "node": places[key],
                "state": state.state,
                "stale": needs_check(atlas.nodes[key]),
                "scope": atlas.nodes[key].scope,
                "pinned": atlas.nodes[key].pinned,
                "lost": [anchor.subject for anchor in state.anchors if anchor.current is None],
            }
            for key, state in atlas.states.items()
        ],
    }


def _coded(values: Iterable[_Value]) -> dict[str, object]:
    """A column with few distinct values: each once, and a number for each row."""
    known: dict[_Value, int] = {}
    codes = [known.setdefault(value, len(known)) for value in values]
    return {"values": list(known), "codes": codes}
