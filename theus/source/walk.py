"""List the files of a repository: those that git would see, less `.theusignore` and artifacts.

Invariant: every listed path is a regular file that is reached through no link, so it lies inside
the root and is listed once. Whatever else exists is in `skipped` or `ignored()`, bar `.git` and
Theus's own files. Git and the fallback differ only in how they name a folder's entries.
"""

import os
import stat
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from theus.config.folders import REPOSITORY_FOLDER, upward
from theus.errors import TheusError
from theus.model.paths import from_disk
from theus.model.results import Skipped
from theus.source.artifacts import artifact_reason
from theus.source.disk import is_link, unreadable
from theus.source.git import checkout_top, common_folder
from theus.source.git_files import OWN_IGNORE_FILE, Folder, ignored_paths, listed_tree
from theus.source.rules import Rules

Stamp = tuple[int, int, int, int]
"""Size, mtime and ctime in nanoseconds, and inode."""

_BY_GIT = "ignored by git's rules"
_BY_THEUS = f"ignored by {OWN_IGNORE_FILE}"
# A crafted git index can name the last three.
_NEVER_LISTED = frozenset((".git", OWN_IGNORE_FILE, "..", ".", ""))


class FileListing(Struct, frozen=True):
    """Each in path order. `failed` is the part of `skipped` that should have been readable."""

    files: dict[str, Stamp]
    skipped: list[Skipped]
    failed: list[Skipped]


class _Visit(Struct, gc=False):
    location: str
    listed: Folder | None  # What git lists there. If None, `git_rules` stand in for git.
    git_rules: Rules
    own_rules: Rules
    tracked: bool = False


def walk(root: str, exclude: Sequence[str] = ()) -> FileListing:
    """The files under `root`, leaving out the absolute folders in `exclude`."""
    done = _Walk(root, exclude)
    files = {path: done.files[path] for path in sorted(done.files)}
    return FileListing(files, sorted(done.skipped + done.failed), sorted(done.failed))


def ignored(root: str) -> list[Skipped]:
    """What ignore rules leave out, with a wholly ignored folder as one entry."""
    done = _Walk(root, ())
    found = done.ignored + [
        Skipped(done.inner(f"{folder}/{path}"), _BY_GIT)
        for folder in done.listed_by_git
        for path in ignored_paths(folder or "/")
    ]
    collapsed: list[Skipped] = []
    for entry in sorted(found):
        above = collapsed[-1].path if collapsed else ""
        if not (above.endswith("/") and entry.path.startswith(above)):
            collapsed.append(entry)
    return collapsed


