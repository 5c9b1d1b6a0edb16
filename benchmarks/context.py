"""Measure `theus context`: `python benchmarks/context.py LABELS CORPORA`.

LABELS holds a `NAME.json` for each folder `CORPORA/NAME`, in the form
`{"queries": [{"query": "...", "relevant": [PATH], "secondary": [PATH]}]}`. Counts the packages that
hold code from a relevant file. Indexes go to THEUS_CONFIG_DIR. Exits 1 if under 95% do.
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from theus import Project
from theus.context.package import render_context

LEAST_SHARE = 0.95
SOME_LINES = 5


def lines_by_file(package: str) -> Counter[str]:
    files = ElementTree.fromstring(package).iter("file")
    return Counter({f.get("path"): len(re.findall(r"(?m)^\d+", f.text or "")) for f in files})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--budget", type=int, default=2000)
    parser.add_argument("--no-refresh", dest="refresh", action="store_false")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    for labels in sorted(arguments.labels.glob("*.json")):
        project = Project(arguments.corpora / labels.stem, refresh=arguments.refresh)
        with project.snapshot():
            for item in json.loads(labels.read_bytes())["queries"]:
                material = project.material(item["query"], budget=arguments.budget)
                shown = lines_by_file(render_context(material, "xml", arguments.budget))
                lines = sum(shown[path] for path in item["relevant"])
                others = sum(shown[path] for path in item["secondary"])
                counts["queries"] += 1
                counts["a relevant file"] += lines > 0
                counts[f"{SOME_LINES} lines or more of relevant files"] += lines >= SOME_LINES
                counts["a relevant or secondary file"] += lines + others > 0
                if not lines:
                    print(f"missed in {labels.stem}: {item['query']}", file=sys.stderr)
    if not (total := counts.pop("queries", 0)):
        parser.error(f"there are no queries in {arguments.labels}")
    for name, count in counts.items():
        print(f"{name}: {count} of {total} ({count / total:.1%})")
    return int(counts["a relevant file"] < LEAST_SHARE * total)


if __name__ == "__main__":
    sys.exit(main())
