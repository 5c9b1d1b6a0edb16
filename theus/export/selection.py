"""Pick the part of the graph that an export holds."""

from collections.abc import Sequence
from typing import NamedTuple

from theus.errors import TheusError
from theus.export.subgraphs import SubgraphBuilder
from theus.graph.entity_names import hidden_by
from theus.graph.hierarchy import SymbolHierarchy
from theus.graph.subjects import subjects_named
from theus.model.graph import Node
from theus.model.results import Subgraph
from theus.text.terminal import counted
from theus.workspace import OpenIndex, Workspace


class ExportRequest(NamedTuple):
    """The part of the graph to hand on. See `Project.export`."""

    name: str | None
    query: str | None
    limit: int
    depth: int
    types: Sequence[str]
    paths: Sequence[str]
    guesses: bool
    private: bool


def subgraph_of(workspace: Workspace, part: ExportRequest) -> tuple[Subgraph, list[str]]:
    name, query, limit, depth, types, paths, guesses, private = part
    if name is not None and query is not None:
        raise TheusError("A NAME and --query each pick a part of the graph. Give one.")
    if query is not None and not query.strip():
        raise TheusError("--query is empty. Give it words, or leave it out for the whole graph.")

    def question(index: OpenIndex) -> tuple[Subgraph, list[str]]:
        reader = index.visible(private)
        passing = index.paths_passing(paths, types) if paths or types else set()

        def is_wanted(node: Node) -> bool:
            is_of_type = not types or node.type in types or node.kind in types
            return is_of_type and (not paths or node.path in passing)

        builder = SubgraphBuilder(reader, is_wanted, guesses=guesses)
        if name is not None:
            seeds = subjects_named(SymbolHierarchy(reader), name, index.root, "theus export")
            graph, notices = (
                builder.around([s for s in seeds if s.kind != "folder"], depth),
                hidden_by(reader, name, seeds[0]),
            )
        elif query is not None:
            answer = index.searcher.search(
                query, limit=limit, depth=0, types=types, paths=paths, private=private
            )
            graph = builder.around([hit.node for hit in answer.results], depth)
            notices = answer.notices
        else:
            graph, notices = builder.whole(), []
        if left := len(builder.guesses_left):
            notices = [*notices, f"Left out: {counted(left, 'guessed edge')}. Add --guesses."]
        return graph, notices

    (graph, about_graph), notices = workspace.ask(question)
    return graph, notices + about_graph
