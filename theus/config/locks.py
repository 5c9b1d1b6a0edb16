"""One writer at a time, across processes.

Invariant: the operating system holds the lock, so it ends with its process and is never stale.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def locked(
    path: str | os.PathLike[str], on_wait: Callable[[], None] | None = None
) -> Iterator[None]:
    """Hold the lock file `path`; not re-entrant. `on_wait` is called once if it is taken."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if on_wait:
            on_wait()
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
