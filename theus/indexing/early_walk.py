"""Walk the root in a forked process, while this one loads the rest of Theus.

Invariant: an early walk is used once at most, and only for its own root. If it cannot be started
safely or fails in any way, the walk is made here instead, so its errors are those of any other.
"""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, BinaryIO, NoReturn

from msgspec import DecodeError, msgpack

from theus.config.folders import config_dir, store_folder
from theus.store.manifest import manifest_stamp

if TYPE_CHECKING:
    from theus.source.walk import FileListing

# By root, where a walk that nobody has taken yet will arrive, and the store's stamp before it.
_pending: dict[str, tuple[BinaryIO, int | None]] = {}


@contextmanager
def walking_early(root: str) -> Iterator[None]:
    """For a command that has just started, never for a process that is not Theus's own."""
    if (child := _start(root)) is None:
        yield
        return
    try:
        yield
    finally:
        discard(root)
        with suppress(ChildProcessError):
            if not os.waitpid(child, os.WNOHANG)[0]:
                os.kill(child, signal.SIGTERM)
                os.waitpid(child, 0)


def timed_walk(root: str) -> tuple["FileListing", int, int]:
    """The files, and the times in nanoseconds between which they were looked at."""
    if root in _pending:
        from theus.source.walk import FileListing

        pipe, stamp = _pending.pop(root)
        with pipe, suppress(DecodeError):
            # An older walk would undo what another writer has just indexed.
            if stamp == manifest_stamp(store_folder(root)):
                return msgpack.decode(pipe.read(), type=tuple[FileListing, int, int])
    return _walk(root)


def discard(root: str) -> None:
    """Have the next walk look for itself."""
    if root in _pending:
        _pending.pop(root)[0].close()


def _walk(root: str) -> tuple["FileListing", int, int]:
    from theus.source.walk import walk

    began = time.time_ns()
    listing = walk(root, [config_dir(), os.path.dirname(store_folder(root))])
    return listing, began, time.time_ns()


def _start(root: str) -> int | None:
    # Windows cannot fork, and the system libraries of macOS do not promise to survive it.
    if sys.platform != "linux":
        return None
    stamp = manifest_stamp(store_folder(root))
    try:
        # A lock that another thread holds, be it a library's, would stay held in the child.
        if len(os.listdir("/proc/self/task")) > 1:
            return None
        reading, writing = os.pipe()
    except OSError:
        return None
    try:
        child = os.fork()
    except OSError:
        os.close(reading)
        os.close(writing)
        return None
    if not child:
        os.close(reading)
        _serve(root, writing)
    os.close(writing)
    _pending[root] = os.fdopen(reading, "rb"), stamp
    return child


def _serve(root: str, descriptor: int) -> NoReturn:
    try:
        # As an exception, so that a git that is still running is ended too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # Whoever reads the command's output must not wait for this process.
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        with os.fdopen(descriptor, "wb") as pipe:
            pipe.write(msgpack.encode(_walk(root)))
    finally:
        os._exit(0)
