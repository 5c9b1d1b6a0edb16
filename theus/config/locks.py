"""One writer at a time, across processes.

Invariant: the operating system holds the lock, so it ends with its process and is never stale.
"""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


@contextmanager
def locked(
    path: str | os.PathLike[str], on_wait: Callable[[], None] | None = None
) -> Iterator[None]:
    """Hold the lock file `path`; not re-entrant. `on_wait` is called once if it is taken."""
    # filelock takes longer to import than a small update takes, so it serves only where it must.
    release = _flock(path, on_wait) or _portable_lock(path, on_wait)
    try:
        yield
    finally:
        release()


def _flock(
    path: str | os.PathLike[str], on_wait: Callable[[], None] | None
) -> Callable[[], None] | None:
    """Returns how to release the lock, or None where there is no `flock`."""
    if sys.platform == "win32":
        return None
    import fcntl

    def release() -> None:
        try:
            # Closing is not enough while a forked process has the descriptor too.
            fcntl.flock(descriptor, fcntl.LOCK_UN)
        finally:
            os.close(descriptor)

    while True:
        os.makedirs(os.path.dirname(path) or os.curdir, 0o700, exist_ok=True)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if on_wait:
                    on_wait()
                on_wait = None
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            # A file that was deleted during the wait keeps nobody out.
            if os.fstat(descriptor).st_nlink:
                return release
        except BaseException as error:
            os.close(descriptor)
            if isinstance(error, OSError) and error.errno in _NO_FLOCK:
                return None
            raise
        os.close(descriptor)


def _portable_lock(
    path: str | os.PathLike[str], on_wait: Callable[[], None] | None
) -> Callable[[], None]:
    from filelock import FileLock, Timeout

    lock = FileLock(path, mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if on_wait:
            on_wait()
        lock.acquire()
    return lock.release
