"""Do the work on one thread of its own, so that the protocol never waits for it.

Invariant: jobs run one at a time, in the order given. One that is cancelled before it starts
never runs. One that has started goes on, since the next needs the index that it builds.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

from theus.indexing.refresh import Progress
from theus.indexing.time_left import TimeLeft

_Result = TypeVar("_Result")
# Clients kill a server about two seconds after they close its input.
_GRACE_SECONDS = 1.5


class _Stopped(BaseException):
    """Unwinds indexing as Ctrl-C would, which ends its workers and removes its files."""


class Runner:
    """`doing` says how far indexing has come, and is empty between jobs."""

    def __init__(self) -> None:
        self.doing = ""
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[Progress], Any]] | None]
        self._jobs = SimpleQueue()
        self._is_stopped, self._time_left = False, TimeLeft()
        # Not an executor's thread, which Python would wait for at exit however long it takes.
        self._thread = threading.Thread(target=self._work, name="theus-tools", daemon=True)
        self._thread.start()

    def submit(self, job: Callable[[Progress], _Result]) -> Future[_Result]:
        future: Future[_Result] = Future()
        self._jobs.put((future, job))
        return future

    def close(self) -> None:
        """A job that outlasts the grace ends with the process, as its workers do."""
        self._is_stopped = True
        self._jobs.put(None)
        self._thread.join(_GRACE_SECONDS)

    def _work(self) -> None:
        while (item := self._jobs.get()) and not self._is_stopped:
            future, job = item
            if not future.set_running_or_notify_cancel():
                continue
            try:
                future.set_result(job(self._progress))
            except _Stopped:
                return
            except Exception as error:  # noqa: BLE001 - raised again where the job is awaited
                future.set_exception(error)
            self.doing = ""

    def _progress(self, stage: str, done: int, total: int) -> None:
        if self._is_stopped:
            raise _Stopped
        count = f"{stage} {done:,}/{total:,}" if total else stage
        self.doing = ", ".join(filter(None, (count, self._time_left.told(stage, done, total))))
