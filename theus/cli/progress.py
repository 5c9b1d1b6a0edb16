"""Show indexing progress on standard error, when that is a terminal and the work takes a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from theus.indexing.time_left import TimeLeft
from theus.text.terminal import printable_line

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class _Display:
    def __init__(self, delay: float) -> None:
        self._due = time.monotonic() + delay
        self._time_left = TimeLeft()
        self._bars: Progress | None = None
        self._stages: dict[str, TaskID] = {}

    def update(self, stage: str, done: int, total: int) -> None:
        left = self._time_left.told(stage, done, total)
        if self._bars is None:
            if time.monotonic() < self._due:
                return
            self._bars = _new_bars()
            self._bars.start()
        if stage not in self._stages:
            for earlier in self._stages.values():
                self._bars.update(earlier, visible=False)
            self._stages[stage] = self._bars.add_task(printable_line(stage), total=None, count="")
        count = f"{done:,}/{total:,}  {left}" if total else ""
        self._bars.update(
            self._stages[stage], completed=done, total=total or None, count=count, visible=True
        )

    def stop(self) -> None:
        if self._bars is not None:
            self._bars.stop()


@contextmanager
def shown_progress(delay: float = 0.5) -> Iterator[Callable[[str, int, int], None] | None]:
    """A `progress` for `Project`. Work that ends within `delay` seconds never imports rich."""
    if not sys.stderr.isatty():
        yield None
        return
    display = _Display(delay)
    try:
        yield display.update
    finally:
        display.stop()


def _new_bars() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
