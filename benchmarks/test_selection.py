"""Measure `impact --tests`: `python benchmarks/test_selection.py FOLDER COVERAGE_FILE`.

COVERAGE_FILE comes from `pytest --cov=src --cov-context=test` in FOLDER. Draws functions that some
test runs, and compares the tests selected for each with those that ran a line of its body. All the
cases of a parametrized test count as one. Exits 1 if mean recall is under 80%.
"""

import argparse
import ast
import os
import random
import sqlite3
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import mean, median

from theus import Project

LEAST_RECALL = 0.8


def covered_lines(root: Path, coverage: str) -> dict[str, dict[int, set[str]]]:
    """For each file and line, the tests that ran it, in their fixtures too."""
    tests: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    joined = "JOIN file ON file.id = file_id JOIN context ON context.id = context_id"
    with closing(sqlite3.connect(f"{Path(coverage).resolve().as_uri()}?mode=ro", uri=True)) as db:
        rows = db.execute(f"SELECT path, context, numbits FROM line_bits {joined}").fetchall()
        arcs = db.execute(f"SELECT path, context, tono FROM arc {joined}").fetchall()
    hits = [
        (path, context, 8 * place + bit)
        for path, context, bits in rows
        for place, byte in enumerate(bits)
        for bit in range(8)
        if byte >> bit & 1
    ]
    for path, context, line in hits + arcs:
        if context:
            tests[path][line].add(context.rpartition("|")[0].partition("[")[0])
    return {(root / path).relative_to(root).as_posix(): lines for path, lines in tests.items()}


def functions(root: Path, coverage: str) -> Iterator[tuple[str, set[str]]]:
    """Each function that a test runs, as `path:line`, with those tests."""
    for path, tests in sorted(covered_lines(root, coverage).items()):
        for node in ast.walk(ast.parse((root / path).read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                body = range(node.body[0].lineno, (node.end_lineno or 0) + 1)
                if ran := {test for line in body for test in tests.get(line, ())}:
                    yield f"{path}:{node.lineno}", ran


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("coverage")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--functions", type=int, default=100)
    parser.add_argument("--explain", action="store_true", help="list the functions under 80%%")
    arguments = parser.parse_args()
    root = arguments.folder.resolve()
    known = list(functions(root, arguments.coverage))
    suite = {test for _, ran in known for test in ran}
    drawn = random.Random(arguments.seed).sample(known, min(arguments.functions, len(known)))
    recalls, shares, leading, found = [], [], [], 0
    with tempfile.TemporaryDirectory() as config:
        os.environ["THEUS_CONFIG_DIR"] = config
        project = Project(root)
        with project.snapshot():
            for place, ran in drawn:
                selection = project.tests_for([str(root / place)])
                names = [test.name for test in selection.tests if test.name in suite]
                found += len(ran.intersection(names))
                recalls.append(len(ran.intersection(names)) / len(ran))
                shares.append(len(names) / len(suite))
                leading.append(not ran.isdisjoint(names[:10]))
                if arguments.explain and recalls[-1] < LEAST_RECALL:
                    missed = min(ran.difference(names))
                    print(f"{place}: {recalls[-1]:.0%} of {len(ran)}, such as {missed}")
    print(f"{len(drawn)} functions, {len(suite)} tests, seed {arguments.seed}")
    pooled = found / sum(len(ran) for _, ran in drawn)
    print(f"recall: mean {mean(recalls):.1%}, pooled {pooled:.1%}")
    print(f"share of the suite selected: mean {mean(shares):.1%}, median {median(shares):.1%}")
    print(f"share that runs the function: mean {mean(len(r) for _, r in drawn) / len(suite):.1%}")
    print(f"one of the first ten runs the function: {mean(leading):.1%}")
    return int(mean(recalls) < LEAST_RECALL)


if __name__ == "__main__":
    sys.exit(main())
