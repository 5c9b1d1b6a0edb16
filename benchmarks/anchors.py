"""Measure how well notes follow their code: `python benchmarks/anchors.py FOLDER [--seed N]`.

Anchors notes to random functions and methods in a copy of a Python or TypeScript repository,
changes the code under each, and compares the states with what was done. Exits 1 if under 95% are
right or any note ends on the wrong symbol.
"""

import argparse
import os
import random
import re
import shutil
import sys
import tempfile
import textwrap
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from theus.graph.notes import note_states
from theus.indexing.refresh import Refresh
from theus.indexing.snapshot import IndexSnapshot
from theus.memory.note_store import NoteStore
from theus.model.graph import Node
from theus.notes.anchoring import anchor_in
from theus.store.reader import Reader

# What is done to a subject, and the state that its note should then have.
CHANGES = {
    "edit elsewhere": "fresh",
    "reformat": "fresh",
    "rename": "moved",
    "move": "moved",
    "rename, move": "moved",
    "edit": "changed",
    "rename, move, edit": "changed",
    "delete": "orphaned",
}
SUFFIXES = (".py", ".ts")
LEAST_RIGHT = 0.95


@dataclass
class Case:
    """`path`, `line` and `label` say where the subject is after its change."""

    node: Node
    change: str
    note: str
    path: str = ""
    line: int = 0
    label: str = ""


def choose(reader: Reader, chance: random.Random, count: int, least_lines: int) -> list[Node]:
    """Functions and methods that share no line with each other."""
    pool = [
        node
        for block, _ in sorted(reader.blocks().items(), key=lambda item: item[1])
        for node in reader.nodes_of(block)
        if node.kind in ("function", "method")
        and node.path.endswith(SUFFIXES)
        and node.label.isidentifier()
        and node.end_line - node.start_line + 1 >= least_lines
    ]
    chance.shuffle(pool)
    chosen, taken = [], set()
    for node in pool:
        lines = {(node.path, line) for line in range(node.start_line, node.end_line + 1)}
        if len(chosen) < count and not lines & taken:
            chosen.append(node)
            taken |= lines
    return chosen


def reformatted(text: str) -> str:
    """Other quotes, simple calls wrapped with a trailing comma, and no semicolons."""
    text = text.translate(str.maketrans("'\"", "\"'"))
    call = r"""(?m)^([ \t]*)([\w. =]+\w)\(([\w., =]*\w)\)(;?)$"""
    text = re.sub(call, r"\1\2(\n\1    \3,\n\1)\4", text)
    return re.sub(r"(?m);$", "", text).replace(", ", ",  ")


def edited(text: str, is_python: bool) -> str:
    """One more statement at the end of the body."""
    lines = text.split("\n")
    if is_python:
        at = next(at for at, line in enumerate(lines) if re.match(r"\s*(async )?def ", line))
        return text + "\n" + re.match(r"\s*", lines[at])[0] + "    audit(42)"
    end = text.rfind("}")
    return text[:end] + "; audit(42) " + text[end:] if end >= 0 else text + " /* audit 42 */"


def rewritten(case: Case, text: str, number: int) -> str:
    case.label = case.node.label
    if case.change == "reformat":
        return reformatted(text)
    if "rename" in case.change:
        case.label = f"renamed{number}"
        # The definition, and calls of the function from its own body.
        name = re.escape(case.node.label)
        text, count = re.subn(rf"(?<![\w.@]){name}(?=\s*[(<=:?])", case.label, text)
        text = text if count else re.sub(rf"\b{name}\b", case.label, text)
    if case.change in ("edit", "rename, move, edit"):
        text = edited(text, case.node.path.endswith(".py"))
    return text


def move(root: Path, case: Case, text: str, number: int) -> None:
    """To a new file, and for a member into a new class or object."""
    suffix = Path(case.node.path).suffix
    case.path, case.line = f"moved/part{number}{suffix}", 1
    text = textwrap.dedent(text)
    shell = ""
    if suffix == ".ts" and text.endswith(","):
        shell = "export const holder = {{\n{}\n}}"
    elif case.node.kind == "method":
        shell = "class Holder:\n{}" if suffix == ".py" else "class Holder {{\n{}\n}}"
    if shell:
        text, case.line = shell.format(textwrap.indent(text, "    ")), 2
    (root / "moved").mkdir(exist_ok=True)
    (root / case.path).write_text(text + "\n", "utf-8")


def change_file(root: Path, path: str, cases: list[tuple[int, Case]]) -> None:
    old = (root / path).read_text("utf-8").split("\n")
    is_python = path.endswith(".py")
    new, done = ["# Edited." if is_python else "// Edited."], 0
    for number, case in sorted(cases, key=lambda pair: pair[1].node.start_line):
        new += old[done : case.node.start_line - 1]
        done = case.node.end_line
        text = rewritten(case, "\n".join(old[case.node.start_line - 1 : done]), number)
        if "move" in case.change:
            move(root, case, text, number)
        if "move" in case.change or case.change == "delete":
            new.append(re.match(r"\s*", text)[0] + "pass" if is_python else "")
        else:
            case.path, case.line = path, len(new) + 1
            new += text.split("\n")
    (root / path).write_text("\n".join(new + old[done:]), "utf-8")


def is_subject(case: Case, node: Node) -> bool:
    here = (node.path, node.label) == (case.path, case.label)
    return here and node.start_line <= case.line <= node.end_line


def measure(root: Path, seed: int, count: int, least_lines: int) -> list[tuple[Case, str, str]]:
    """Each case, its state, and its outcome: right, missed or wrong symbol."""
    chance, library = random.Random(seed), NoteStore(str(root))
    cases = []
    with closing(IndexSnapshot(Refresh(str(root)), may_write=True)) as held:
        for number, node in enumerate(choose(held.reader, chance, count, least_lines)):
            anchor = anchor_in(held.reader, node, held.text_of)
            note = library.add(f"Note {number}.", anchors=[anchor], program="benchmark")
            cases.append(Case(node, list(CHANGES)[number % len(CHANGES)], note.id))
    for path in {case.node.path for case in cases}:
        change_file(root, path, [pair for pair in enumerate(cases) if pair[1].node.path == path])
    outcomes = []
    with closing(IndexSnapshot(Refresh(str(root)), may_write=True)) as held:
        states = note_states(held.reader)
        for case in cases:
            (anchor,) = states[case.note].anchors
            if anchor.current and not is_subject(case, held.reader.node(anchor.current)):
                outcome = "wrong symbol"
            else:
                outcome = "right" if anchor.state == CHANGES[case.change] else "missed"
            outcomes.append((case, anchor.state, outcome))
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--notes", type=int, default=200)
    parser.add_argument("--least-lines", type=int, default=1, help="skip shorter functions")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["THEUS_CONFIG_DIR"] = os.path.join(scratch, "config")
        root = Path(scratch, "corpus").resolve()
        left_out = shutil.ignore_patterns(".git", ".theus", "node_modules")
        shutil.copytree(options.folder, root, symlinks=True, ignore=left_out)
        outcomes = measure(root, options.seed, options.notes, options.least_lines)
    for case, state, outcome in outcomes:
        if outcome != "right":
            print(f"{outcome}: {case.node.id} is {state} after: {case.change}")
    tally = Counter(outcome for _, _, outcome in outcomes)
    print(f"{tally['right']} of {len(outcomes)} right, {tally['wrong symbol']} on a wrong symbol")
    return int(tally["wrong symbol"] > 0 or tally["right"] < LEAST_RIGHT * len(outcomes))


if __name__ == "__main__":
    sys.exit(main())
