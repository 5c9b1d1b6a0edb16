"""Declare the commands of programs, manifests and build files.

Invariant: commands of different owners never share an entity. Where they share a name, each id
starts with its owner's, and the label stays the bare name.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from theus.entities.clues import HOLE, At
from theus.entities.commands.clues import Command, Program, Task
from theus.entities.commands.trees import Trees
from theus.entities.evidence import Evidence, Witness
from theus.entities.findings import Findings
from theus.model.graph import EXACT, INFERRED

_KIND = "command"


class _Claim(NamedTuple):
    """`owner` is the program or the tool, and `code` the refs to what is run."""

    file: Witness
    at: At
    owner: str
    name: str
    signature: str
    doc: str
    code: list[tuple[Witness, int]]
    task: Task | None = None


def compose(evidence: Evidence, findings: Findings) -> None:
    trees = Trees(evidence)
    installed = _installed(evidence, trees)
    claims = [*_commands(trees, installed), *_programs(evidence), *_tasks(evidence)]
    owners: dict[str, set[str]] = defaultdict(set)
    for claim in claims:
        owners[findings.identity(claim.file, _KIND, claim.name)].add(claim.owner)
    entities = []
    for file, at, owner, name, signature, doc, code, _ in claims:
        is_shared = len(owners[findings.identity(file, _KIND, name)]) > 1
        key = f"{owner} {name}" if is_shared and owner != name else name
        entities.append(findings.declare(file, at, _KIND, key, signature, doc, label=name))
        for witness, ref in code:
            findings.serve(witness, entities[-1], ref)
    _link_tasks(findings, claims, entities)


def _installed(evidence: Evidence, trees: Trees) -> dict[int, str]:
    """The names that manifests give: to the command itself, or to the only program in its file."""
    tops: dict[str, list[int]] = defaultdict(list)
    for command, (file, clue) in enumerate(trees.commands):
        if trees.is_top(command) and not clue.is_host:
            tops[file.path].append(command)
    names: dict[int, str] = {}
    near: dict[int, list[str]] = defaultdict(list)
    for file, program in evidence.each(Program):
        target = file[_first_there(file, program)]
        beside = tops.get(target.thing.partition("::")[0], [])
        inside = [c for c in beside if _node_of(trees, c) == target.node]
        if held := evidence.held(Command, target) or inside:
            names.setdefault(held[0], program.name)
        elif len(beside) == 1:
            near[beside[0]].append(program.name)
    return {command: found[0] for command, found in near.items()} | names


def _node_of(trees: Trees, command: int) -> str:
    file, clue = trees.commands[command]
    return file.node(clue.at)


def _commands(trees: Trees, installed: dict[int, str]) -> Iterator[_Claim]:
    for command, (file, clue) in enumerate(trees.commands):
        said = [trees.commands[command], *trees.details.get(command, ())]
        code = [(witness, each.handler) for witness, each in said if each.handler]
        doc = next((each.doc for _, each in said if each.doc), "")
        for place in () if clue.is_host else trees.places(command):
            home, root = trees.commands[place.root]
            program = installed.get(place.root) or trees.program_name(place.root)
            is_loose = root.is_part and place.root not in installed
            words = place.words[bool(root.is_part and not is_loose and trees.word(place.root)) :]
            # A group without a name is the group above it.
            is_unnamed = place.parent is not None and any(
                outer.words == place.words for outer in trees.places(place.parent)
            )
            if HOLE in "".join(words) or (is_unnamed and not code) or (is_loose and not words):
                continue
            owner = program if place.root in installed or root.is_host else home.path
            typed = " ".join(words if is_loose else (program, *words))
            name = " ".join(words) or program
            yield _Claim(file, clue.at, owner, name, f"{_KIND} {typed}", place.doc or doc, code)


def _first_there(file: Witness, program: Program) -> int:
    return next((ref for ref in program.targets if file[ref].thing), 0)


def _programs(evidence: Evidence) -> Iterator[_Claim]:
    for file, program in evidence.each(Program):
        code = [(file, _first_there(file, program))]
        yield _Claim(file, program.at, program.name, program.name, program.signature, "", code)


def _tasks(evidence: Evidence) -> Iterator[_Claim]:
    for file, task in evidence.each(Task):
        code = [(file, ref) for ref in task.files]
        yield _Claim(file, task.at, task.runner, task.name, task.signature, task.doc, code, task)


def _link_tasks(findings: Findings, claims: list[_Claim], entities: list[str]) -> None:
    tasks = [(c.file, c.task, e) for c, e in zip(claims, entities, strict=True) if c.task]
    known: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for file, task, entity in tasks:
        known[task.tool, posixpath.dirname(file.path)].setdefault(task.name, entity)
    for file, task, entity in tasks:
        for tool, folder, name in task.calls:
            there = known.get((tool, folder), {})
            matching = (each for each in there if fnmatchcase(each, name)) if "*" in name else ()
            for each in [name] if name in there else matching:
                confidence = EXACT if each == name else INFERRED
                findings.refer(file, entity, there[each], "call", confidence, (task.at.line,))
