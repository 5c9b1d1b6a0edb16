"""The process at the far end of the pool: read tasks, run a function, write replies.

Invariant: each task is answered before the next begins, so the first unanswered task is the
one that ended the process.
"""

import faulthandler
import gc
import importlib
import os
import signal
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import BinaryIO, NamedTuple

HEADER = struct.Struct("<cQ")
GREETING = b"\0theus worker\0"
JOB, TASK, READY, RESULT, ERROR = b"J", b"Q", b"S", b"R", b"E"
# The watchdog writes its own report to the reply pipe, and that begins with "Timeout".
TIMED_OUT = b"T"

_START_SECONDS = 120
_PR_SET_PDEATHSIG = 1


class Job(NamedTuple):
    """`function` ("module:name") takes `context`, if there is one, and a task, and gives bytes."""

    function: str
    timeout: float
    context: bytes = b""
    # What a failure calls the work, and the doer.
    verb: str = "parse"
    doer: str = "parser"

    def encode(self) -> bytes:
        return f"{self.function} {self.timeout} ".encode() + self.context


def frame(kind: bytes, body: bytes) -> bytes:
    return HEADER.pack(kind, len(body)) + body


def serve() -> None:
    """The first request is a job, and any later one may be."""
    gc.disable()
    requests, replies = _take_standard_streams()
    _send(replies, GREETING)
    _die_with_parent()
    inbox: SimpleQueue[tuple[bytes, bytes]] = SimpleQueue()
    threading.Thread(target=_receive, args=(requests, inbox), daemon=True).start()
    function, watchdog = _take_up(inbox.get()[1], replies)
    while True:
        if inbox.empty():
            watchdog.stop()
        kind, body = inbox.get()
        if kind == JOB:
            function, watchdog = _take_up(body, replies)
        else:
            watchdog.wind()
            _send(replies, _run(function, body))


class _Watchdog:
    """faulthandler's is a C thread, so it fires whoever holds the GIL.

    Setting it waits for that thread to be scheduled, so one setting serves many quick tasks.
    """

    def __init__(self, timeout: float, replies: BinaryIO) -> None:
        self._timeout, self._replies = timeout, replies
        self._good_until = 0.0

    def wind(self) -> None:
        if (now := time.monotonic()) >= self._good_until:
            slack = self._timeout / 20
            faulthandler.dump_traceback_later(self._timeout + slack, exit=True, file=self._replies)
            self._good_until = now + slack

    def stop(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._good_until = 0.0


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes off descriptors 0 and 1, where a stray print, even from C, would land."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return requests, replies


def _die_with_parent() -> None:
    """`_receive` sees the parent go, but cannot act while C code holds the GIL.

    Linux can do it for us; elsewhere the watchdog ends such a worker.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def _receive(requests: BinaryIO, inbox: SimpleQueue[tuple[bytes, bytes]]) -> None:
    """Always read, so that the parent's write never waits on our own."""
    try:
        while len(header := requests.read(HEADER.size)) == HEADER.size:
            kind, size = HEADER.unpack(header)
            inbox.put((kind, requests.read(size)))
    finally:
        os._exit(0)


def _take_up(job: bytes, replies: BinaryIO) -> tuple[Callable[[bytes], bytes], _Watchdog]:
    function_name, timeout, context = job.split(b" ", 2)
    module, _, name = function_name.decode().partition(":")
    faulthandler.dump_traceback_later(_START_SECONDS, exit=True, file=replies)
    try:
        function = getattr(importlib.import_module(module), name)
    except Exception as error:  # noqa: BLE001 - the parent reports it
        _send(replies, frame(ERROR, _one_line(error)))
        os._exit(1)
    faulthandler.cancel_dump_traceback_later()
    gc.freeze()
    _send(replies, frame(READY, b""))
    return partial(function, context) if context else function, _Watchdog(float(timeout), replies)


def _run(function: Callable[[bytes], bytes], task: bytes) -> bytes:
    try:
        return frame(RESULT, function(task))
    except Exception as error:  # noqa: BLE001 - it becomes this task's Failure
        return frame(ERROR, _one_line(error))
    finally:
        # Collecting in mid-task would walk the many objects that are about to be freed anyway.
        gc.collect(0)


def _one_line(error: Exception) -> bytes:
    words = " ".join(str(error).split())
    text = f"{type(error).__name__}: {words}" if words else type(error).__name__
    return text[:300].encode("utf-8", "replace")


def _send(replies: BinaryIO, data: bytes) -> None:
    replies.write(data)
    replies.flush()
