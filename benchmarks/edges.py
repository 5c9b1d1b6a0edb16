"""Score call edges against a compiler: `python benchmarks/edges.py FOLDER CALLS_FILE`.

CALLS_FILE lists the calls that the compiler resolves, each as `{"site": [PATH, LINE], "name": NAME,
"targets": [[PATH, LINE]], "required": BOOL}`. `targets` are the declarations inside FOLDER, and
`required` says that one is a function, method, class or top-level variable. compiler_calls.cjs
writes this for TypeScript. An edge is judged only where the compiler resolves a call of that name
on its line, and guesses are left out.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from corpus import graph_of


def reaches(node: dict, call: dict) -> bool:
    return any(
        path == node["path"] and node["start_line"] <= line <= node["end_line"]
        for path, line in call["targets"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("calls", type=Path)
    options = parser.parse_args()
    nodes, edges = graph_of(options.folder)
    truth, found = defaultdict(list), defaultdict(list)
    for call in json.loads(options.calls.read_bytes()):
        truth[tuple(call["site"])].append(call)
    for edge in edges:
        source, target = nodes[edge["source"]], nodes[edge["target"]]
        is_call = edge.get("kind") == "call" and edge["confidence"] != "guess"
        if is_call and target["type"] == "symbol" and source["type"] != "entity":
            for line in edge.get("lines", ()):
                found[source["path"], line].append(target)
    right = [
        any(reaches(node, call) for call in truth[site])
        for site, targets in found.items()
        for node in targets
        if any(call["name"] == node["label"] or reaches(node, call) for call in truth[site])
    ]
    recalled = [
        any(reaches(node, call) for node in found.get(site, ()))
        for site, calls in truth.items()
        for call in calls
        if call["required"]
    ]
    for name, marks in (("precision", right), ("recall", recalled)):
        print(f"{name} {sum(marks) / max(len(marks), 1):.3f} ({sum(marks)} of {len(marks)})")


if __name__ == "__main__":
    main()
