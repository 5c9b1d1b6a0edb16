"""The git clones in a folder that is no checkout itself.

Invariant: a clone is named by its path with a final `/`, and the root's own checkout by "". No
process is started here.
"""

import os
from collections.abc import Iterable

from theus.model.paths import from_disk, to_disk
from theus.source.git import checkout_top

# `org/repo` is as usual as `repo`.
_MAX_DEPTH = 2


def checkouts_of(root: str) -> list[str]:
    return [""] if checkout_top(root) else clones_in(root)


def clones_in(root: str) -> list[str]:
    found, level = list[str](), [] if checkout_top(root) else [""]
    for _ in range(_MAX_DEPTH):
        below = [f"{folder}{name}/" for folder in level for name in _folders(f"{root}/{folder}")]
        level = []
        for folder in below:
            (found if os.path.lexists(f"{root}/{folder}.git") else level).append(folder)
    return sorted(map(from_disk, found))


def clone_of(path: str, clones: Iterable[str]) -> str:
    return next((clone for clone in clones if path.startswith(clone)), "")


def folder_of(root: str, clone: str) -> str:
    return f"{root}/{to_disk(clone)}".removesuffix("/") if clone else root


def _folders(location: str) -> list[str]:
    try:
        with os.scandir(location) as entries:
            names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        # The walk meets it too, and lists it.
        return []
    return [name for name in names if not name.startswith(".") and name != "node_modules"]
