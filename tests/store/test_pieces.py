import sqlite3

import pytest

from theus.store.pieces import pack, unpack


def test_damage_to_packed_bytes_never_gives_other_bytes():
    data = b'{"id":"file:a.py"},\n' * 20
    packed = pack(data)
    assert unpack(packed) == data
    assert unpack(pack(b"")) == b""
    for at in range(len(packed)):
        with pytest.raises(sqlite3.DatabaseError):
            unpack(packed[:at])
        with pytest.raises(sqlite3.DatabaseError):
            unpack(packed[:at] + bytes([packed[at] ^ 0xFF]) + packed[at + 1 :])
