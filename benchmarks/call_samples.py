"""Draw calls to check against the source: `python benchmarks/call_samples.py FOLDER LANGUAGE`.

For precision it draws call edges. For recall it draws, from the text alone, places where the name
of one of the repository's functions or types seems to be called, and shows what Theus made of each.
Judge those in order, pass over any that calls nothing in the repository, and stop at 50.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

from corpus import graph_of

CALLABLE = {"function", "method", "class", "struct", "macro"}
CALL = re.compile(r"([\w$]+[?!]?)(?:(?:::)?<[^()\n]{0,60}>)? ?\(")
BARE_CALL = re.compile(r"([\w$]+[?!]?)")
COMMENT = re.compile(r"\s*(//|/\*|\* |# |--)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("language")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sites", type=int, default=90)
    parser.add_argument("--bare", action="store_true", help="calls need no parentheses")
    options = parser.parse_args()
    nodes, edges = graph_of(options.folder)
    own = [node for node in nodes.values() if node["language"] == options.language]
    lines = {
        node["path"]: (options.folder / node["path"]).read_text(errors="replace").split("\n")
        for node in own
        if node["type"] == "file"
    }
    calls = defaultdict(list)
    for edge in edges:
        if edge.get("kind") == "call" and edge["confidence"] != "guess":
            for line in edge["lines"] if nodes[edge["source"]]["path"] in lines else ():
                calls[nodes[edge["source"]]["path"], line].append(nodes[edge["target"]])

    def show(number: int, path: str, line: int, name: str, targets: list[dict]) -> None:
        print(f"{number}. {name} at {path}:{line}  {lines[path][line - 1].strip()[:140]}")
        for node in targets:
            print(f"     -> {node['id'][7:]}:{node['start_line']}  {node['signature'][:100]}")

    chance = random.Random(options.seed)
    linked = [(*place, node) for place in sorted(calls) for node in calls[place]]
    print("Edges")
    for number, (path, line, node) in enumerate(chance.sample(linked, min(50, len(linked))), 1):
        show(number, path, line, node["label"], [node])

    names = {node["label"] for node in own if node["kind"] in CALLABLE}
    headers = {(node["path"], node["start_line"], node["label"]) for node in own}
    sites = [
        (path, line, name)
        for path in sorted(lines)
        for line, text in enumerate(lines[path], 1)
        if not COMMENT.match(text)
        for name in (BARE_CALL if options.bare else CALL).findall(text)
        if name in names and (path, line, name) not in headers
    ]
    print("Sites")
    for number, site in enumerate(chance.sample(sites, min(options.sites, len(sites))), 1):
        show(number, *site, [node for node in calls[site[:2]] if node["label"] == site[2]])


if __name__ == "__main__":
    main()
