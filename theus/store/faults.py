"""Tell a damaged store, which is rebuilt, from one that cannot be used just now.

Invariant: a busy, full or read-only store is never taken for a damaged one.
"""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from theus.errors import TheusError

# SQLITE_ERROR is a missing table, as in a file cut to nothing.
_DAMAGE_CODES = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
)


class DamagedStoreError(TheusError):
    def __init__(self, folder: str, cause: str) -> None:
        super().__init__(
            f"The index in {folder} is damaged ({cause}). Run `theus index --full` to rebuild it."
        )
        self.cause = cause


class UnusableStoreError(TheusError):
    def __init__(self, folder: str, cause: str, *, full: bool) -> None:
        way_out = "Free some space" if full else "Check that you can write there"
        super().__init__(
            f"Cannot use the index in {folder}: {cause}. "
            f"{way_out}, or set THEUS_CONFIG_DIR to another folder."
        )
        self.cause = cause


def code_of(error: Exception) -> int:
    """SQLite's extended code. Python sets none for text that is not UTF-8."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)


@contextmanager
def explained(folder: str) -> Iterator[None]:
    """Turn what goes wrong with the store in `folder` into one of the two errors above."""
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        # The extended code's low byte.
        code = code_of(error) & 0xFF
        cause = f"{error!s:.80}"
        if code in _DAMAGE_CODES:
            raise DamagedStoreError(folder, cause) from error
        full = code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
        raise UnusableStoreError(folder, cause, full=full) from error
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        raise UnusableStoreError(folder, error.strerror or str(error), full=full) from error
