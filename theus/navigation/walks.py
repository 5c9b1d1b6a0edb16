"""Answer `show`, `callers`, `callees` and `path` from the open index."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from theus.graph.entity_names import hidden_by
from theus.graph.excerpts import Excerpts
from theus.graph.naming import UnknownNameError, line_range
from theus.graph.subjects import subjects_named
from theus.graph.walking import Walker
from theus.model.entity_facts import UNKNOWN_REQUEST
from theus.model.graph import Node
from theus.model.paths import from_disk
from theus.model.walks import Calls, Chain, Profile
from theus.navigation.calls import CALLERS, CallGraph
from theus.navigation.chains import Chains
from theus.navigation.profiles import profile_of, with_lines
from theus.navigation.usages import possible_users
from theus.store.files import FileTable
from theus.text.terminal import counted
from theus.workspace import OpenIndex

_Answer = TypeVar("_Answer", Calls, Chain, Profile)


def show(index: OpenIndex, name: str, depth: int, guesses: bool, private: bool) -> Profile:
    def question(graph: CallGraph) -> Profile:
        profile = profile_of(graph, _subjects(index, graph, name, "theus show"), depth)
        lines = line_range(name)
        return with_lines(graph, profile, lines) if lines and profile.source else profile

    return _walk(index, question, guesses, private)


def calls(
    index: OpenIndex, name: str, direction: str, depth: int, guesses: bool, private: bool
) -> Calls:
    def question(graph: CallGraph) -> Calls:
        found = graph.calls(_subjects(index, graph, name, f"theus {direction}"), direction, depth)
        if direction == CALLERS and not found.results and found.subjects[0].type == "symbol":
            return replace(found, possible_in=possible_users(index, found.subjects))
        return found

    return _walk(index, question, guesses, private)


def chain(
    index: OpenIndex, start: str, goal: str, depth: int | None, guesses: bool, private: bool
) -> Chain:
    def question(graph: CallGraph) -> Chain:
        starts, goals = (_subjects(index, graph, name, "") for name in (start, goal))
        return Chains(graph, depth).between(starts, goals)

    return _walk(index, question, guesses, private)


def _subjects(index: OpenIndex, graph: CallGraph, name: str, command: str) -> list[Node]:
    try:
        subjects = subjects_named(graph.hierarchy, name, index.root, command)
    except UnknownNameError as error:
        row = FileTable(graph.hierarchy.reader.connection).get(from_disk(name.partition(":")[0]))
        if row and row.block is None:
            raise UnknownNameError(name, error.suggestions, row.reason) from None
        raise
    graph.notices += hidden_by(graph.hierarchy.reader, name, subjects[0])
    if subjects[0].kind == "route" and command != "theus callees":
        files = FileTable(graph.hierarchy.reader.connection)
        if unknown := files.count_problems(UNKNOWN_REQUEST):
            graph.notices.append(
                f"The URL of {counted(unknown, 'request')} could not be worked out. "
                "`theus status --skipped` says where."
            )
    return subjects


def _walk(
    index: OpenIndex, question: Callable[[CallGraph], _Answer], guesses: bool, private: bool
) -> _Answer:
    walker = Walker(index.visible(private))
    excerpts = Excerpts(walker.hierarchy.node, index.text_of)
    graph = CallGraph(walker, excerpts, guesses=guesses)
    answer = question(graph)
    return replace(answer, notices=graph.notices + excerpts.notices())
