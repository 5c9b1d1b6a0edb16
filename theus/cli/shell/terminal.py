"""The prompt and its history. It is drawn on standard error, like all that is not the result.

Invariant: no note is kept in the history, so that a purged note is gone.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.application import create_app_session
from prompt_toolkit.history import History
from prompt_toolkit.output import create_output

from theus.cli import streams
from theus.cli.shell.completion import LineCompleter
from theus.cli.shell.parsing import may_hold_note
from theus.errors import TheusError
from theus.notes.shell_history import ShellHistory

if TYPE_CHECKING:
    from theus.api import Project


def typed_lines(project: "Project") -> Iterator[str]:
    name = os.path.basename(project.root) or project.root
    streams.tell_all([f"Ask about {name}. /help lists the commands, and Ctrl-D leaves."])
    history = PrivateHistory(project.root)
    with create_app_session(output=create_output(sys.stderr)):
        session = PromptSession[str](
            [("bold", "theus> ")],
            history=history,
            completer=LineCompleter(project),
            # The menu waits for Tab, so that a question is typed in peace.
            complete_while_typing=False,
            enable_suspend=True,
        )
        while True:
            try:
                line = session.prompt()
                history.save(line)
            except KeyboardInterrupt:
                continue
            except (EOFError, OSError):
                # Ctrl-D, or the terminal is gone.
                return
            yield line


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
