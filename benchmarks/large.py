"""Index large repositories to the end: `python benchmarks/large.py FOLDER... [--limit SECONDS]`.

Each git checkout is indexed into a scratch store and gets a row. Lines are those of all indexed
files. The unresolved share leaves out calls into outside code. A file is "cut short" if it failed
or met a limit, and the reasons go to standard error. Memory is sampled on Linux alone.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from msgspec import msgpack
from speed import megabytes

THEUS = (sys.executable, "-P", "-m", "theus")
COLUMNS = (
    "Repository | Commit | Files | Lines | Wall, s | CPU, s | Peak, MB | Unresolved | Cut short"
)


def measure(root: Path, store: str, jobs: int, limit: float) -> list[str]:
    environment = os.environ | {"THEUS_CONFIG_DIR": store}
    common = ["--root", str(root), "--format", "json"]
    command = [*THEUS, "index", *common, *(["--jobs", str(jobs)] if jobs else [])]
    began, before, peak = time.perf_counter(), os.times(), 0.0
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        while True:
            try:
                output = process.communicate(timeout=0.5)[0]
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, megabytes(process.pid))
                if time.perf_counter() - began > limit:
                    process.kill()
                    return ["", "", f"over {limit:g}", "", f"{peak:,.0f}", "", ""]
    wall, after = time.perf_counter() - began, os.times()
    if process.returncode:
        return ["", "", f"exit {process.returncode}", "", f"{peak:,.0f}", "", ""]
    cpu = after.children_user + after.children_system
    cpu -= before.children_user + before.children_system
    report = json.loads(output)
    status = subprocess.check_output([*THEUS, "status", "--skipped", *common], env=environment)
    cut = [
        each
        for each in json.loads(status)["skipped"]
        if each in report["failed"] or is_limit(each["reason"])
    ]
    for each in cut:
        print(f"{root.name}/{each['path']}: {each['reason']}", file=sys.stderr)
    lines, unresolved = lines_and_unresolved(Path(report["store"]))
    figures = (f"{figure:,.0f}" for figure in (report["files"], lines, wall, cpu, peak))
    return [*figures, f"{unresolved:.0%}", str(len(cut))]


def is_limit(reason: str) -> bool:
    problems = reason.partition(" in part: ")[2].split("; ")
    return any(problem and "syntax error" not in problem for problem in problems)


def lines_and_unresolved(store: Path) -> tuple[int, float]:
    graph = json.loads((store / "graph.json").read_bytes())
    lines = sum(node["end_line"] for node in graph["nodes"] if node["type"] == "file")
    # A call that links to several targets counts once, and a guessed one is unresolved.
    linked = {
        (edge["source"], line, edge["target"].rpartition("::")[2].rpartition(".")[2].split("~")[0])
        for edge in graph["edges"]
        if edge.get("kind") == "call"
        and edge["confidence"] != "guess"
        and not edge["source"].startswith("entity:")
        for line in edge["lines"]
    }
    with closing(sqlite3.connect(next(store.rglob("*.db")))) as cache:
        rows = cache.execute("SELECT data FROM unresolved")
        unresolved = sum(sum(map(len, msgpack.decode(data).values())) for (data,) in rows)
    return lines, unresolved / max(1, unresolved + len(linked))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--jobs", type=int, default=0, help="by default, one for each core")
    parser.add_argument("--limit", type=float, default=600, help="wall seconds for each folder")
    options = parser.parse_args()
    print(f"| {COLUMNS} |\n|{'---|' * len(COLUMNS.split('|'))}")
    for root in map(Path.resolve, options.folders):
        commit = subprocess.check_output(["git", "-C", root, "rev-parse", "HEAD"], text=True)[:7]
        with tempfile.TemporaryDirectory() as store:
            cells = measure(root, store, options.jobs, options.limit)
        print(f"| {' | '.join([root.name, commit, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
