"""Compare definitions with universal-ctags: `python benchmarks/definitions.py FOLDER LANGUAGE`.

A function, method or type that ctags finds counts as found if a symbol of that name spans its
line. Anonymous things, prototypes and files that Theus leaves out are not counted.
"""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from corpus import graph_of

KINDS = {
    *("function", "func", "method", "singletonMethod", "generator", "class", "struct", "union"),
    *("interface", "trait", "protocol", "enum", "typedef", "typealias", "talias", "type"),
    *("object", "record", "annotation", "data", "constructor"),
}
ANONYMOUS = re.compile(r"__anon|anonymous|Anonymous|<lambda>")


def bare(name: str) -> str:
    """Without qualifiers or spaces, which each tool writes in its own way."""
    return re.split(r"::|[.:\\](?=\w)", name.replace(" ", ""))[-1].strip("`()$@&")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("language", help="as `theus status` names it")
    parser.add_argument("--ctags", nargs="*", default=[], help="more options for ctags")
    options = parser.parse_args()
    nodes = [n for n in graph_of(options.folder)[0].values() if n["language"] == options.language]
    spans = defaultdict(list)
    for node in nodes:
        spans[node["path"], bare(node["label"])].append((node["start_line"], node["end_line"]))
    listed = subprocess.run(
        ["ctags", "--output-format=json", "--fields=+nKl", *options.ctags, "-f", "-", "-L", "-"],
        input="\n".join(node["path"] for node in nodes if node["type"] == "file"),
        cwd=options.folder,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=True,
    )
    found = total = 0
    for tag in map(json.loads, listed.stdout.splitlines()):
        # In Python, ctags calls a method a member.
        kinds = KINDS | {"member"} if tag.get("language") == "Python" else KINDS
        if tag.get("kind") in kinds and not ANONYMOUS.match(tag["name"]):
            total += 1
            if any(a <= tag["line"] <= b for a, b in spans[tag["path"], bare(tag["name"])]):
                found += 1
            else:
                print(f"missed {tag['kind']} {tag['name']} {tag['path']}:{tag['line']}")
    print(f"{found} of {total} ({found / total:.1%})" if total else "ctags found no definitions")


if __name__ == "__main__":
    main()
