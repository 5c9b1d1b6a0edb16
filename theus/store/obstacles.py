"""Clear away a folder, a pipe or a broken link that stands where a file of the store belongs.

A container's mount of a file that does not exist yet leaves a folder, for example.
"""

import os
from contextlib import suppress

from theus.store.faults import DamagedStoreError
from theus.store.json_files import EMBEDDINGS, GRAPH
from theus.store.manifest import CACHE_PREFIX, MANIFEST, read_manifest

LOCK = "lock"


def clear_obstacles(folder: str) -> None:
    """Needs no lock, since Theus makes only plain files here. What is cleared is then missing."""
    for name in os.listdir(folder):
        if name in (MANIFEST, LOCK, GRAPH, EMBEDDINGS) or name.startswith(CACHE_PREFIX):
            path = os.path.join(folder, name)
            if not os.path.isfile(path) and os.path.lexists(path):
                with suppress(DamagedStoreError):
                    # Raises if the store is a newer Theus's, which may keep folders.
                    read_manifest(folder)
                _remove(path)


def _remove(path: str) -> None:
    import shutil

    # Another process may be clearing it too, or have put the file back.
    with suppress(FileNotFoundError, NotADirectoryError):
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path)
        elif os.path.lexists(path) and not os.path.isfile(path):
            os.unlink(path)
