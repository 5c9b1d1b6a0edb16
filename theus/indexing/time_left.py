"""Estimate, from the reports of its progress, how long indexing will still take."""

import time
from collections.abc import Callable

PARSING, RESOLVING = "Parsing", "Resolving"
# The time that follows each stage, as a share of its own.
_FOLLOWING = {PARSING: 0.5, RESOLVING: 0.3}
# Before this, the start of the workers outweighs the rest.
_FIRST_SECONDS = 3


class TimeLeft:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._stage, self._began, self._done = clock, "", 0.0, 0

    def told(self, stage: str, done: int, total: int) -> str:
        """Call with each report. Empty while there is too little to go by."""
        now = self._clock()
        if stage != self._stage or done < self._done:
            self._stage, self._began = stage, now
        self._done, spent = done, now - self._began
        if spent < _FIRST_SECONDS or not done or not total:
            return ""
        seconds = spent / done * total * (1 + _FOLLOWING.get(stage, 0)) - spent
        if seconds > 90:
            return f"about {round(seconds / 60)} min left"
        return f"about {max(5 * round(seconds / 5), 5)} s left"
