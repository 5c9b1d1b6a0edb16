"""The repository as the checks read it."""

from functools import cache

from theus.graph.hierarchy import SymbolHierarchy
from theus.languages.exposure import ExposureRules
from theus.languages.registry import language_named
from theus.model.ids import file_id
from theus.repomap.repo_graph import RepoGraph
from theus.workspace import OpenIndex


@cache
def exposure_of(language_name: str | None) -> ExposureRules:
    language = language_named(language_name or "")
    return language.exposure() if language and language.exposure else ExposureRules()


class Code:
    def __init__(self, index: OpenIndex) -> None:
        self.index, self.hierarchy = index, SymbolHierarchy(index.visible(False))
        self.repo = RepoGraph(index.reader, index.searcher.index)
        self.lines = cache(lambda path: (index.text_of(path) or "").split("\n"))
        self.importers = cache(self._importers)

    def _importers(self, path: str) -> list[tuple[str, list[str]]]:
        edges = (e for e in self.hierarchy.edges_to(file_id(path)) if e.type == "imports")
        sources = ((self.repo.nodes[e.source].path or "", e.lines) for e in edges)
        return [(own, ["".join(self.lines(own)[n - 1 : n]) for n in at]) for own, at in sources]
