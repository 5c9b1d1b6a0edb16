"""What the benchmarks share: a folder's graph, indexed into a store of its own."""

import json
import os
import tempfile
from pathlib import Path

from theus import Project


def graph_of(folder: Path) -> tuple[dict[str, dict], list[dict]]:
    """The nodes by id, and the edges. Exits if Theus failed on any file."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["THEUS_CONFIG_DIR"] = scratch
        report = Project(folder).index()
        graph = json.loads(Path(report.store, "graph.json").read_bytes())
    if report.failed:
        raise SystemExit("\n".join(f"{each.path}: {each.reason}" for each in report.failed))
    return {node["id"]: node for node in graph["nodes"]}, graph["edges"]
