"""The lines that Up brings back, kept from one run to the next.

Invariant: no note is kept among them, so that a purged note is gone.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from prompt_toolkit.history import History

from theus.cli import streams
from theus.cli.shell.parsing import may_hold_note
from theus.errors import TheusError
from theus.notes.shell_history import ShellHistory


class PrivateHistory(History):
    """Read when made and written by `save`, so that a failure is never told over the prompt."""

    def __init__(self, root: str) -> None:
        super().__init__()
        self._kept = ShellHistory(root)
        self._has_failed = False
        self._earlier: list[str] = []
        with self._told_if_failing():
            self._earlier = self._kept.read()

    def load_history_strings(self) -> list[str]:
        return self._earlier[::-1]

    def store_string(self, string: str) -> None:
        """The base class keeps each line for this run, as typed."""

    def save(self, line: str) -> None:
        if not line.strip() or line.startswith(" ") or may_hold_note(line):
            return
        with self._told_if_failing():
            self._kept.add(line.strip())

    @contextmanager
    def _told_if_failing(self) -> Iterator[None]:
        try:
            yield
        except (TheusError, OSError) as error:
            if not self._has_failed:
                streams.tell_all([f"The history is kept for this run only: {error}"])
            self._has_failed = True
