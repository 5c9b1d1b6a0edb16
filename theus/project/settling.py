"""Summarise a session that has lapsed, so that a question finds it.

Invariant: this never costs an answer, and takes no lock unless there is something to write.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from theus.config.settings import load_settings
from theus.errors import TheusError
from theus.memory.places import main_root, notes_folder
from theus.project.base import Base

if TYPE_CHECKING:
    from theus.memory.sessions.folder import SessionFolder
    from theus.memory.sessions.keeper import Keeper


class Settling(Base):
    @contextmanager
    def snapshot(self, *, private: bool = True) -> Iterator[list[str]]:
        """Check freshness once. Each question inside the block sees the index as it is now.

        With `private`, a session that has lapsed is summarised first. Yields notices about that.
        """
        notices = self._settle_lapsed(private=private)
        with self._reading():
            yield notices

    def _settle_lapsed(self, *, private: bool = True) -> list[str]:
        """If the last session has lapsed, save its facts and its summary. Returns notices.

        An answer that is not `private` shows neither, and must name no private file.
        """
        folder = os.path.join(notes_folder(main_root(self.root)), "sessions")
        if not private or not self._refresh or self._held or not os.path.isdir(folder):
            return []
        try:
            stored = self._session_folder().newest_open()
        except OSError as error:
            return [f"Cannot read the session in {error.filename}: {error.strerror}."]
        if stored is None or stored.is_live(load_settings(self.root).session.resume_hours):
            return []
        return self._settle([stored.id])

    def _settle(self, ids: Sequence[str]) -> list[str]:
        try:
            return self._keeper("theus").settle(ids).notices
        except TheusError as error:
            return [f"A lapsed session is not summarised yet. {error}"]

    def _session_folder(self) -> "SessionFolder":
        from theus.memory.sessions.folder import SessionFolder

        return SessionFolder(notes_folder(main_root(self.root)))

    def _keeper(self, program: str) -> "Keeper":
        from theus.memory.sessions.keeper import Keeper

        return Keeper(self._library(), load_settings(self.root).session, program)
