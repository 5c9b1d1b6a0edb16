"""Hand the graph, or a part of it, to other tools."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from theus.errors import TheusError
from theus.indexing.snapshot import IndexSnapshot
from theus.model.graph import Node
from theus.model.results import Subgraph
from theus.project.arguments import at_least, several
from theus.project.base import Base
from theus.text.terminal import counted

if TYPE_CHECKING:
    import networkx

    from theus.export.formats import Export


class Exporting(Base):
    def export(
        self,
        name: str | None = None,
        *,
        format: str = "json",
        query: str | None = None,
        limit: int = 10,
        depth: int = 1,
        types: Sequence[str] = (),
        paths: Sequence[str] = (),
        guesses: bool = False,
        private: bool = False,
    ) -> "Export":
        """The graph as `graphml`, `dot`, `mermaid` or `json`. It writes no file.

        With a `name`, or the `limit` best results of a `query`, it is the part within `depth`
        edges of those. An export is made to be shared, so it has private notes only if asked.
        """
        from theus.export.formats import Export, format_named

        chosen = format_named(format)
        graph, notices = self._cutout(name, query, limit, depth, types, paths, guesses, private)
        text = chosen.write(graph)
        notices += chosen.warnings(graph, text)
        return Export(text, len(graph.nodes), len(graph.edges), notices)

    def graph(
        self,
        name: str | None = None,
        *,
        query: str | None = None,
        limit: int = 10,
        depth: int = 1,
        types: Sequence[str] = (),
        paths: Sequence[str] = (),
        guesses: bool = False,
        private: bool = False,
    ) -> "networkx.MultiDiGraph[str]":
        """What `export` would write, as a networkx graph with the fields of `graph.json`.

        Its `graph["notices"]` holds the notices.
        """
        from theus.export.node_link import to_networkx

        cutout, notices = self._cutout(name, query, limit, depth, types, paths, guesses, private)
        graph = to_networkx(cutout)
        graph.graph["notices"] = notices
        return graph

    def _cutout(
        self,
        name: str | None,
        query: str | None,
        limit: int,
        depth: int,
        types: Sequence[str],
        paths: Sequence[str],
        guesses: bool,
        private: bool,
    ) -> tuple[Subgraph, list[str]]:
        from theus.export.subgraphs import SubgraphBuilder
        from theus.graph.entity_names import hidden_by
        from theus.graph.hierarchy import SymbolHierarchy
        from theus.graph.subjects import subjects_named

        at_least(0, depth=depth)
        if name is not None and query is not None:
            raise TheusError("A NAME and --query each pick a part of the graph. Give one.")
        if query is not None and not query.strip():
            raise TheusError(
                "--query is empty. Give it words, or leave it out for the whole graph."
            )
        types, paths = several(types), several(paths)

        def question(held: IndexSnapshot) -> tuple[Subgraph, list[str]]:
            reader = self._reader_of(held, private)
            passing = self._paths_passing(held, paths, types) if paths or types else set()

            def is_wanted(node: Node) -> bool:
                is_of_type = not types or node.type in types or node.kind in types
                return is_of_type and (not paths or node.path in passing)

            cutter = SubgraphBuilder(reader, is_wanted, guesses=guesses)
            if name is not None:
                seeds = subjects_named(SymbolHierarchy(reader), name, self.root, "theus export")
                graph, notices = cutter.around(seeds, depth), hidden_by(reader, name, seeds[0])
            elif query is not None:
                answer = self._searcher_of(held).search(
                    query, limit=limit, depth=0, types=types, paths=paths, private=private
                )
                graph = cutter.around([hit.node for hit in answer.results], depth)
                notices = answer.notices
            else:
                graph, notices = cutter.whole(), []
            if left := len(cutter.guesses_left):
                notices = [*notices, f"Left out: {counted(left, 'guessed edge')}. Add --guesses."]
            return graph, notices

        (graph, about_graph), notices = self._ask(question)
        return graph, notices + about_graph
