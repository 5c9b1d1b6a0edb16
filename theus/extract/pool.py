"""Run a function over many tasks in worker processes.

Invariant: a task that crashes or hangs costs that task alone, results come in task order, and
only a bounded number of tasks and results are held at once.
"""

import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

from theus.config.cpus import default_jobs
from theus.errors import TheusError
from theus.extract.process import Reply, WorkerProcess
from theus.extract.worker import ERROR, READY, RESULT, TIMED_OUT

__all__ = ["Failure", "default_jobs", "run_isolated"]

# Enough for the other workers to carry on while one is held up by a slow task.
_TASKS_AHEAD_PER_JOB = 512
_BYTES_AHEAD = 32 << 20
# A worker is handed this much work at a time, so it seldom waits for its thread to get the GIL.
_BATCH_SECONDS = 0.15
_MAX_BATCH, _FEW_TASKS = 256, 8
# Starting a worker costs about as much as this many tasks, or this much waiting.
_TASKS_PER_WORKER = 48
_PATIENCE_SECONDS = 0.4

_Task = tuple[int, bytes]


@dataclass(frozen=True)
class Failure:
    reason: str


def run_isolated(
    function: str, tasks: Iterable[bytes], *, jobs: int, timeout: float
) -> Generator[bytes | Failure, None, None]:
    """Yield the result of `function` ("module:name", bytes to bytes) for each task.

    `tasks` is read in the caller's thread. Closing the generator ends the workers.
    """
    board = _Board()
    pool = _Pool(board, function, max(jobs, 1), timeout)
    remaining = iter(tasks)
    try:
        while True:
            board.fill(remaining, pool.jobs * _TASKS_AHEAD_PER_JOB)
            if not board.outstanding:
                return
            pool.grow_to(board.outstanding // _TASKS_PER_WORKER or 1)
            while (result := board.next_result(_PATIENCE_SECONDS)) is None:
                pool.grow_to(len(pool.lanes) + board.waiting)
            yield result
    finally:
        pool.stop()


class _Board:
    """The tasks that wait for a worker, and the results that wait for the consumer."""

    def __init__(self) -> None:
        lock = threading.RLock()
        self._has_work, self._has_result = threading.Condition(lock), threading.Condition(lock)
        self._tasks: deque[_Task] = deque()
        self._results: dict[int, bytes | Failure] = {}
        self._added = self._consumed = self._task_bytes = self._result_bytes = 0
        self._error: BaseException | None = None
        self.closed = False

    @property
    def outstanding(self) -> int:
        return self._added - self._consumed

    @property
    def waiting(self) -> int:
        return len(self._tasks)

    def fill(self, tasks: Iterator[bytes], window: int) -> None:
        while self.outstanding < window and self._task_bytes < _BYTES_AHEAD:
            if (task := next(tasks, None)) is None:
                return
            with self._has_work:
                self._tasks.append((self._added, task))
                self._added += 1
                self._task_bytes += len(task)
                self._has_work.notify()

    def take(self, count: int, *, wait: bool) -> list[_Task]:
        with self._has_work:
            if wait:
                self._has_work.wait_for(lambda: self.closed or self._can_take())
            taken: list[_Task] = []
            room = _BYTES_AHEAD // 8
            while len(taken) < count and room > 0 and self._can_take():
                taken.append(self._tasks.popleft())
                room -= len(taken[-1][1])
                self._task_bytes -= len(taken[-1][1])
            return taken

    def post(self, number: int, result: bytes | Failure) -> None:
        with self._has_result:
            self._results[number] = result
            self._result_bytes += _size(result)
            if number == self._consumed:
                self._has_result.notify()

    def next_result(self, patience: float) -> bytes | Failure | None:
        with self._has_result:
            self._has_result.wait_for(
                lambda: self._error or self._consumed in self._results, patience
            )
            if self._error:
                raise self._error
            if (result := self._results.pop(self._consumed, None)) is not None:
                self._consumed += 1
                self._result_bytes -= _size(result)
                if self._can_take():
                    self._has_work.notify()
            return result

    def close(self, error: BaseException | None = None) -> None:
        with self._has_work:
            self.closed = True
            self._error = self._error or error
            self._has_work.notify_all()
            self._has_result.notify_all()

    def _can_take(self) -> bool:
        # Tasks go out in order, so a full buffer never holds back the one that is awaited.
        return bool(self._tasks) and self._result_bytes < _BYTES_AHEAD and not self.closed


class _Lane(threading.Thread):
    """Feeds one worker, and replaces it when it dies."""

    def __init__(self, board: _Board, function: str, timeout: float) -> None:
        super().__init__(name="theus-worker", daemon=True)
        self._board, self._function, self._timeout = board, function, timeout
        self._held: deque[_Task] = deque()
        self._process: WorkerProcess | None = None

    def run(self) -> None:
        try:
            while not self._board.closed:
                self._use_new_process()
        except BaseException as error:  # noqa: BLE001 - raised again in the consumer's thread
            self._board.close(error)

    def interrupt(self) -> None:
        if self._process:
            self._process.kill()

    def _use_new_process(self) -> None:
        try:
            self._process = process = WorkerProcess(self._function, self._timeout)
        except OSError as error:
            raise _cannot_start(str(error)) from None
        try:
            if not self._board.closed:
                _await_ready(process)
                self._feed(process)
        finally:
            process.close()

    def _feed(self, process: WorkerProcess) -> None:
        """Return when the process is dead or no longer needed."""
        process.send(task for _, task in self._held)
        batch, fresh = 1, True
        while not self._board.closed:
            if len(self._held) <= batch // 2:
                taken = self._board.take(batch - len(self._held), wait=not self._held)
                self._held += taken
                process.send(task for _, task in taken)
            if not self._held:
                return
            began = time.monotonic()
            if len(self._held) > _FEW_TASKS and process.has_roomy_pipe:
                # Waking for each reply would take the processor from a worker each time.
                time.sleep(_BATCH_SECONDS / 5)
            if not (replies := process.receive()):
                # A used process may have been damaged by an earlier task: try a fresh one.
                if fresh:
                    self._finish(Failure(f"crashed its parser ({process.ending()})"))
                return
            for reply in replies:
                self._finish(self._outcome(reply))
            if replies[-1][0] == TIMED_OUT:
                return
            rate = len(replies) / max(time.monotonic() - began, 1e-6)
            batch = max(1, min(int(rate * _BATCH_SECONDS), 2 * batch, _MAX_BATCH))
            fresh = False

    def _outcome(self, reply: Reply) -> bytes | Failure:
        kind, body = reply
        if kind == TIMED_OUT:
            return Failure(f"took more than {self._timeout:g} s to parse")
        return body if kind == RESULT else Failure(body.decode())

    def _finish(self, result: bytes | Failure) -> None:
        self._board.post(self._held.popleft()[0], result)


class _Pool:
    def __init__(self, board: _Board, function: str, jobs: int, timeout: float) -> None:
        self._board, self._function, self._timeout = board, function, timeout
        self.jobs = jobs
        self.lanes: list[_Lane] = []

    def grow_to(self, count: int) -> None:
        while len(self.lanes) < min(count, self.jobs):
            self.lanes.append(_Lane(self._board, self._function, self._timeout))
            self.lanes[-1].start()

    def stop(self) -> None:
        self._board.close()
        for lane in self.lanes:
            lane.interrupt()
        for lane in self.lanes:
            # At interpreter exit a daemon thread is frozen, and would never be joined.
            if lane.is_alive() and not sys.is_finalizing():
                lane.join()


def _await_ready(process: WorkerProcess) -> None:
    replies = process.receive()
    if not replies:
        raise _cannot_start(f"it ended with {process.ending()}")
    kind, body = replies[0]
    if kind != READY:
        raise _cannot_start(body.decode() if kind == ERROR else "it hung while loading")


def _cannot_start(cause: str) -> TheusError:
    return TheusError(
        f"Cannot start a worker process ({cause}). "
        "Reinstall Theus, or lower --jobs if the machine is short of memory or processes."
    )


def _size(result: bytes | Failure) -> int:
    return len(result) if isinstance(result, bytes) else 0
