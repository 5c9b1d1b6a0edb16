"""Keep the entities that many files make together level with those files' clues.

Invariant: findings depend on the testimonies alone. They are all worked out again when one of
those changes, and only the files whose share of them changed are written.
"""

import sqlite3

from msgspec import msgpack
from xxhash import xxh3_128_digest

from theus.model.clues import Testimony
from theus.store.pieces import encode_edges
from theus.store.testimonies import TestimonyTable
from theus.store.writer import FINDINGS, GraphWriter


class EntityLinker:
    def __init__(self, connection: sqlite3.Connection, graph: GraphWriter) -> None:
        self._table, self._graph = TestimonyTable(connection), graph
        self._withdrawn: set[str] = set()
        self._is_due = False

    def withdraw(self, path: str, unit: int) -> None:
        """The file's unit is gone."""
        self._withdrawn.add(path)
        if self._table.set_digest(unit, None):
            self._graph.set_edges(unit + FINDINGS, [], [])
            self._is_due = True

    def record(self, path: str, testimony: bytes) -> None:
        self._withdrawn.discard(path)
        self._is_due |= self._table.put(path, testimony)

    def level(self, units: dict[str, int]) -> None:
        for path in self._withdrawn:
            self._is_due |= self._table.put(path, b"")
        if not self._is_due:
            return
        from theus.entities.composing import compose
        from theus.entities.evidence import Witness

        decode = msgpack.Decoder(Testimony).decode
        findings = compose(
            Witness(path, language, decode(data)) for path, language, data in self._table.all()
        )
        self._table.set_failures(findings.failures)
        old = self._table.digests()
        for path in sorted(findings.edges.keys() | findings.nodes.keys()):
            unit, edges, nodes = units[path], findings.edges[path], findings.nodes[path]
            digest = xxh3_128_digest(msgpack.encode((edges, nodes)))
            if old.pop(unit, None) != digest:
                self._graph.set_edges(unit + FINDINGS, encode_edges(edges), nodes.values())
                self._table.set_digest(unit, digest)
        for unit in old:
            self._graph.set_edges(unit + FINDINGS, [], [])
            self._table.set_digest(unit, None)
