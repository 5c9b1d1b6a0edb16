"""Open a repository's files without trusting them.

Invariant: only a regular file is read, never through a link, and never past a limit.
"""

import errno
import os
import stat

_FLAGS = (
    os.O_RDONLY
    | getattr(os, "O_NOFOLLOW", 0)
    | getattr(os, "O_NONBLOCK", 0)
    | getattr(os, "O_BINARY", 0)
)
_WINDOWS_JUNCTION = 0xA0000003


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION


def read_bytes(folder: str, path: str, limit: int, checked: set[str] | None = None) -> bytes | None:
    """The file at `path` under `folder`, or None if it is over `limit`. Raises OSError.

    `checked` gathers the folders that are no links, for one who reads many files in a row.
    """
    above, _, name = path.rpartition("/")
    is_checked = checked is not None and above in checked
    location = f"{folder}/{above}" if is_checked else folder
    for part in (name,) if is_checked else path.split("/"):
        location = f"{location}/{part}"
        status = os.lstat(location)
        if part == ".." or is_link(status):
            raise OSError(errno.ELOOP, "reached through a link")
    if checked is not None:
        checked.add(above)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "not a regular file")
    if status.st_size > limit:
        return None
    descriptor = os.open(location, _FLAGS)
    try:
        data = os.read(descriptor, status.st_size + 1)
        # Any other length means a short read, or a file that is being written.
        if len(data) != status.st_size:
            while more := os.read(descriptor, limit + 1 - len(data)):
                data += more
    finally:
        os.close(descriptor)
    return data if len(data) <= limit else None


def unreadable(error: OSError) -> str:
    """The reason shown for a path that could not be read."""
    return f"unreadable: {(error.strerror or 'unknown error').lower()}"
