"""Commands that a tool runs by name, and the others that each of them runs."""

import posixpath
from collections import defaultdict
from fnmatch import fnmatchcase

from theus.entities.commands.claims import OF_SUBFOLDER, OF_TOOL, Claim
from theus.entities.commands.facts import Task, TaskFiles
from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactIndex

_MAX_PATTERNS = 2000


class Tasks:
    def __init__(self, facts: FactIndex) -> None:
        self._facts, self._all = facts, facts.each(Task)
        # The folder that each file's tasks are run in.
        self._homes = {file.path: posixpath.dirname(file.path) for file, _ in self._all}
        includers: dict[str, set[str]] = defaultdict(set)
        for file, fact in facts.each(TaskFiles)[:_MAX_PATTERNS]:
            for path in _matching(self._homes, fact.pattern):
                includers[path].add(posixpath.dirname(file.path))
        for file, _ in facts.each(TaskFiles)[_MAX_PATTERNS:]:
            facts.lose(file, f"at most {_MAX_PATTERNS} includes of tasks are followed")
        self._includers = {path: sorted(folders) for path, folders in includers.items()}
        for path, folders in self._includers.items():
            if self._homes[path] not in folders:
                self._homes[path] = folders[0]

    def claims(self) -> list[Claim]:
        claims = []
        for file, task in self._all:
            home = self._homes[file.path]
            is_main = home == self._facts.scope(file.path)
            owner = task.runner if is_main else f"{task.runner} {task.folder_flag} {home or '.'}"
            rank, typed = OF_TOOL if is_main else OF_SUBFOLDER, f"{owner} {task.name}"
            code = [(file, ref) for ref in task.files]
            claims.append(Claim(file, task.at, owner, rank, task.name, typed, task.doc, code))
        return claims

    def link(self, graph: EntityGraph, entities: list[str]) -> None:
        """`entities` are those of `claims`."""
        tasks = list(zip(self._all, entities, strict=True))
        known: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for (file, task), entity in tasks:
            for folder in (self._homes[file.path], *self._includers.get(file.path, ())):
                known[task.tool, posixpath.normpath(folder)].setdefault(task.name, entity)
        for (file, task), entity in tasks:
            for tool, folder, pattern in task.calls:
                folder = posixpath.normpath(posixpath.join(self._homes[file.path], folder))
                there = known.get((tool, folder), {})
                for name in _matching(there, pattern):
                    graph.refer(file, entity, there[name], "call", lines=(task.at.line,))
            for needed in filter(None, (file[ref].node for ref in task.needs)):
                graph.refer(file, entity, needed, lines=(task.at.line,))


def _matching(names: dict[str, str], pattern: str) -> list[str]:
    if pattern in names:
        return [pattern]
    return [name for name in names if fnmatchcase(name, pattern)] if "*" in pattern else []
