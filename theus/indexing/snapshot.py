"""The index as one or many answers see it: refreshed once, then held still.

Invariant: an answer is fresh, or a notice says why it may not be. On an unchanged tree nothing
is locked or written.
"""

import sqlite3
from collections.abc import Callable
from typing import TypeVar

from theus.errors import TheusError
from theus.indexing.refresh import Refresh
from theus.model.paths import shown
from theus.store.cache import open_snapshot, open_verified
from theus.store.faults import DamagedStoreError, UnusableStoreError, explained
from theus.store.manifest import Manifest
from theus.store.reader import Reader

_Result = TypeVar("_Result")
_PATHS_NAMED = 3


class IndexSnapshot:
    """`reader` is replaced if the cache turns out to be damaged."""

    def __init__(self, refresh: Refresh, *, may_write: bool) -> None:
        self._refresh, self.may_write = refresh, may_write
        self._hold(self._open_fresh() if may_write else self._open_as_it_is())

    def read(self, question: Callable[[], _Result]) -> _Result:
        """Ask `question`; if that uncovers damage, rebuild and ask again."""
        try:
            with explained(self._refresh.folder):
                return question()
        except DamagedStoreError as damage:
            if not self.may_write:
                raise
            self._refresh.update_cache((self._manifest.cache, damage))
        self.close()
        self._hold(self._open_as_it_is())
        with explained(self._refresh.folder):
            return question()

    def text_of(self, path: str) -> str | None:
        """The indexed text of a file, or None if it has changed since."""
        return self._refresh.text_of(self.reader.connection, path)

    def skipped_folders(self) -> list[str]:
        return [each.path for each in self._refresh.tree.listing.skipped if each.path.endswith("/")]

    def take_notices(self) -> list[str]:
        """Each is handed out once."""
        notices, self._refresh.notices = self._refresh.notices, []
        return notices

    def close(self) -> None:
        self.reader.connection.close()

    def _hold(self, opened: tuple[Manifest, sqlite3.Connection]) -> None:
        self._manifest, self.reader = opened[0], Reader(opened[1])

    def _open_as_it_is(self) -> tuple[Manifest, sqlite3.Connection]:
        with explained(self._refresh.folder):
            opened = open_verified(self._refresh.folder)
        if opened is None:
            raise TheusError(f"{self._refresh.root} has no index yet. Run `theus index` there.")
        return opened

    def _open_fresh(self) -> tuple[Manifest, sqlite3.Connection]:
        if opened := self._open_if_fresh():
            return opened
        try:
            self._refresh.update_cache()
        except UnusableStoreError as error:
            return self._open_stale(error)
        return self._open_as_it_is()

    def _open_if_fresh(self) -> tuple[Manifest, sqlite3.Connection] | None:
        opened, is_fresh = None, False
        try:
            with explained(self._refresh.folder):
                opened = open_snapshot(self._refresh.folder)
                is_fresh = opened is not None and self._refresh.is_fresh(*opened)
        except DamagedStoreError:
            # The update finds it too, under the lock, and says so.
            return None
        finally:
            if opened and not is_fresh:
                opened[1].close()
        return opened if is_fresh else None

    def _open_stale(self, error: UnusableStoreError) -> tuple[Manifest, sqlite3.Connection]:
        with explained(self._refresh.folder):
            if (opened := open_verified(self._refresh.folder)) is None:
                raise error
            if opened[0].indexer_version != self._refresh.indexer_version:
                stale = "It was made by another version of Theus, or with other settings."
            elif paths := self._refresh.changes(opened[1]).paths:
                more = f" and {len(paths) - _PATHS_NAMED} more" if paths[_PATHS_NAMED:] else ""
                stale = f"Changed since: {', '.join(map(shown, paths[:_PATHS_NAMED]))}{more}."
            elif self._refresh.note_changes(opened[1]).places:
                stale = "Notes have changed since."
            else:
                return opened
        self._refresh.notices.append(
            f"The index is stale and cannot be updated ({error.cause}). {stale}"
        )
        return opened
