"""Keep the entity graph in sync with the entity facts of all files.

Invariant: the entity graph depends on the resolved facts alone. A pass runs again when something
that it consulted changes, and only the files to which its contribution changed are written.
"""

import sqlite3

from msgspec import msgpack

from theus.model.entity_facts import ResolvedFacts
from theus.store.entity_facts import EntityFactTable
from theus.store.pieces import encode_edges
from theus.store.writer import ENTITIES, GraphWriter


class EntityLinker:
    def __init__(self, connection: sqlite3.Connection, graph: GraphWriter) -> None:
        self._table, self._graph = EntityFactTable(connection), graph
        self._withdrawn: set[str] = set()
        # The files whose entities are to be written.
        self._due: set[str] = set()
        # The resolved facts of each changed file, before and after. Empty if there were none.
        self._changes: list[tuple[bytes, bytes]] = []

    def withdraw(self, path: str, block: int) -> None:
        """The file's block is gone."""
        self._withdrawn.add(path)
        if self._table.contributions_of(path):
            self._graph.set_edges(block + ENTITIES, [], [])
            self._due.add(path)

    def record(self, path: str, resolved: bytes) -> None:
        """Call once the file's row is stored."""
        self._withdrawn.discard(path)
        if (former := self._table.put(path, resolved)) is not None:
            self._changes.append((former, resolved))

    def sync(self, blocks: dict[str, int]) -> None:
        """`blocks` may hold only those that were asked for, so it is not to be listed."""
        removed = sorted(self._withdrawn)
        for path in removed:
            self.record(path, b"")
        if self._changes:
            self._link()
        # Their entities went with their old blocks, and they may have no new ones.
        self._due.difference_update(removed)
        if self._due:
            self._write(blocks)

    def _link(self) -> None:
        from theus.entities.fact_index import FactFile, FactIndex, differences
        from theus.entities.linking import PASSES, run_pass

        passes = list(PASSES)
        if consulted := self._table.consulted():
            changed = set[str]().union(*(differences(old, new) for old, new in self._changes))
            passes = [name for name in passes if not changed.isdisjoint(consulted[name])]
        if not passes:
            return
        decode = msgpack.Decoder(ResolvedFacts).decode
        facts = FactIndex(
            FactFile(path, language, decode(data)) for path, language, data in self._table.all()
        )
        for pass_name in passes:
            facts.start_pass()
            graph = run_pass(facts, pass_name)
            contributions = {
                path: msgpack.encode(contribution)
                for path, contribution in graph.contributions().items()
            }
            self._due |= self._table.set_contributions(pass_name, contributions)
            self._table.set_outcome(pass_name, facts.consulted, graph.failures, facts.losses)

    def _write(self, blocks: dict[str, int]) -> None:
        from theus.entities.contributions import Contribution, add_up

        decode = msgpack.Decoder(Contribution).decode
        for path in sorted(self._due):
            edges, nodes = add_up(list(map(decode, self._table.contributions_of(path))))
            self._graph.set_edges(blocks[path] + ENTITIES, encode_edges(edges), nodes)
