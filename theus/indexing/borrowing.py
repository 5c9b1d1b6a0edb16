"""Start a cache from that of another store.

Invariant: the other store is only read, and its notes never reach this one: they are taken out of
a nameless scratch copy, of which only the live rows are then written.
"""

import os
import sqlite3
from contextlib import suppress

from theus.config.folders import find_root, store_folder
from theus.errors import TheusError
from theus.source.git import checkout_top, other_worktrees
from theus.store import cache
from theus.store.faults import DamagedStoreError, UnusableStoreError, explained
from theus.store.manifest import MANIFEST, NewerStoreError, read_manifest
from theus.store.notes import NOTE_TABLES, NoteTable

_ATTEMPTS = 5
# They may have been the other machine's fault.
_RETRY_FAILURES = (
    "UPDATE files SET stamp = NULL, digest = NULL WHERE path IN (SELECT path FROM resolve_failures)"
)


class UnfitStoreError(Exception):
    """Says why, in words that follow "because"."""


def store_named(named: str | os.PathLike[str]) -> str:
    """`named` is a knowledge folder, or the root of the checkout that has one."""
    try:
        folder = find_root(named)
    except TheusError as error:
        cause = str(error).rpartition(". ")[0]
        raise TheusError(
            f"{cause}. Start from an indexed checkout, or from its knowledge folder."
        ) from None
    return store if os.path.isdir(store := store_folder(folder)) else folder


def sibling_store(root: str, indexer_version: str) -> str | None:
    """Of the same folder's stores in other worktrees, the one that was last updated."""
    top, fitting = checkout_top(root), []
    for other in other_worktrees(top) if top else ():
        folder = store_folder(os.path.normpath(os.path.join(other, os.path.relpath(root, top))))
        with suppress(TheusError, OSError):
            if (manifest := read_manifest(folder)) and manifest.indexer_version == indexer_version:
                fitting.append((os.path.getmtime(os.path.join(folder, MANIFEST)), folder))
    return max(fitting)[1] if fitting else None


def borrowed_cache(folder: str, indexer_version: str) -> sqlite3.Connection:
    """A sound copy of the cache in `folder`, without notes. It vanishes when it is closed."""
    try:
        with explained(folder):
            for _ in range(_ATTEMPTS):
                if copy := _attempt(folder, indexer_version):
                    return copy
    except NewerStoreError:
        raise UnfitStoreError("a newer Theus made it") from None
    except DamagedStoreError as damage:
        raise UnfitStoreError(f"it is damaged ({damage.cause})") from None
    except UnusableStoreError as error:
        raise UnfitStoreError(f"it cannot be copied ({error.cause})") from None
    raise UnfitStoreError("it kept changing")


def _attempt(folder: str, indexer_version: str) -> sqlite3.Connection | None:
    """None if a writer got in the way."""
    if (manifest := read_manifest(folder)) is None:
        raise UnfitStoreError("it has no index, or one that is too old")
    if manifest.indexer_version != indexer_version:
        raise UnfitStoreError("it was made by another version of Theus, or with other settings")
    copy = sqlite3.connect("", isolation_level=None)
    try:
        if cache.copy_into(copy, folder, manifest):
            _remove_notes(copy)
            copy.execute(_RETRY_FAILURES)
            return copy
    except BaseException:
        copy.close()
        raise
    copy.close()
    return None


def _remove_notes(connection: sqlite3.Connection) -> None:
    """The team's go too, since they are read from this checkout's own files."""
    # Every first index looks for a sibling before its workers start, and this loads numpy.
    from theus.store.writer import GraphWriter

    connection.execute("BEGIN")
    graph = GraphWriter(connection)
    for row in NoteTable(connection).blocks().values():
        graph.remove_block(row.block)
    graph.scrub()
    graph.finish()
    # `fingerprints` would tell which files the notes were about.
    for table in (*NOTE_TABLES, "note_files", "fingerprints", "scrub_due"):
        connection.execute(f"DELETE FROM {table}")
    connection.execute("COMMIT")
