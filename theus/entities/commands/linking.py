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


def link(facts: FactIndex, graph: EntityGraph) -> None:
    trees, tasks = Trees(facts), Tasks(facts)
    claims = [*_commands(trees, _installed(facts, trees)), *_programs(facts)]
    entities = settle(graph, claims + tasks.claims())
    tasks.link(graph, entities[len(claims) :])


def _installed(facts: FactIndex, trees: Trees) -> dict[int, str]:
    """The names that manifests give: to the command itself, or to the only program in its file."""
    tops: dict[str, list[int]] = defaultdict(list)
    for command, (file, fact) in enumerate(trees.commands):
        if trees.is_top(command) and not fact.is_host and not fact.is_part:
            tops[file.path].append(command)
    names: dict[int, str] = {}
    near: dict[int, str] = {}
    for file, program in facts.each(Program):
        target = file[_first_there(file, program)]
        beside = tops.get(target.location.partition("::")[0], [])
        inside = [each for each in beside if target.node in _nodes_of(trees, each)]
        if sites := facts.points_to(Command, target) or inside:
            names.setdefault(sites[0], program.name)
        elif len(beside) == 1:
            near.setdefault(beside[0], program.name)
    return near | names


def _nodes_of(trees: Trees, command: int) -> list[str]:
    return [
        file.node(fact.at)
        for file, fact in (trees.commands[command], *trees.details.get(command, ()))
    ]


def _commands(trees: Trees, installed: dict[int, str]) -> Iterator[Claim]:
    for command, (file, fact) in enumerate(trees.commands):
        # A test that drives a program says nothing of what the program runs.
        details = [
            d for d in trees.details.get(command, ()) if d.file is file or not d.file.is_test
        ]
        said: list[tuple[FactFile, Command | Detail]] = [(file, fact), *details]
        code = [(home, each.handler) for home, each in said if each.handler]
        doc = next((each.doc for _, each in said if each.doc), "")
        for place in () if fact.is_host or command in trees.collapsed else trees.places(command):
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
                file, fact.at, owner, OF_PROGRAM, name, " ".join(typed), place.doc or doc, code
            )


def _first_there(file: FactFile, program: Program) -> int:
    return next((ref for ref in program.targets if file[ref].node), 0)


def _programs(facts: FactIndex) -> Iterator[Claim]:
    for file, program in facts.each(Program):
        name, code = program.name, [(file, _first_there(file, program))]
        yield Claim(file, program.at, name, OF_PROGRAM, name, name, "", code)
