"""Where a pool's threads and its consumer meet.

Invariant: tasks go out and results come back in order, and both are bounded in bytes.
"""

import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

_BYTES_AHEAD = 32 << 20

# Its number, and its bytes.
Task = tuple[int, bytes]


@dataclass(frozen=True)
class Failure:
    reason: str
    # Whether it cost a process, by a crash or a hang.
    was_fatal: bool = field(default=False, compare=False)


class TaskQueue:
    """The tasks that wait for a worker, and the results that wait for the consumer."""

    def __init__(self) -> None:
        lock = threading.RLock()
        self._has_work, self._has_result = threading.Condition(lock), threading.Condition(lock)
        self._tasks: deque[Task] = deque()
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

    def take(self, count: int, *, wait: bool) -> list[Task]:
        with self._has_work:
            if wait:
                self._has_work.wait_for(lambda: self.closed or self._can_take())
            taken: list[Task] = []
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


def _size(result: bytes | Failure) -> int:
    return len(result) if isinstance(result, bytes) else 0
