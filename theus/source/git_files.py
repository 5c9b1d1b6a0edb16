"""Ask git which files it sees in a folder.

Invariant: None means that git has no useful answer, and the caller applies the rules itself.
"""

import os
import re
from typing import NamedTuple

from theus.source.git import GitResult, GitUnavailableError, run_git

OWN_IGNORE_FILE = ".theusignore"
# Our own ignore file counts even where the user keeps it out of git.
_LIST = ("ls-files", "-z", "--others", "--exclude-standard", f"--exclude=!{OWN_IGNORE_FILE}")
_CLOSED = re.compile(r"could not open directory '(.*?)/?': ")


class Folder(NamedTuple):
    """What git lists in one folder. `entries` gives, by name, the subfolder or None."""

    entries: dict[str, "Folder | None"]
    tracked: set[str]


def listed_tree(folder: str) -> Folder | None:
    """Tracked and unignored paths. Submodules, nested and closed folders are leaves."""
    listing = _ask(folder, *_LIST, "--cached", "-t")
    if listing is None or not listing.output:
        return None
    is_top = os.path.lexists(f"{folder}/.git")
    if not is_top and _ask(folder, "check-ignore", "-q", "--no-index", "."):
        return None
    lines = os.fsdecode(listing.output).split("\0")[:-1]
    for closed in _CLOSED.findall(listing.errors.decode(errors="surrogateescape")):
        if is_top:
            lines.append(f"? {closed}")
        elif (prefix := _ask(folder, "rev-parse", "--show-prefix")) is not None:
            lines.append("? " + closed.removeprefix(os.fsdecode(prefix.output[:-1])))
    return _tree(lines)


def ignored_paths(folder: str) -> list[str]:
    """What git's ignore rules leave out, with a wholly ignored folder as one path."""
    listing = _ask(folder, *_LIST, "--ignored", "--directory")
    return os.fsdecode(listing.output).split("\0")[:-1] if listing else []


def _ask(folder: str, *arguments: str) -> GitResult | None:
    try:
        result = run_git(folder, *arguments)
    except GitUnavailableError:
        return None
    return None if result.code else result


def _tree(lines: list[str]) -> Folder:
    top = Folder({}, set())
    folders = {"": top}
    for line in lines:
        path, _, name = line[2:].rstrip("/").rpartition("/")
        folder = folders.get(path) or _add_folder(folders, path)
        folder.entries.setdefault(name, None)
        if line[0] != "?":
            folder.tracked.add(name)
            while path:
                path, _, name = path.rpartition("/")
                if name in (tracked := folders[path].tracked):
                    break
                tracked.add(name)
    return top


def _add_folder(folders: dict[str, Folder], path: str) -> Folder:
    missing = []
    while path not in folders:
        missing.append(path)
        path = path.rpartition("/")[0]
    parent = folders[path]
    for path in reversed(missing):
        folder = folders[path] = Folder({}, set())
        parent.entries[path.rpartition("/")[2]] = folder
        parent = folder
    return parent
