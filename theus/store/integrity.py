"""Notice that the cache's file was changed from outside, and whether its bytes were.

Invariant: the manifest holds a digest only while the file should have just those bytes. A writer
withdraws it before it writes, so no crash or late checkpoint can make a sound cache look damaged.
"""

import os
import threading

from theus.store.manifest import Manifest, digest_of_file, stamp_of, write_manifest

# Closing any handle on a file drops the locks that SQLite holds on it for this whole process.
# So the file is read only while nobody has it open, and no thread may open it meanwhile.
OPENING = threading.Lock()

# Hashing this much takes a few milliseconds, which an update ahead of a query can afford.
_QUICK_BYTES = 16 << 20


def is_untouched(folder: str, manifest: Manifest) -> bool:
    return manifest.stamp == stamp_of(os.path.join(folder, manifest.cache))


def record_checksum(folder: str, manifest: Manifest, *, quickly: bool = False) -> None:
    """Record that the cache is sound. If `quickly`, a large one is left without a digest."""
    path = os.path.join(folder, manifest.cache)
    manifest.stamp = stamp_of(path)
    if manifest.digest is None and not (quickly and os.path.getsize(path) > _QUICK_BYTES):
        manifest.digest = digest_at_rest(path)
    write_manifest(folder, manifest)


def withdraw_digest(folder: str, manifest: Manifest) -> None:
    if manifest.digest is not None:
        manifest.digest = None
        write_manifest(folder, manifest)


def digest_at_rest(path: str) -> str | None:
    """None if the cache is in use, which its write-ahead log shows, or cannot be read."""
    with OPENING:
        try:
            return None if os.path.lexists(path + "-wal") else digest_of_file(path)
        except OSError:
            return None
