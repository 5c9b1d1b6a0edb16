"""Open the SQLite cache: to read a snapshot, to update it, or to build a new one.

Invariant: a reader sees the cache as it was before an update or after it. An update is one
transaction, and a new cache is invisible until it is whole. Writers hold the folder's lock.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from theus.config.files import remove_leftovers
from theus.store import pieces
from theus.store.faults import DamagedStoreError, code_of
from theus.store.integrity import (
    OPENING,
    digest_at_rest,
    is_untouched,
    record_checksum,
    withdraw_digest,
)
from theus.store.manifest import CACHE_PREFIX, Manifest, read_manifest, stamp_of
from theus.store.schema import PACKED_COLUMNS, SCHEMA

_BUSY_SECONDS = 60
_SCRUB_WAIT_MS = 500
# In a read-only folder or on a full disk, SQLite cannot make the files of a write-ahead log.
_NO_SIDE_FILES = (
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN),
    *(sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE),
)
_WRITER_CACHE_KIB = 12 * 1024


def open_snapshot(folder: str) -> tuple[Manifest, sqlite3.Connection] | None:
    """The current cache inside a read transaction, or None if there is no index."""
    manifest = read_manifest(folder)
    while manifest is not None:
        path = os.path.join(folder, manifest.cache)
        try:
            connection = open_for_reading(path)
        except sqlite3.DatabaseError:
            # A rebuild may have taken its place since the manifest was read.
            if (latest := read_manifest(folder)) and latest.cache == manifest.cache:
                if not os.path.isfile(path):
                    raise DamagedStoreError(folder, "its cache is missing") from None
                raise
        else:
            if (latest := read_manifest(folder)) and latest.cache == manifest.cache:
                return latest, connection
            connection.close()
        manifest = latest
    return None


def open_for_reading(path: str) -> sqlite3.Connection:
    try:
        return _connect(path, "mode=rw", "BEGIN")
    except sqlite3.OperationalError as error:
        code = code_of(error)
        if code not in _NO_SIDE_FILES and code & 0xFF not in _NO_SIDE_FILES:
            raise
        return _connect(path, "mode=ro&immutable=1", "BEGIN")


@contextmanager
def updating(folder: str, manifest: Manifest) -> Iterator[sqlite3.Connection]:
    """One transaction on the current cache, committed if the block ends well."""
    path = os.path.join(folder, manifest.cache)
    setup = "PRAGMA synchronous = NORMAL", f"PRAGMA cache_size = -{_WRITER_CACHE_KIB}"
    withdraw_digest(folder, manifest)
    with closing(_connect(path, "mode=rw", *setup)) as connection:
        _begin_writing(connection)
        yield connection
        connection.execute("COMMIT")
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
    record_checksum(folder, manifest, quickly=True)


@contextmanager
def building(
    folder: str, manifest: Manifest, start: sqlite3.Connection | None = None
) -> Iterator[sqlite3.Connection]:
    """Fill the new cache that `manifest` names, and publish it if the block ends well.

    It begins empty, or with the rows of `start` and none of its free pages.
    """
    path = os.path.join(folder, manifest.cache)
    # SQLite gives its side files the permissions of this one.
    os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    try:
        if start:
            start.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(path),))
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.executescript(
                "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                f"PRAGMA cache_size = -{_WRITER_CACHE_KIB}; BEGIN; {'' if start else SCHEMA}"
            )
            yield connection
            connection.execute("COMMIT")
            _start_journal(connection)
        with open(path, "r+b") as file:
            os.fsync(file.fileno())
    except BaseException:
        _remove_cache(folder, manifest.cache)
        raise
    record_checksum(folder, manifest)
    tidy(folder, manifest.cache)


def copy_into(copy: sqlite3.Connection, folder: str, manifest: Manifest) -> bool:
    """Copy and check another store's cache, without writing there. False if it just changed."""
    path = os.path.join(folder, manifest.cache)
    if os.path.exists(f"{path}-wal") or os.path.exists(f"{path}-journal"):
        # It is in use, so join its readers. This mode never folds the log into the file.
        with suppress(sqlite3.OperationalError), closing(_connect(path, "mode=ro")) as source:
            source.backup(copy)
            _verify_rows(folder, copy)
            return True
    # Any other mode would make the files that go with a write-ahead log.
    stamp = stamp_of(path)
    try:
        with closing(_connect(path, "mode=ro&immutable=1")) as source:
            source.backup(copy)
        if not manifest.digest or not (digest := digest_at_rest(path)):
            _verify_rows(folder, copy)
        elif digest != manifest.digest:
            raise DamagedStoreError(folder, "its cache is not as it was written")
    except (sqlite3.DatabaseError, DamagedStoreError, FileNotFoundError):
        if stamp_of(path) != stamp or read_manifest(folder) != manifest:
            return False
        if stamp is None:
            raise DamagedStoreError(folder, "its cache is missing") from None
        raise
    return stamp_of(path) == stamp


