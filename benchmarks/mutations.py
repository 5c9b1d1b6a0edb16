"""Break functions, and see whether the selected tests notice.

    python benchmarks/mutations.py CHECKOUT pytest|go [--python PYTHON] [--draws N] [--seed N]

CHECKOUT is a clean git checkout whose tests pass. One drawn function at a time is made to fail as
it starts. If the whole suite then fails, so must the tests that `impact --tests` names, as the real
runner runs them, unless `--strict` gave up. Exits 1 otherwise, or if it gave up on over a quarter.
"""

import argparse
import ast
import math
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from theus import Project
from theus.model.graph import Node
from theus.text.roles import role_of

MOST_GIVEN_UP = 0.25
TIMEOUT = 300


def broken_python(text: str, node: Node) -> str | None:
    for function in ast.walk(ast.parse(text)):
        is_function = isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef)
        if is_function and (function.name, function.end_lineno) == (node.label, node.end_line):
            first, lines = function.body[0], text.split("\n")
            start = min(each.lineno for each in (first, *getattr(first, "decorator_list", ())))
            if not (indent := lines[first.lineno - 1][: first.col_offset]).strip():
                lines.insert(start - 1, f"{indent}raise SystemError")
                return "\n".join(lines)
    return None


def broken_go(text: str, node: Node) -> str | None:
    lines = text.split("\n")
    for at in range(node.start_line - 1, node.end_line - 1):
        if lines[at].endswith(" {"):
            return "\n".join([*lines[: at + 1], '\tpanic("broken")', *lines[at + 1 :]])
    return None


class Runner(NamedTuple):
    language: str
    command: list[str]
    everything: list[str]
    broken: Callable[[str, Node], str | None]


def fails(root: Path, command: list[str]) -> bool:
    try:
        done = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        return True
    if "ERROR: not found" in done.stderr or "[setup failed]" in done.stdout:
        sys.exit(f"The runner refused the selection:\n{done.stdout}{done.stderr}")
    return done.returncode != 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("runner", choices=["pytest", "go"])
    parser.add_argument("--python", default=sys.executable, help="the one that has the project")
    parser.add_argument("--draws", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    pytest = [options.python, "-B", "-m", "pytest", "-xq", "-p", "no:cacheprovider"]
    runner = {
        "pytest": Runner("python", pytest, [], broken_python),
        "go": Runner("go", ["go", "test", "-vet=off", "-failfast"], ["./..."], broken_go),
    }[options.runner]
    root, project = options.checkout, Project(options.checkout)
    if fails(root, runner.command + runner.everything):
        parser.error("the tests fail before anything is broken")
    found = project.query("", types=["function", "method"], limit=100_000, depth=0).results
    nodes = [hit.node for hit in found if hit.node.language == runner.language]
    nodes = [
        node
        for node in sorted(nodes, key=lambda node: node.id)
        if not role_of(node, generated=False) and not node.path.endswith("_test.go")
    ]
    random.Random(options.seed).shuffle(nodes)
    counts, sizes = Counter[str](), []
    for node in nodes:
        path = root / node.path
        saved = path.read_bytes()
        if counts["broken"] == options.draws or not (text := runner.broken(saved.decode(), node)):
            continue
        try:
            path.write_bytes(text.encode())
            selection = project.tests_for(diff="HEAD")
            names = [test.name for test in selection.tests]
            counts["broken"] += 1
            counts["--strict gave up"] += bool(selection.gaps)
            if fails(root, runner.command + runner.everything):
                tenth = names[: math.ceil(len(names) / 10)]
                is_early = bool(names) and fails(root, runner.command + tenth)
                is_caught = is_early or (bool(names) and fails(root, runner.command + names))
                counts["the suite failed"] += 1
                counts["the selection failed"] += is_caught
                counts["its first tenth failed"] += is_early
                counts["missed without a word"] += not is_caught and not selection.gaps
                sizes.append(len(names))
                if not is_caught:
                    print(f"missed {node.id}; gaps: {selection.gaps}", file=sys.stderr)
        finally:
            path.write_bytes(saved)
    print(*(f"{name}: {count}" for name, count in counts.items()), sep="\n")
    print(f"names selected, on average: {fmean(sizes or [0]):.0f}")
    gave_up = counts["--strict gave up"] > MOST_GIVEN_UP * counts["broken"]
    return int(gave_up or counts["missed without a word"] > 0)


if __name__ == "__main__":
    sys.exit(main())
