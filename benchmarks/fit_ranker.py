"""Fit the ranker of `theus context`: `python benchmarks/fit_ranker.py TASKS CLONES WORK`.

TASKS is a JSON file, `{"OWNER/NAME": [COMMIT, ...]}`, and CLONES holds a git clone of each at
`OWNER+NAME/repo`. Each commit's message is asked at its parent, and the lines that it changed in
main code are the answer. Their signals are kept in WORK; empty it after changing one.

Reports by leaving one repository out, with all signals and without each group. With `--write`, the
weights that are fitted on all of them replace the project's.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from theus.context.ranker import WEIGHTS_PATH, WITH_HISTORY, WITHOUT_HISTORY, candidates
from theus.history.log import CommitLog, open_log
from theus.search.files import FileRanking
from theus.workspace import Workspace

FILES, BUDGETS = 14, (4000, 2000)
# Of a budget, about this much goes to signatures, headings and the closing lines.
FRAME_SHARE = 0.17
RIDGE = 5.0
PATCH = re.compile(r"^--- a/(.*)\n.*\n((?:(?:@@ |[-+\\]).*\n)*)", re.M)
HUNK = re.compile(r"^@@ -(\d+).*\n((?:[-+\\].*\n)*)", re.M)
IMPORT = re.compile(r"[-+]\s*(import|from|use|using|require|#\s*include)\b|[-+]\s*(\"\S+\")?$")
TRAILER = re.compile(r"^\w+(-\w+)+:.*\n?", re.M)


class Example(NamedTuple):
    """One task. `sites` has a row for each edit, which marks its chunks, if any was reached."""

    repository: str
    signals: dict[str, np.ndarray]
    tokens: np.ndarray
    sites: np.ndarray


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", folder, *arguments]).decode(errors="replace")


def edit_sites(clone: Path, commit: str) -> Iterator[tuple[str, list[int]]]:
    """The lines that each hunk replaced, or else the line after which it added some."""
    patch = git(clone, "diff", "-U0", "-w", "--no-renames", f"{commit}^", commit)
    for path, hunks in PATCH.findall(patch):
        for start, body in HUNK.findall(hunks):
            rows, first = [row for row in body.split("\n") if row[:1] in ("-", "+")], int(start)
            gone = [first + at for at, row in enumerate(rows) if row[0] == "-" and row[1:].strip()]
            code = [row for row in rows if not IMPORT.match(row)]
            # Imports follow from the rest, and new top-level code could stand anywhere.
            if code and (gone or code[0][1].isspace()):
                yield path, gone or [first]


def example_of(
    clone: Path,
    commit: str,
    ranking: FileRanking,
    log: CommitLog,
    text_of: Callable[[str], str | None],
) -> Example | None:
    def texts_of(path: str) -> list[str]:
        return [line.rstrip() for line in (text_of(path) or "").split("\n")]

    files, signals = candidates(ranking, log, FILES, texts_of)
    chunks = [(file, chunk) for file in files for chunk in file.chunks]
    is_main = np.array([not file.match.roles for file, _ in chunks], bool)
    starts = [(file.path, chunk.lines[0]) for file, chunk in chunks]
    holder = {(f.path, n): at for at, (f, chunk) in enumerate(chunks) for n in chunk.lines}
    rows = []
    for path, lines in edit_sites(clone, commit):
        if ranking.roles_of(path) == 0 and ranking.match(path).nodes[0].kind == "source":
            rows.append(row := np.zeros(len(chunks), bool))
            for line in lines:
                # A blank line, a closing brace or a lone signature comes with the nearest chunk.
                near = [at for at, start in enumerate(starts) if start[0] == path]
                near.sort(key=lambda at: min(abs(line - n) for n in chunks[at][1].lines))
                row[[holder[path, line]] if (path, line) in holder else near[:1]] = True
    if not rows or not is_main.any():
        return None
    # Counting them would take longer than all else.
    tokens = [len(body) / 4.6 + 3.4 * (body.count("\n") + 1) for f in files for body in f.bodies]
    signals = {name: values[is_main].astype("f4") for name, values in signals.items()}
    return Example(
        clone.parent.name, signals, np.array(tokens)[is_main], np.array(rows)[:, is_main]
    )


def message_of(clone: Path, commit: str) -> str:
    return TRAILER.sub("", git(clone, "log", "-1", "--format=%B", commit)).strip()


def collect(clone: Path, commits: Sequence[str]) -> Iterator[Example | None]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["THEUS_CONFIG_DIR"], root = f"{scratch}/store", Path(scratch, "repo").resolve()
        git(clone, "clone", "-q", "--shared", "--no-checkout", ".", str(root))
        for commit in commits:
            git(root, "checkout", "-q", "-f", "--detach", f"{commit}^")
            with Workspace(str(root), True, None).reading() as index:
                task = message_of(clone, commit)
                if ranking := index.searcher.search_files(task, "", 1, (), True)[1]:
                    yield example_of(clone, commit, ranking, open_log(index)[0], index.text_of)


def save(path: Path, examples: Sequence[Example]) -> None:
    arrays = {
        f"{at}/{name}": values
        for at, each in enumerate(examples)
        for name, values in (each.signals | {"tokens": each.tokens, "sites": each.sites}).items()
    }
    np.savez(path, **arrays)


def load(path: Path) -> list[Example]:
    tasks: dict[str, dict[str, np.ndarray]] = {}
    for key, values in np.load(path).items():
        at, _, name = key.partition("/")
        tasks.setdefault(at, {})[name] = values
    return [Example(path.stem, own, own.pop("tokens"), own.pop("sites")) for own in tasks.values()]


class Model:
    """A softmax over each task's chunks, fitted by Newton's method. Every task counts alike."""

    def __init__(self, examples: Sequence[Example], names: Sequence[str]) -> None:
        self.examples, self.names = examples, names
        self.rows = [np.stack([each.signals[name] for name in names], axis=1) for each in examples]
        self.penalty = RIDGE * np.diag(np.concatenate(self.rows[::10]).var(axis=0) + 1e-6)
        self.weights = np.zeros(len(names))
        for _ in range(30):
            self.terms = [self.terms_of(at) for at in range(len(examples))]
            step = self.step(self.terms)
            longest = np.abs(step * np.sqrt(self.penalty.diagonal() / RIDGE)).max()
            self.weights += step / max(1, 2 * longest)
            if longest < 1e-3:
                break

    def chances(self, at: int, weights: np.ndarray) -> np.ndarray:
        odds = self.rows[at] @ weights.astype("f4")
        shares = np.exp(odds - odds.max())
        return shares / shares.sum()

    def terms_of(self, at: int) -> tuple[np.ndarray, np.ndarray]:
        """One task's share of the gradient and of the curvature."""
        rows, changed = self.rows[at], self.examples[at].sites.any(axis=0)
        chances = self.chances(at, self.weights)
        centred = (rows - chances @ rows) * changed.any()
        return changed @ centred / max(changed.sum(), 1), (centred.T * chances) @ centred

    def step(self, terms: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
        gradient, curvature = (
            np.sum(each, axis=0, dtype=float) for each in zip(*terms, strict=True)
        )
        return np.linalg.solve(curvature + self.penalty, gradient - self.penalty @ self.weights)

    def held_out(self) -> np.ndarray:
        """For each task and budget: whether all of its edits are shown, and the share that are.

        The weights are one Newton step from those of all to those without the task's repository.
        """
        scores, repositories = [], [each.repository for each in self.examples]
        for repository in dict.fromkeys(repositories):
            others = [t for t, r in zip(self.terms, repositories, strict=True) if r != repository]
            weights = self.weights + self.step(others)
            own = (at for at, each in enumerate(repositories) if each == repository)
            scores += (shown(self.examples[at], self.chances(at, weights)) for at in own)
        return np.array(scores)


def shown(example: Example, chances: np.ndarray) -> list[float]:
    order = np.argsort(-chances / (example.tokens + 15))
    spent = np.empty(len(order))
    spent[order] = np.cumsum(example.tokens[order])
    dearest = np.where(example.sites.any(axis=1), (example.sites * spent).max(axis=1), np.inf)
    fits = [dearest <= budget * (1 - FRAME_SHARE) for budget in BUDGETS]
    return [score for each in fits for score in (each.all(), each.mean())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tasks", "clones", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    examples: list[Example] = []
    for repository, commits in json.loads(arguments.tasks.read_bytes()).items():
        name = repository.replace("/", "+")
        if not (path := arguments.work / f"{name}.npz").exists():
            save(path, [*filter(None, collect(arguments.clones / name / "repo", commits))])
        examples += load(path)
    names = list(examples[0].signals)
    groups = dict.fromkeys(name.partition(":")[0] for name in names)
    print(
        f"{len(examples)} tasks{'':14}", *(f"whole, sites at {each}" for each in BUDGETS), sep="  "
    )
    fitted = {}
    for group in ("", *groups):
        model = Model(examples, [name for name in names if name.partition(":")[0] != group])
        fitted[group] = dict(zip(model.names, model.weights.round(3).tolist(), strict=True))
        title = f"without {group}" if group else "all signals"
        print(
            f"{title:22}", *(f"{each:9.3f}" for each in model.held_out().mean(axis=0)), flush=True
        )
    if arguments.write:
        weights = {WITH_HISTORY: fitted[""], WITHOUT_HISTORY: fitted["history"]}
        Path(WEIGHTS_PATH).write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
