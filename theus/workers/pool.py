"""Run a function over many tasks in worker processes.

Invariant: a task that crashes or hangs costs that task alone, results come in task order, and
only a bounded number of tasks and results are held at once.
"""

import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from theus.errors import TheusError
from theus.workers.process import Reply, WorkerProcess
from theus.workers.task_queue import Failure, Task, TaskQueue
from theus.workers.worker import ERROR, READY, RESULT, TIMED_OUT, Job

__all__ = ["Failure", "Job", "Pool", "run_isolated"]

# Enough for the other workers to carry on while one is held up by a slow task.
_TASKS_AHEAD_PER_JOB = 512
# A worker is handed this much work at a time, so it seldom waits for its thread to get the GIL.
_BATCH_SECONDS = 0.15
_MAX_BATCH, _FEW_TASKS = 256, 8
# Starting a worker costs about as much as this many tasks, or this much waiting.
_TASKS_PER_WORKER = 48
_PATIENCE_SECONDS = 0.4


def run_isolated(
    function: str, tasks: Iterable[bytes], *, jobs: int, timeout: float
) -> Generator[bytes | Failure, None, None]:
    """Yield the result of `function` ("module:name", bytes to bytes) for each task.

    `tasks` is read in the caller's thread. Closing the generator ends the workers.
    """
    job = Job(function, timeout)
    with closing(Pool(job, jobs)) as pool:
        yield from pool.run(job, tasks)


class Pool:
    """Workers that serve one job after another, and begin by loading the `first`."""

    def __init__(self, first: Job, jobs: int) -> None:
        self.job = first
        self._jobs, self._queue = max(jobs, 1), TaskQueue()
        self._lanes: list[_Lane] = []

    def expect(self, tasks: int) -> None:
        """Start as many workers as that many tasks are worth."""
        self._grow_to(tasks // _TASKS_PER_WORKER or 1)

    def run(self, job: Job, tasks: Iterable[bytes]) -> Iterator[bytes | Failure]:
        """Read all the results before running another job."""
        queue, remaining, self.job = self._queue, iter(tasks), job
        while True:
            queue.fill(remaining, self._jobs * _TASKS_AHEAD_PER_JOB)
            if not queue.outstanding:
                return
            self.expect(queue.outstanding)
            while (result := queue.next_result(_PATIENCE_SECONDS)) is None:
                self._grow_to(len(self._lanes) + queue.waiting)
            yield result

    def close(self) -> None:
        self._queue.close()
        for lane in self._lanes:
            lane.interrupt()
        for lane in self._lanes:
            # At interpreter exit a daemon thread is frozen, and would never be joined.
            if lane.is_alive() and not sys.is_finalizing():
                lane.join()

    def _grow_to(self, count: int) -> None:
        while len(self._lanes) < min(count, self._jobs):
            self._lanes.append(_Lane(self._queue, self))
            self._lanes[-1].start()


class _Lane(threading.Thread):
    """Feeds one worker, and replaces it when it dies."""

    def __init__(self, queue: TaskQueue, pool: Pool) -> None:
        super().__init__(name="theus-worker", daemon=True)
        self._queue, self._pool, self._job = queue, pool, pool.job
        self._held: deque[Task] = deque()
        self._process: WorkerProcess | None = None

    def run(self) -> None:
        try:
            while not self._queue.closed:
                self._use_new_process()
        except BaseException as error:  # noqa: BLE001 - raised again in the consumer's thread
            self._queue.close(error)

    def interrupt(self) -> None:
        if self._process:
            self._process.kill()

    def _use_new_process(self) -> None:
        try:
            self._process = process = WorkerProcess()
        except OSError as error:
            raise _cannot_start(str(error)) from None
        try:
            if not self._queue.closed:
                if failure := self._assign(process):
                    raise _cannot_start(failure)
                self._feed(process)
        finally:
            process.close()

    def _assign(self, process: WorkerProcess) -> str:
        """Have the process load the pool's job. Returns what went wrong, if anything."""
        self._job = self._pool.job
        process.assign(self._job)
        if not (replies := process.receive()):
            return f"it ended with {process.ending()}"
        kind, body = replies[0]
        return "" if kind == READY else body.decode() if kind == ERROR else "it hung while loading"

    def _feed(self, process: WorkerProcess) -> None:
        """Return when the process is dead or no longer needed."""
        process.send(task for _, task in self._held)
        batch, fresh = 1, True
        while not self._queue.closed:
            if len(self._held) <= batch // 2:
                taken = self._queue.take(batch - len(self._held), wait=not self._held)
                self._held += taken
                if taken and self._job != self._pool.job:
                    batch = 1
                    if self._assign(process):
                        return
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
                    self._finish(
                        Failure(
                            f"crashed its {self._job.doer} ({process.ending()})", was_fatal=True
                        )
                    )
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
            return Failure(
                f"took more than {self._job.timeout:g} s to {self._job.verb}", was_fatal=True
            )
        return body if kind == RESULT else Failure(body.decode())

    def _finish(self, result: bytes | Failure) -> None:
        self._queue.post(self._held.popleft()[0], result)


def _cannot_start(cause: str) -> TheusError:
    return TheusError(
        f"Cannot start a worker process ({cause}). "
        "Reinstall Theus, or lower --jobs if the machine is short of memory or processes."
    )
