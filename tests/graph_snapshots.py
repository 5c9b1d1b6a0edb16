"""Whole-graph snapshots of the fixtures, so that a stray node or edge shows in a diff.

`python3 run.py test --update-snapshots -k fixture` writes them again.
"""

import json

from tests.support import CHECKOUT, FIXTURES

FOLDER = CHECKOUT / "tests" / "snapshots"


def snapshot_path(fixture):
    return (FOLDER / fixture.relative_to(FIXTURES)).with_suffix(".graph")


def described(graph):
    """Every field of every node, each followed by the edges that leave it."""
    leaving = {}
    for edge in graph["edges"]:
        leaving.setdefault(edge["source"], []).append(edge)
    lines = []
    for node in graph["nodes"]:
        lines.append(f"{node['id']}  {_fields(node, 'id')}")
        edges = leaving.pop(node["id"], ())
        lines += [f"  -> {edge['target']}  {_fields(edge, 'source', 'target')}" for edge in edges]
    assert not leaving
    return "".join(f"{line}\n" for line in lines)


def _fields(record, *apart):
    values = (value for key, value in record.items() if key not in apart)
    return " ".join(json.dumps(value, ensure_ascii=False) for value in values)
