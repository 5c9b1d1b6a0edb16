"""Check `usages` against `git grep -w`: `python benchmarks/usages.py CHECKOUT... [--draws N]`.

For each drawn symbol, every line that git finds must be listed, lie in a file that is named as
skipped, or be among the counted namesakes. Exits 1 if one is not. Indexes go to THEUS_CONFIG_DIR.
"""

import argparse
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

from theus import Project

KINDS = ["function", "method", "class", "field", "variable", "constant", "type", "interface"]


def lines_of_git(root: Path, word: str) -> set[tuple[str, int]]:
    command = ["git", "-C", root, "grep", "-zInwF", "-e", word]
    rows = (
        row.split(b"\0", 2)
        for row in subprocess.run(command, capture_output=True).stdout.split(b"\n")[:-1]
    )
    return {(os.fsdecode(path), int(line)) for path, line, _ in rows}


def measure(root: Path, draws: int, seed: int) -> Counter[str]:
    project, counts = Project(root), Counter[str]()
    with project.snapshot():
        hits = project.query("", types=KINDS, limit=1_000_000, depth=0).results
        for name in random.Random(seed).sample(sorted(hit.node.id for hit in hits), draws):
            usages = project.usages(name)
            wanted = lines_of_git(root, usages.word)
            skipped = {place for place in wanted if place[0] in usages.skipped}
            left = wanted - skipped - {(usage.path, usage.line) for usage in usages.lines}
            counts.update(git=len(wanted), namesakes=usages.namesakes, skipped=len(skipped))
            counts.update(usage.certainty for usage in usages.lines)
            counts["unaccounted"] += max(len(left) - usages.namesakes, 0)
            if len(left) > usages.namesakes:
                print(f"{name}: some of {sorted(left)[:5]}", file=sys.stderr)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options, unaccounted = parser.parse_args(), 0
    for root in options.checkouts:
        counts = measure(root, options.draws, options.seed)
        print(root.name, *(f"{name} {count}" for name, count in counts.items()), sep=", ")
        unaccounted += counts["unaccounted"]
    return int(unaccounted > 0)


if __name__ == "__main__":
    sys.exit(main())