def revision(connection: sqlite3.Connection) -> str:
    """Changes whenever the graph does."""
    token: str = connection.execute("SELECT token FROM revision").fetchone()[0]
    return token


def is_scrub_due(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT due FROM scrub_due").fetchone() is not None


def scrub(folder: str, manifest: Manifest) -> None:
    """Rewrite the cache, so that neither its free pages nor its log hold what was deleted."""
    withdraw_digest(folder, manifest)
    with closing(_connect(os.path.join(folder, manifest.cache), "mode=rw")) as connection:
        connection.execute("VACUUM")
        connection.execute("DELETE FROM scrub_due")
        # A reader of the old snapshot holds this up. The log then goes when the last one closes.
        connection.execute(f"PRAGMA busy_timeout = {_SCRUB_WAIT_MS}")
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    record_checksum(folder, manifest)


def share_progress(connection: sqlite3.Connection) -> None:
    """Let workers read what a `building` block has written so far."""
    connection.execute("COMMIT")
    _start_journal(connection)
    _begin_writing(connection)


def _start_journal(connection: sqlite3.Connection) -> None:
    """A write-ahead log needs memory that all its users share, which two machines do not."""
    from theus.config.mounts import is_remote

    mode = "DELETE" if is_remote(os.fsdecode(location(connection))) else "WAL"
    connection.execute(f"PRAGMA journal_mode = {mode}")


def _begin_writing(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
        # Writing to the file before the commit would lock out the workers, which read it.
        connection.execute("PRAGMA cache_spill = OFF")
    connection.execute("BEGIN IMMEDIATE")


def location(connection: sqlite3.Connection) -> bytes:
    query = "SELECT CAST(file AS BLOB) FROM pragma_database_list"
    return bytes(connection.execute(query).fetchone()[0])


def new_cache_name() -> str:
    return f"{CACHE_PREFIX}{os.urandom(8).hex()}.db"


def open_verified(folder: str) -> tuple[Manifest, sqlite3.Connection] | None:
    """`open_snapshot`, after reading the whole of a cache that was changed from outside.

    Writes nothing and needs no lock. Call it with no connection open, or the digest goes unused.
    """
    manifest = read_manifest(folder)
    if manifest is None or is_untouched(folder, manifest):
        return open_snapshot(folder)
    path = os.path.join(folder, manifest.cache)
    # Closing takes in a log that was left behind.
    if (opened := open_snapshot(folder)) is not None:
        opened[1].close()
    if manifest.digest and (digest := digest_at_rest(path)):
        # A writer that has begun since has changed the manifest first.
        if digest != manifest.digest and read_manifest(folder) == manifest:
            raise DamagedStoreError(folder, "its cache is not as it was written")
    elif (opened := open_snapshot(folder)) is not None:
        with closing(opened[1]) as connection:
            _verify_rows(folder, connection)
    return open_snapshot(folder)


def _verify_rows(folder: str, connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise DamagedStoreError(folder, "its cache fails SQLite's check")
    for table, column in PACKED_COLUMNS:
        for (data,) in connection.execute(f"SELECT CAST({column} AS BLOB) FROM {table}"):
            pieces.unpack(data or b"")


def tidy(folder: str, current: str | None) -> None:
    """Delete all caches but the `current` one, and what killed writers left."""
    remove_leftovers(folder)
    for name in {name.partition(".db")[0] + ".db" for name in os.listdir(folder)}:
        if name.startswith(CACHE_PREFIX) and name != current:
            _remove_cache(folder, name)


def _remove_cache(folder: str, name: str) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        # Windows keeps a file that a reader has open; a later run takes it.
        with suppress(OSError):
            os.unlink(os.path.join(folder, name + suffix))


def without_authority(uri: str) -> str:
    """SQLite refuses `file://server/share`, and takes a UNC path whole after an empty host."""
    return uri if uri.startswith("file:///") else f"file:////{uri.removeprefix('file://')}"


def _connect(path: str, options: str, *statements: str) -> sqlite3.Connection:
    with OPENING:
        connection = sqlite3.connect(
            f"{without_authority(Path(path).as_uri())}?{options}",
            timeout=_BUSY_SECONDS,
            isolation_level=None,
            uri=True,
        )
        try:
            for statement in statements:
                connection.execute(statement)
            # A transaction takes its snapshot at its first read.
            connection.execute("SELECT token FROM revision").fetchall()
        except UnicodeDecodeError:
            # SQLite's complaint about a garbled schema quotes it.
            connection.close()
            raise sqlite3.DatabaseError("malformed database schema") from None
        except BaseException:
            connection.close()
            raise
    return connection
