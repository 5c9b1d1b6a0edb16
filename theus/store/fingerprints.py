"""The fingerprints of each file's nodes, kept from when an anchor first needs them.

Invariant: a row goes with its block, so it is never stale.
"""

import sqlite3

from msgspec import Struct, msgpack

from theus.store.pieces import pack, unpack


class NodeFingerprints(Struct, array_like=True, gc=False):
    """Columns, in the order of the block's nodes."""

    labels: list[str]
    digests: list[str]
    sketches: list[str]
    headers: list[str]


class FingerprintTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def get(self, block: int) -> NodeFingerprints | None:
        row = self._execute("SELECT data FROM fingerprints WHERE block = ?", (block,)).fetchone()
        return msgpack.decode(unpack(row[0]), type=NodeFingerprints) if row else None

    def put(self, block: int, fingerprints: NodeFingerprints) -> None:
        self._execute(
            "INSERT INTO fingerprints VALUES (?, ?)", (block, pack(msgpack.encode(fingerprints)))
        )
