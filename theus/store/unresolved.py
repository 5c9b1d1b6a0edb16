"""Read the lines of the calls that the resolver could not settle."""

import sqlite3

from msgspec import Raw, msgpack

_LINES = msgpack.Decoder(dict[str, list[int]])
_NAMES = msgpack.Decoder(dict[str, Raw])


def unresolved_by_block(connection: sqlite3.Connection, name: str) -> dict[int, list[int]]:
    query = "SELECT block, data FROM unresolved WHERE instr(data, ?)"
    rows = connection.execute(query, (msgpack.encode(name),))
    return {block: lines for block, data in rows if (lines := _LINES.decode(data).get(name))}


def unresolved_in(connection: sqlite3.Connection, block: int) -> dict[str, list[int]]:
    row = connection.execute("SELECT data FROM unresolved WHERE block = ?", (block,)).fetchone()
    return _LINES.decode(row[0]) if row else {}


def unresolved_names(connection: sqlite3.Connection) -> set[str]:
    rows = connection.execute("SELECT data FROM unresolved")
    return {name for (data,) in rows for name in _NAMES.decode(data)}
