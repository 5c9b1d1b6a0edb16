"""Keep the entities that many files make together level with those files' clues.

Invariant: findings depend on the testimonies alone. A topic is worked out again when something
that it consulted changes, and only the files whose share of it changed are written.
"""

import sqlite3

from msgspec import msgpack

from theus.model.entity_facts import ResolvedFacts
from theus.store.entity_facts import EntityFactTable
from theus.store.pieces import encode_edges
from theus.store.writer import FINDINGS, GraphWriter


class EntityLinker:
    def __init__(self, connection: sqlite3.Connection, graph: GraphWriter) -> None:
        self._table, self._graph = EntityFactTable(connection), graph
        self._withdrawn: set[str] = set()
        # The files whose findings are to be written.
        self._due: set[str] = set()
        # Each testimony that changed, as it was and as it is. Empty if there was none.
        self._changes: list[tuple[bytes, bytes]] = []

    def withdraw(self, path: str, block: int) -> None:
        """The file's block is gone."""
        self._withdrawn.add(path)
        if self._table.shares_of(path):
            self._graph.set_edges(block + FINDINGS, [], [])
            self._due.add(path)

    def record(self, path: str, testimony: bytes) -> None:
        """Call once the file's row is stored."""
        self._withdrawn.discard(path)
        if (former := self._table.put(path, testimony)) is not None:
            self._changes.append((former, testimony))

    def sync(self, blocks: dict[str, int]) -> None:
        """`blocks` may hold only those that were asked for, so it is not to be listed."""
        silent = sorted(self._withdrawn)
        for path in silent:
            self.record(path, b"")
        if self._changes:
            self._compose()
        # Their findings went with their old blocks, and they may have no new ones.
        self._due.difference_update(silent)
        if self._due:
            self._write(blocks)

    def _compose(self) -> None:
        from theus.entities.fact_index import FactFile, FactIndex, differences
        from theus.entities.linking import TOPICS, compose_topic

        topics = list(TOPICS)
        if consulted := self._table.consulted():
            changed = set[str]().union(*(differences(old, new) for old, new in self._changes))
            topics = [topic for topic in topics if not changed.isdisjoint(consulted[topic])]
        if not topics:
            return
        decode = msgpack.Decoder(ResolvedFacts).decode
        evidence = FactIndex(
            FactFile(path, language, decode(data)) for path, language, data in self._table.all()
        )
        for topic in topics:
            evidence.start_topic()
            findings = compose_topic(evidence, topic)
            shares = {path: msgpack.encode(share) for path, share in findings.shares().items()}
            self._due |= self._table.set_shares(topic, shares)
            self._table.set_outcome(topic, evidence.consulted, findings.failures, evidence.losses)

    def _write(self, blocks: dict[str, int]) -> None:
        from theus.entities.shares import Share, add_up

        decode = msgpack.Decoder(Share).decode
        for path in sorted(self._due):
            edges, nodes = add_up(list(map(decode, self._table.shares_of(path))))
            self._graph.set_edges(blocks[path] + FINDINGS, encode_edges(edges), nodes)
