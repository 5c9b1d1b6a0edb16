"""Read the counts of calls that the resolver could not settle."""

import sqlite3

from msgspec import msgpack

_COUNTS = msgpack.Decoder(dict[str, int])


def unresolved_by_block(connection: sqlite3.Connection, name: str) -> dict[int, int]:
    query = "SELECT block, data FROM unresolved WHERE instr(data, ?)"
    rows = connection.execute(query, (msgpack.encode(name),))
    return {block: count for block, data in rows if (count := _COUNTS.decode(data).get(name))}


def unresolved_in(connection: sqlite3.Connection, block: int) -> dict[str, int]:
    row = connection.execute("SELECT data FROM unresolved WHERE block = ?", (block,)).fetchone()
    return _COUNTS.decode(row[0]) if row else {}
