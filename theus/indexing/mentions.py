"""Link documents to the files, symbols and entities that they cite.

Invariant: a document is linked again when a node comes or goes under a label that it cites.
"""

import sqlite3

from theus.indexing.cited import Meanings, labels_of
from theus.model.facts import Citations
from theus.model.graph import Edge
from theus.model.ids import file_id, symbol_id
from theus.store.citations import CitationTable
from theus.store.pieces import encode_edges
from theus.store.writer import MENTIONS, GraphWriter
from theus.text.documents import stem_of


class MentionLinker:
    def __init__(self, connection: sqlite3.Connection, graph: GraphWriter) -> None:
        self._connection, self._graph = connection, graph
        self._table = CitationTable(connection)
        self._due: set[int] = set()
        graph.watches_nodes = not self._table.is_empty()

    def withdraw(self, block: int) -> None:
        if self._table.remove(block):
            self._graph.set_edges(block + MENTIONS, [], [])

    def record(self, block: int, path: str, citations: Citations) -> None:
        if citations:
            self._table.add(block, path, citations, set[str]().union(*map(labels_of, citations)))
            self._due.add(block)

    def sync(self) -> None:
        """Call once the graph's nodes are finished."""
        moved = self._graph.came_or_went
        labels = {stem_of(label) if type_ == "file" else label for _, type_, _, label in moved}
        due = {
            block: self._table.of(block) for block in sorted(self._due | self._table.citing(labels))
        }
        if not due:
            return
        wanted = set[str]().union(*(labels for _, labels, _ in due.values()))
        meanings = Meanings(self._connection, wanted)
        for block, (path, _, citations) in due.items():
            head, folder = file_id(path), path.rpartition("/")[0]
            edges = [
                Edge(source, target, "references", "mention", tuple(lines), confidence)
                for name, sites in citations.items()
                for target, confidence in meanings.of(name, folder)
                if target != head
                for key, lines in sites.items()
                for source in [symbol_id(path, key) if key else head]
            ]
            self._graph.set_edges(block + MENTIONS, encode_edges(edges), [])
        self._graph.finish()
