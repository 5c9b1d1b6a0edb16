"""Declare the commands of programs, manifests and build files."""

from collections import defaultdict
from collections.abc import Iterator

from theus.entities.commands.claims import OF_PROGRAM, Claim, settle
from theus.entities.commands.facts import Command, Detail, Program
from theus.entities.commands.tasks import Tasks
from theus.entities.commands.trees import Trees
from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile, FactIndex
from theus.entities.facts import HOLE


def compose(evidence: FactIndex, findings: EntityGraph) -> None:
    trees, tasks = Trees(evidence), Tasks(evidence)
    claims = [*_commands(trees, _installed(evidence, trees)), *_programs(evidence)]
    entities = settle(findings, claims + tasks.claims())
    tasks.link(findings, entities[len(claims) :])


def _installed(evidence: FactIndex, trees: Trees) -> dict[int, str]:
    """The names that manifests give: to the command itself, or to the only program in its file."""
    tops: dict[str, list[int]] = defaultdict(list)
    for command, (file, clue) in enumerate(trees.commands):
        if trees.is_top(command) and not clue.is_host and not clue.is_part:
            tops[file.path].append(command)
    names: dict[int, str] = {}
    near: dict[int, str] = {}
    for file, program in evidence.each(Program):
        target = file[_first_there(file, program)]
        beside = tops.get(target.thing.partition("::")[0], [])
        inside = [each for each in beside if target.node in _nodes_of(trees, each)]
        if held := evidence.held(Command, target) or inside:
            names.setdefault(held[0], program.name)
        elif len(beside) == 1:
            near.setdefault(beside[0], program.name)
    return near | names


def _nodes_of(trees: Trees, command: int) -> list[str]:
    return [
        file.node(clue.at)
        for file, clue in (trees.commands[command], *trees.details.get(command, ()))
    ]


def _commands(trees: Trees, installed: dict[int, str]) -> Iterator[Claim]:
    for command, (file, clue) in enumerate(trees.commands):
        # A test that drives a program says nothing of what the program runs.
        details = [
            d for d in trees.details.get(command, ()) if d.file is file or not d.file.is_test
        ]
        said: list[tuple[FactFile, Command | Detail]] = [(file, clue), *details]
        code = [(witness, each.handler) for witness, each in said if each.handler]
        doc = next((each.doc for _, each in said if each.doc), "")
        for place in () if clue.is_host or command in trees.collapsed else trees.places(command):
            home, root = trees.commands[place.root]
            program = installed.get(place.root) or trees.program_name(place.root)
            is_loose = root.is_part and place.root not in installed
            is_renamed = root.is_part and not is_loose and trees.word(place.root)
            words = place.words[1:] if is_renamed else place.words
            if HOLE in "".join(words) or (place.is_silent and not code) or (is_loose and not words):
                continue
            owner = program if place.root in installed or root.is_host else home.path
            name, typed = " ".join(words) or program, words if is_loose else (program, *words)
            yield Claim(
                file, clue.at, owner, OF_PROGRAM, name, " ".join(typed), place.doc or doc, code
            )


def _first_there(file: FactFile, program: Program) -> int:
    return next((ref for ref in program.targets if file[ref].node), 0)


def _programs(evidence: FactIndex) -> Iterator[Claim]:
    for file, program in evidence.each(Program):
        name, code = program.name, [(file, _first_there(file, program))]
        yield Claim(file, program.at, name, OF_PROGRAM, name, name, "", code)
