"""Measure what each part of the ranking adds: `python benchmarks/ablation.py CORPORA LABELS...`.

Each label file NAME.json is about the folder CORPORA/NAME, and holds
`{"queries": [{"query": TEXT, "relevant": [PATH], "secondary": [PATH]}]}`. The first 30 results are
collapsed to files. Indexes go to THEUS_CONFIG_DIR if that is set, and else to a scratch folder.
"""

import argparse
import json
import math
import os
import re
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from theus import Project

RESULTS = 30
NO_VECTORS = {"weights.VECTORS": 0.0, "vocabulary.respell": lambda index, text: []}
NO_GRAPH = {"weights.USAGE": 0.0, "weights.VOTES": 0.0, "weights.FILE_VOTES": 0.0}
# Choosing the lines to show takes time, and changes no rank.
NO_LINES = {"engine.Searcher._lines": lambda searcher, node, words: []}
VARIANTS = {
    "Keywords": NO_VECTORS | NO_GRAPH,
    "Keywords and vectors": NO_GRAPH,
    "Keywords and the graph": NO_VECTORS,
    "All three": {},
}


def measures(project: Project, case: dict) -> tuple[float, bool, bool]:
    """NDCG@10, and whether a relevant file is first, and among the first five."""
    hits = project.query(case["query"], limit=RESULTS, depth=0).results
    paths = list(dict.fromkeys(hit.node.path for hit in hits if hit.node.path))
    wanted = {*case["relevant"], *case.get("secondary", ())}
    found = [path in wanted for path in paths]
    gain = discounted(found) / discounted([True] * len(wanted))
    return gain, any(found[:1]), any(found[:5])


def discounted(found: list[bool]) -> float:
    return sum(each / math.log2(rank + 2) for rank, each in enumerate(found[:10]))


def mistyped(text: str) -> str:
    """With two letters swapped in the middle of the longest word."""
    word = max(re.findall(r"[A-Za-z]{4,}", text), key=len, default="")
    at = len(word) // 2
    return text.replace(word, word[: at - 1] + word[at - 1 : at + 1][::-1] + word[at + 1 :])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("labels", type=Path, nargs="+")
    parser.add_argument("--typos", action="store_true", help="mistype one word of each query")
    options = parser.parse_args()
    rows = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("THEUS_CONFIG_DIR", scratch)
        for labels in options.labels:
            project = Project(options.corpora / labels.stem)
            cases = json.loads(labels.read_bytes())["queries"]
            if options.typos:
                cases = [case | {"query": mistyped(case["query"])} for case in cases]
            with project.snapshot():
                for variant, changes in VARIANTS.items():
                    with ExitStack() as stack:
                        for name, value in (changes | NO_LINES).items():
                            stack.enter_context(patch(f"theus.search.{name}", value))
                        rows[variant] += [measures(project, case) for case in cases]
    print("| Ranking | NDCG@10 | Acc@1 | Acc@5 |\n|---|---|---|---|")
    for variant, scores in rows.items():
        means = (f"{fmean(column):.3f}" for column in zip(*scores, strict=True))
        print(f"| {variant} | {' | '.join(means)} |")


if __name__ == "__main__":
    main()
