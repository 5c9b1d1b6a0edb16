"""Ask git which files it sees in a folder.

Invariant: None means that git has no useful answer, and the caller applies the rules itself.
"""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from msgspec import Struct

from theus.config.folders import upward
from theus.source.disk import is_link
from theus.source.git import GitResult, GitUnavailableError, checkout_top, run_git

OWN_IGNORE_FILE = ".theusignore"
# Our own ignore file counts even where the user keeps it out of git.
_LIST = ("ls-files", "-z", "--others", "--exclude-standard", f"--exclude=!{OWN_IGNORE_FILE}")
# If git is done by then, a second run of it would gain nothing.
_QUICK_SECONDS = 0.01
_CLOSED = re.compile(r"could not open directory '(.*?)/?': ")


class Folder(Struct, gc=False):
    """What git lists in one folder. `entries` gives, by name, the subfolder or None."""

    entries: dict[str, "Folder | None"]
    tracked: set[str]
    # The `lstat` of those entries that have been looked at already.
    statuses: dict[str, os.stat_result]


def listed_tree(folder: str) -> Folder | None:
    """Tracked and unignored paths. Submodules, nested and closed folders are leaves."""
    top = checkout_top(folder) or folder
    if any(_is_pipe(f"{each}/.gitignore") for each in upward(folder) if len(each) >= len(top)):
        # Git would wait for something to be written to it.
        return None
    early = _TrackedFiles(folder)
    with early.meanwhile():
        listing = _ask(folder, *_LIST, "--cached", "-t")
    if listing is None or not listing.output:
        return None
    is_top = os.path.lexists(f"{folder}/.git")
    if not is_top and _ask(folder, "check-ignore", "-q", "--no-index", "."):
        return None
    # Git names the tracked files last. They differ from the early ones if its index just changed.
    untracked = listing.output.removesuffix(early.output)
    if len(untracked) < len(listing.output) and untracked[-1:] in b"\0":
        tree, lines = early.tree, _lines(untracked)
    else:
        tree, lines = _new_tree(), _lines(listing.output)
    # In one order, whichever way that went.
    lines.sort(key=lambda line: line[0] == "?")
    for closed in _CLOSED.findall(listing.errors.decode(errors="surrogateescape")):
        if is_top:
            lines.append(f"? {closed}")
        elif (prefix := _ask(folder, "rev-parse", "--show-prefix")) is not None:
            lines.append("? " + closed.removeprefix(os.fsdecode(prefix.output[:-1])))
    _add_lines(tree, lines)
    return tree[""]


def ignored_paths(folder: str) -> list[str]:
    """What git's ignore rules leave out, with a wholly ignored folder as one path."""
    listing = _ask(folder, *_LIST, "--ignored", "--directory")
    return _lines(listing.output) if listing else []


def _is_pipe(path: str) -> bool:
    try:
        return stat.S_ISFIFO(os.lstat(path).st_mode)
    except OSError:
        return False


def _ask(folder: str, *arguments: str) -> GitResult | None:
    try:
        result = run_git(folder, *arguments)
    except GitUnavailableError:
        return None
    return None if result.code else result


class _TrackedFiles:
    """Git takes far longer to find untracked files than to name the rest, so start on those."""

    def __init__(self, folder: str) -> None:
        self._folder, self._is_due = folder, Event()
        # What git said, once all of it is in `tree`.
        self.output, self.tree = b"", _new_tree()

    @contextmanager
    def meanwhile(self) -> Iterator[None]:
        thread = Thread(target=self._look, daemon=True)
        # At a limit on processes, the walk does without.
        with suppress(RuntimeError):
            thread.start()
        try:
            yield
        finally:
            self._is_due.set()
        if thread.is_alive():
            thread.join()

    def _look(self) -> None:
        if self._is_due.wait(_QUICK_SECONDS):
            return
        if (listing := _ask(self._folder, "ls-files", "-z", "--cached", "-t")) is None:
            return
        _add_lines(self.tree, _lines(listing.output))
        self.output = listing.output
        pending = [(self._folder.rstrip("/"), self.tree[""])]
        while pending and not self._is_due.is_set():
            location, folder = pending.pop()
            for name, below in folder.entries.items():
                try:
                    status = folder.statuses[name] = os.lstat(entry := f"{location}/{name}")
                except OSError:
                    # The walk meets this again, and judges it.
                    continue
                if below and name != ".." and stat.S_ISDIR(status.st_mode) and not is_link(status):
                    pending.append((entry, below))


def _lines(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _new_tree() -> dict[str, Folder]:
    """Each folder by its path."""
    return {"": Folder({}, set(), {})}


def _add_lines(folders: dict[str, Folder], lines: list[str]) -> None:
    for line in lines:
        path, _, name = line[2:].rstrip("/").rpartition("/")
        folder = folders.get(path) or _add_folder(folders, path)
        folder.entries.setdefault(name, None)
        if line[0] != "?":
            is_first = not folder.tracked
            folder.tracked.add(name)
            while is_first and path:
                path, _, name = path.rpartition("/")
                is_first = not folders[path].tracked
                folders[path].tracked.add(name)


def _add_folder(folders: dict[str, Folder], path: str) -> Folder:
    missing = []
    while path not in folders:
        missing.append(path)
        path = path.rpartition("/")[0]
    parent = folders[path]
    for path in reversed(missing):
        folder = folders[path] = Folder({}, set(), {})
        parent.entries[path.rpartition("/")[2]] = folder
        parent = folder
    return parent