class _Walk:
    """One finished walk. A location is an absolute path with `/`, as `os` takes it."""

    def __init__(self, root: str, exclude: Sequence[str]) -> None:
        self.files: dict[str, Stamp] = {}
        self.skipped: list[Skipped] = []
        self.failed: list[Skipped] = []
        self.ignored: list[Skipped] = []
        self.listed_by_git: list[str] = []
        self._root = _location(root)
        self._excluded = {f"{self._root}/{REPOSITORY_FOLDER}", *map(_location, exclude)}
        self._repositories: set[str] = set()
        try:
            os.scandir(root).close()
        except OSError as error:
            raise TheusError(
                f"Cannot list {root}: {error.strerror}. Name a folder that you can read."
            ) from error
        top = checkout_top(self._root or "/")
        self._run(self._start(self._root, top, Rules()))
        is_bare = all(path.rpartition("/")[2].startswith(".git") for path in self.files)
        if is_bare and top is not None and _location(top) != self._root:
            # The enclosing repository ignores all that is here, yet the user named this folder.
            for found in (self.skipped, self.failed, self.ignored, self.listed_by_git):
                found.clear()
            self._run(self._start(self._root, None, Rules()))

    def inner(self, location: str) -> str:
        return from_disk(location[len(self._root) + 1 :])

    def _run(self, first: _Visit) -> None:
        self._pending = [first]
        while self._pending:
            visit = self._pending.pop()
            try:
                self._visit(visit)
            except OSError as error:
                self._fail(f"{visit.location}/", error)

    def _start(self, location: str, top: str | None, own_rules: Rules) -> _Visit:
        """Begin at the root or a nested checkout, where outer git rules end."""
        rules = Rules()
        if top is None:
            return _Visit(location, None, rules, own_rules)
        self._repositories.add(common := common_folder(top))
        if listed := listed_tree(location or "/"):
            self.listed_by_git.append(location)
            return _Visit(location, listed, rules, own_rules)
        top = _location(top)
        rules = self._with_rules(rules, top, f"{common}/info/exclude")
        for folder in reversed([f for f in upward(location) if len(f) >= len(top)]):
            if folder != top and rules.excludes(f"{folder}/"):
                return _Visit(location, None, Rules(), own_rules)
            if folder != location:
                rules = self._with_rules(rules, folder, f"{folder}/.gitignore")
        return _Visit(location, None, rules, own_rules)

    def _visit(self, visit: _Visit) -> None:
        location, listed, git_rules, own_rules, tracked = astuple(visit)
        entries: Mapping[str, Folder | None] = (
            listed.entries if listed else dict.fromkeys(os.listdir(f"{location}/"))
        )
        if location != self._root and own_rules.excludes(f"{location}/") is None:
            reason = artifact_reason(location, entries, tracked)
            if tracked and not entries:
                reason = "submodule that is not checked out"
            if reason:
                self._skip(f"{location}/", reason)
                return
        if listed is None and ".gitignore" in entries:
            git_rules = self._with_rules(git_rules, location, f"{location}/.gitignore")
        if OWN_IGNORE_FILE in entries:
            own_rules = self._with_rules(own_rules, location, f"{location}/{OWN_IGNORE_FILE}")
        has_rules = bool(git_rules.files or own_rules.files)
        prefix = self.inner(f"{location}/")
        known = listed.statuses if listed else {}
        for name, below in entries.items():
            if name in _NEVER_LISTED:
                continue
            entry = f"{location}/{name}"
            try:
                status = known.get(name) or os.lstat(entry)
            except OSError as error:
                if not self._is_ignored(entry + "/" * bool(below), git_rules, own_rules):
                    self._fail(entry, error)
                continue
            is_file = stat.S_ISREG(status.st_mode)
            is_folder = not is_file and stat.S_ISDIR(status.st_mode) and not is_link(status)
            if has_rules and self._is_ignored(entry + "/" * is_folder, git_rules, own_rules):
                continue
            if is_file:
                stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
                self.files[prefix + (name if name.isascii() else from_disk(name))] = stamp
            elif is_folder:
                is_tracked = listed is not None and name in listed.tracked
                self._enter(_Visit(entry, below, git_rules, own_rules, is_tracked))
            elif is_link(status):
                self._skip(entry, self._link_reason(entry))
            else:
                self._skip(entry, "not a regular file")

    def _enter(self, visit: _Visit) -> None:
        location = visit.location
        if location in self._excluded:
            return
        if visit.listed is None and os.access(f"{location}/.git", os.F_OK):
            is_linked = os.path.isfile(f"{location}/.git")
            if is_linked and common_folder(location) in self._repositories:
                self._skip(f"{location}/", "another worktree of this repository")
                return
            visit = self._start(location, location, visit.own_rules)
        self._pending.append(visit)

    def _is_ignored(self, location: str, git_rules: Rules, own_rules: Rules) -> bool:
        for rules, reason in ((git_rules, _BY_GIT), (own_rules, _BY_THEUS)):
            if rules.excludes(location):
                self.ignored.append(Skipped(self.inner(location), reason))
                return True
        return False

    def _with_rules(self, rules: Rules, folder: str, file: str) -> Rules:
        try:
            return rules.plus(folder, file)
        except OSError as error:
            # Going on without the rules would index what the user asked to leave out.
            raise TheusError(
                f"The ignore file {file} is {unreadable(error)}. Put that right, or remove it."
            ) from error

    def _link_reason(self, location: str) -> str:
        if not os.path.exists(location):
            return "broken symbolic link"
        if f"{_location(location)}/".startswith(f"{self._root}/"):
            return "symbolic link to another path in the root"
        return "symbolic link out of the root"

    def _skip(self, location: str, reason: str) -> None:
        self.skipped.append(Skipped(self.inner(location), reason))

    def _fail(self, location: str, error: OSError) -> None:
        # Git lists files that were deleted, and those outside a sparse checkout.
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            self.failed.append(Skipped(self.inner(location), unreadable(error)))


def _location(path: str) -> str:
    return os.path.realpath(path).replace(os.sep, "/").rstrip("/")
