"""What is kept of git's history, in two files beside the cache.

Invariant: they hold hashes of words and lines, never a message or source. Either may be missing,
damaged or unwritable, which only costs reading it from git again.
"""

import os
import sqlite3
from contextlib import suppress
from typing import TypeVar

from msgspec import DecodeError, Struct, msgpack

from theus.config.files import atomic_write
from theus.config.folders import make_private_folder
from theus.errors import TheusError
from theus.source.commits import FileChange
from theus.store import pieces

LOG, PATCHES = "history-log.bin", "history-patches.bin"

_Kept = TypeVar("_Kept")


class LoggedCommit(Struct, array_like=True, gc=False):
    id: str
    # The packed terms of its message.
    terms: bytes
    # How many files it changed. Of a very large commit, `changes` holds the renames alone.
    size: int
    changes: list[FileChange]


class Log(Struct):
    """`state` tells when to look for new commits, and `version` when to read them all again."""

    version: str = ""
    state: str = ""
    # The newest first.
    commits: list[LoggedCommit] = []
    is_shallow: bool = False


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


def discard(folder: str) -> None:
    for name in (LOG, PATCHES):
        with suppress(OSError):
            os.unlink(os.path.join(folder, name))
