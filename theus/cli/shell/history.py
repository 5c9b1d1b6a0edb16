"""The lines that Up brings back, kept from one run to the next.

Invariant: the file is private, and holds no secret that Theus can tell and no note, so that a
purged note is gone. Each entry is one JSON string on a line, and a damaged one costs itself alone.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from prompt_toolkit.history import History

from theus.cli import streams
from theus.cli.shell.parsing import may_hold_note
from theus.config.files import atomic_write
from theus.errors import TheusError
from theus.memory.disk import read_file, record_root, writing
from theus.memory.places import Places
from theus.memory.sessions.spoken_secrets import masked

_FILE = "shell_history"
_KEPT = 1000


class PrivateHistory(History):
    """Read when made and written by `save`, so that a failure is never told over the prompt."""

    def __init__(self, root: str) -> None:
        super().__init__()
        self._places = Places(root)
        self._path = os.path.join(self._places.project_folder, _FILE)
        self._has_failed = False
        self._earlier: list[str] = []
        with self._told_if_failing():
            self._earlier = self._read()

    def load_history_strings(self) -> list[str]:
        return self._earlier[::-1]

    def store_string(self, string: str) -> None:
        """The base class keeps each line for this run, as typed."""

    def save(self, line: str) -> None:
        if not line.strip() or line.startswith(" ") or may_hold_note(line):
            return
        entry = masked(line.strip())
        with self._told_if_failing(), writing():
            # Read anew, since another shell may have added to it.
            entries = [*(each for each in self._read() if each != entry), entry][-_KEPT:]
            record_root(self._places.project_folder, self._places.main_root)
            with atomic_write(self._path) as file:
                file.write("".join(f"{json.dumps(each)}\n" for each in entries).encode())

    def _read(self) -> list[str]:
        entries = []
        for line in (read_file(self._path) or b"").splitlines():
            with suppress(ValueError):
                entries.append(json.loads(line))
        return [each for each in entries if isinstance(each, str)]

    @contextmanager
    def _told_if_failing(self) -> Iterator[None]:
        try:
            yield
        except (TheusError, OSError) as error:
            if not self._has_failed:
                streams.tell_all([f"The history is kept for this run only: {error}"])
            self._has_failed = True
