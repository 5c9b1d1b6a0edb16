"""The files as they are now, and how they differ from those in the cache.

Invariant: a stamp is trusted only if the file was older than the clock's tick when it was taken,
since a second write within that tick could leave the stamp as it was.
"""

from msgspec import Struct

from theus.indexing.early_walk import timed_walk
from theus.source.reading import digest_of
from theus.store.files import FileTable

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 20
# FAT counts in twos.
_COARSE_TICK = 2 * _SECOND


class Changes(Struct):
    """Sorted paths. `stamps` are the new stamps of files whose content is the same."""

    edited: list[str]
    removed: list[str]
    stamps: dict[str, int | None]

    @property
    def paths(self) -> list[str]:
        return sorted(self.edited + self.removed)


def trusted(stamp: tuple[int, int, int, int], began: int, ended: int) -> int | None:
    """The hash of a size, mtime, ctime and inode, unless they were new when they were taken."""
    for moment in stamp[1:3]:
        tick = _FINE_TICK if moment % _SECOND else _COARSE_TICK
        if began - tick <= moment <= ended + tick:
            return None
    return hash(stamp)


class Worktree:
    """One walk of the root."""

    def __init__(self, root: str, max_bytes: int) -> None:
        self.root, self.max_bytes = root, max_bytes
        self.listing, self._began, self._ended = timed_walk(root)
        self._digests: dict[str, bytes] = {}

    def stamp(self, path: str) -> int:
        return hash(self.listing.files[path])

    def trusted_stamp(self, path: str) -> int | None:
        return trusted(self.listing.files[path], self._began, self._ended)

    def everything(self) -> Changes:
        return Changes(sorted(self.listing.files), [], {})

    def compare(self, table: FileTable) -> Changes:
        known = table.stamps()
        files = self.listing.files
        doubtful = [path for path, stamp in files.items() if known.pop(path, None) != hash(stamp)]
        changes = Changes([], sorted(known), {})
        for path in sorted(doubtful):
            row = table.get(path)
            if row is None or row.digest is None or row.digest != self.digest(path):
                changes.edited.append(path)
            elif (stamp := self.trusted_stamp(path)) != row.stamp:
                changes.stamps[path] = stamp
        return changes

    def digest(self, path: str) -> bytes:
        if path not in self._digests:
            self._digests[path] = digest_of(self.root, path, self.max_bytes)
        return self._digests[path]
