"""What is kept of git's history, in two files beside the cache.

Invariant: they hold hashes of words and lines, never a message or source.
"""

from msgspec import Struct

from theus.source.commits import FileChange

LOG, PATCHES = "history-log.bin", "history-patches.bin"


class LoggedCommit(Struct, array_like=True, gc=False):
    id: str
    # The packed terms of its message.
    terms: bytes
    # How many files it changed. Of a very large commit, `changes` holds the renames alone.
    size: int
    changes: list[FileChange]
    # Paths are from the root, and so start with this.
    clone: str = ""
    date: str = ""


class Log(Struct):
    """`state` tells when to look for new commits, and `version` when to read them all again."""

    version: str = ""
    state: str = ""
    # The newest first.
    commits: list[LoggedCommit] = []
    is_shallow: bool = False
