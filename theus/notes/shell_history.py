"""The lines that were typed into `theus shell`, kept beside the project's private notes.

Invariant: the file holds no secret that Theus can tell. Each entry is one JSON string on a line,
and a damaged one costs itself alone.
"""

import json
import os
from contextlib import suppress

from theus.config.files import atomic_write
from theus.memory.disk import read_file, record_root, writing
from theus.memory.places import Places
from theus.memory.sessions.spoken_secrets import masked

_KEPT = 1000


class ShellHistory:
    def __init__(self, root: str) -> None:
        self._places = Places(root)
        self._path = os.path.join(self._places.project_folder, "shell_history")

    def read(self) -> list[str]:
        entries = []
        for line in (read_file(self._path) or b"").splitlines():
            with suppress(ValueError):
                entries.append(json.loads(line))
        return [each for each in entries if isinstance(each, str)]

    def add(self, line: str) -> None:
        entry = masked(line)
        with writing():
            # Read anew, since another shell may have added to it.
            entries = [*(each for each in self.read() if each != entry), entry][-_KEPT:]
            record_root(self._places.project_folder, self._places.main_root)
            with atomic_write(self._path) as file:
                file.write("".join(f"{json.dumps(each)}\n" for each in entries).encode())
