"""Derived data that is kept beside the cache, each kind in one file.

Invariant: such a file may be missing, damaged or unwritable, which only costs making it again.
"""

import os
import sqlite3
from contextlib import suppress
from typing import TypeVar

from msgspec import DecodeError, msgpack

from theus.config.files import atomic_write
from theus.config.folders import make_private_folder
from theus.errors import TheusError
from theus.store import pieces

# Hashes of the words of past conversations, and the vectors that a model gives notes and turns.
TURNS, VECTORS = "turns.bin", "vectors.bin"

_Kept = TypeVar("_Kept")


def load(folder: str, name: str, kind: type[_Kept]) -> _Kept | None:
    path = os.path.join(folder, name)
    with suppress(OSError, DecodeError, sqlite3.DatabaseError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return msgpack.decode(pieces.unpack(file.read()), type=kind)
    return None


def save(folder: str, name: str, kept: object) -> None:
    with suppress(OSError, TheusError):
        make_private_folder(folder)
        with atomic_write(os.path.join(folder, name)) as file:
            file.write(pieces.pack(msgpack.encode(kept)))


def discard(folder: str, *names: str) -> None:
    for name in names:
        with suppress(OSError):
            os.unlink(os.path.join(folder, name))
