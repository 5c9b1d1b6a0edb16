"""Time whole commands beside other indexers: `python benchmarks/speed.py CORPUS [--peer NAME]...`.

Each round gives each tool in turn a new git checkout of CORPUS, which must hold Python, and an
empty home folder. A tool is found on PATH by its name. Memory is sampled on Linux alone.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

QUESTION = "how is the user session saved and loaded"
# The arguments to build an index, to update it, to ask a question and to find a name, and
# whether a question updates the index by itself.
TOOLS = {
    "theus": (["index"], ["index"], ["query"], ["query"], True),
    "codegraph": (["init", "."], ["sync", "."], ["context"], ["query"], False),
    "semble": (["search", "start"], ["search", "start"], ["search"], ["search"], True),
}
OFFLINE = ("DO_NOT_TRACK", "CODEGRAPH_NO_DAEMON", "CODEGRAPH_NO_UPDATE_CHECK", "HF_HUB_OFFLINE")
ROWS = ("First index, s", "Index again, s", "A query, s", "Edit, then find, s", "Peak memory, MB")


class Checkout:
    def __init__(self, tool: str, corpus: Path, home: Path) -> None:
        self.tool, self.root = tool, home / "checkout"
        self.environment = os.environ | dict.fromkeys(OFFLINE, "1")
        self.environment |= {"HOME": str(home), "THEUS_CONFIG_DIR": str(home / "theus")}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        shutil.copytree(corpus, self.root, symlinks=True)
        for arguments in (["init", "-q"], ["add", "-A"]):
            subprocess.run(["git", *arguments], cwd=self.root, check=True)
        self.output, self.peak = "", 0.0

    def seconds(self, *arguments: str) -> float:
        began = time.perf_counter()
        with subprocess.Popen(
            [self.tool, *arguments],
            cwd=self.root,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            while True:
                try:
                    self.output = process.communicate(timeout=0.5)[0]
                    break
                except subprocess.TimeoutExpired:
                    self.peak = max(self.peak, megabytes(process.pid))
        if process.returncode:
            raise SystemExit(f"{self.tool} {arguments[0]} failed: {self.output[-500:]}")
        return time.perf_counter() - began

    def measure(self) -> list[float]:
        build, update, ask, find, is_fresh = TOOLS[self.tool]
        self.seconds("--help")
        # A file that is as new as the index would be read again.
        time.sleep(2)
        first, peak = self.seconds(*build), self.peak
        again = min(self.seconds(*update) for _ in range(2))
        query = median(self.seconds(*ask, QUESTION) for _ in range(5))
        edited, edits = self.large_file(), []
        for name in ("amber_lantern_wick", "copper_kettle_spout", "velvet_curtain_rail"):
            with open(self.root / edited, "a", encoding="utf-8") as file:
                file.write(f"\n\ndef {name}():\n    pass\n")
            edits.append((0 if is_fresh else self.seconds(*update)) + self.seconds(*find, name))
            if edited not in self.output:
                raise SystemExit(f"{self.tool} did not find {name} in {edited}.")
        return [first, again, query, median(edits), peak]

    def large_file(self) -> str:
        """Larger than nine in ten of the Python files outside the tests."""
        found = ((p.stat().st_size, p.relative_to(self.root)) for p in self.root.rglob("*.py"))
        sized = sorted(each for each in found if "test" not in str(each[1]))
        return sized[int(0.9 * len(sized))][1].as_posix()


def megabytes(pid: int) -> float:
    """The proportional set size of a process and all below it."""
    total, waiting = 0, [str(pid)]
    while waiting:
        folder = Path("/proc", waiting.pop())
        try:
            lines = (folder / "smaps_rollup").read_text().splitlines()
            total += sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
            for listed in folder.glob("task/*/children"):
                waiting += listed.read_text().split()
        except OSError:
            # It has ended since it was listed.
            continue
    return total / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--peer", action="append", default=[], choices=list(TOOLS)[1:])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rounds: dict[str, list[list[float]]] = {tool: [] for tool in ("theus", *options.peer)}
    for _ in range(options.rounds):
        for tool, measured in rounds.items():
            with tempfile.TemporaryDirectory() as home:
                measured.append(Checkout(tool, options.corpus, Path(home)).measure())
    print(f"| Median of {options.rounds} | {' | '.join(rounds)} |\n|---|{'---|' * len(rounds)}")
    for at, row in enumerate(ROWS):
        ours, *theirs = (median(each[at] for each in measured) for measured in rounds.values())
        cells = (f"{peer:.2f} (ratio {ours / peer:.2f})" if peer else "" for peer in theirs)
        print(f"| {' | '.join([row, f'{ours:.2f}', *cells])} |")


if __name__ == "__main__":
    main()
