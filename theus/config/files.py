"""Replace a file in one step.

Invariant: a reader sees the old bytes or the new ones, even if the writer is killed.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

_PREFIX, _SUFFIX = ".theus-", ".tmp"
# Seconds between tries, on the system that replaces no file while another process has it open.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2) if os.name == "nt" else ()


@contextmanager
def atomic_write(
    path: str | os.PathLike[str], mode: int = 0o600, *, durable: bool = False
) -> Iterator[BinaryIO]:
    """A file that becomes `path` when the block ends. If `durable`, it survives a power cut."""
    folder = os.path.dirname(os.path.abspath(path))
    temporary = os.path.join(folder, _PREFIX + os.urandom(8).hex() + _SUFFIX)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        replace_file(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
    if durable:
        sync_folder(folder)


def replace_file(new: str, path: str | os.PathLike[str]) -> None:
    """`os.replace`, which waits for a reader, an editor or a virus scanner to let go."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return os.replace(new, path)
        time.sleep(pause)
    return os.replace(new, path)


def remove_leftovers(folder: str | os.PathLike[str]) -> None:
    """Delete what killed writers left. Hold the folder's lock, or a live writer loses its file."""
    with suppress(FileNotFoundError):
        for name in os.listdir(folder):
            if name.startswith(_PREFIX) and name.endswith(_SUFFIX):
                with suppress(FileNotFoundError):
                    os.unlink(os.path.join(folder, name))


def sync_folder(folder: str) -> None:
    # Windows and some network file systems cannot sync a folder; the file itself is synced.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
