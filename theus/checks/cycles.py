"""Find the files that import each other as they load."""

from collections.abc import Iterator

import networkx

from theus.checks.code import Code, exposure_of
from theus.graph.spans import Spans, nodes_beside
from theus.model.checks import Cycle, Import
from theus.model.declarations import FUNCTION_KINDS
from theus.model.graph import Node
from theus.repomap.repo_graph import MAIN

_Imports = dict[str, dict[str, int]]


def cycles_in(code: Code) -> list[Cycle]:
    """One for each set of files that reach each other."""
    repo = code.repo
    main = {file.id: file for file in repo.files.values() if repo.role(file) == MAIN}
    imports = {file.path or "": dict(_imports(code, file, main)) for file in main.values()}
    graph: networkx.DiGraph[str] = networkx.DiGraph()
    graph.add_edges_from((path, target) for path in imports for target in imports[path])
    tangles = (each for each in networkx.strongly_connected_components(graph) if len(each) > 1)
    return sorted((_cycle(imports, each) for each in tangles), key=lambda cycle: cycle.files)


def _imports(code: Code, file: Node, main: dict[str, Node]) -> Iterator[tuple[str, int]]:
    """Less those in functions and those for types alone, which are how a cycle is broken."""
    spans, rules = Spans(nodes_beside(code.hierarchy.reader, file)), exposure_of(file.language)
    for edge in code.hierarchy.edges_from(file.id):
        if edge.type == "imports" and edge.target in main and edge.target != file.id:
            for line in edge.lines:
                is_late = any(node.kind in FUNCTION_KINDS for node in spans.around(line))
                if not is_late and not rules.is_deferred(code.lines(file.path), line):
                    yield main[edge.target].path or "", line
                    break


def _cycle(imports: _Imports, files: set[str]) -> Cycle:
    best: list[str] = []
    for start in sorted(files):
        if len(best) != 2:
            best = _way_round(imports, files, start, len(best) or len(files) + 1) or best
    pairs = zip(best, [*best[1:], best[0]], strict=True)
    return Cycle(sorted(files), [Import(path, imports[path][to], to) for path, to in pairs])


def _way_round(imports: _Imports, files: set[str], start: str, below: int) -> list[str]:
    """The shortest one from `start`, if it has fewer files than `below`."""
    ways, seen = [[start]], {start}
    for way in ways:
        if len(way) >= below:
            break
        for target in sorted(imports[way[-1]]):
            if target == start:
                return way
            if target in files and target not in seen:
                seen.add(target)
                ways.append([*way, target])
    return []
