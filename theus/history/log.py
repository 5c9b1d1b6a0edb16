"""What the log says of today's files: how often each changed, with which others, and for what.

Invariant: a commit's age is its place in the log, so no answer depends on the clock.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np

from theus.config.folders import store_folder
from theus.config.settings import HistorySettings
from theus.errors import TheusError
from theus.history.sync import current_log
from theus.model.paths import shown
from theus.source.clones import folder_of
from theus.source.commits import FileChange, HistoryError, read_patches
from theus.store.history import PATCHES, Log
from theus.store.postings.segment import Array
from theus.store.side_files import load, save
from theus.text.bm25 import TermBags
from theus.workspace import OpenIndex

# A commit to more files than this counts for ever less.
_FOCUSED = 5
# How many of a file's newest commits are traced to its lines.
_TRACED = 40


class Touch(NamedTuple):
    """One commit's change to one file."""

    age: int
    change: FileChange


class FileHistory(NamedTuple):
    """The commits to one file, the newest first: how old, how focused, and how like the task."""

    ages: Array
    weights: Array
    likeness: Array
    # By their places in those: the `line_key`s in and around the patches of the newest. Lines are
    # known by their text, which holds across merges, renames and uncommitted edits.
    patches: dict[int, list[int]]


def open_log(index: OpenIndex) -> tuple["CommitLog", list[str]]:
    """The log of HEAD, and a notice if git could not give it."""
    settings, notices = index.settings.history, []
    try:
        log = current_log(index.root, settings, may_write=index.may_write)
    except TheusError as error:
        log = Log()
        notices.append(
            f"Git's history is left out: {str(error).rstrip('.')}. "
            "To do without it, set history.enabled to false."
        )
    return CommitLog(index.root, log, settings, may_write=index.may_write), notices


def weight_of(files: int) -> float:
    """What a commit to this many files counts for."""
    return _FOCUSED / max(files, _FOCUSED)


class CommitLog:
    def __init__(self, root: str, log: Log, settings: HistorySettings, *, may_write: bool) -> None:
        self._root, self._may_write = root, may_write
        self.commits = commits = log.commits
        longest = max(Counter(commit.clone for commit in commits).values(), default=0)
        self.is_shallow, self.is_cut = log.is_shallow, longest >= settings.max_commits
        self.absence = "No commit leads here" if settings.enabled else "history.enabled is false"
        self.weights: Array = np.array([weight_of(commit.size) for commit in commits])
        # By each file's path of today, the newest first; and the same for each commit.
        self.touches: dict[str, list[Touch]] = defaultdict(list)
        self._paths: list[list[str]] = []
        today: dict[str, str] = {}
        for age, commit in enumerate(commits):
            paths = [today.get(change.path) or shown(change.path) for change in commit.changes]
            self._paths.append(paths)
            for path, change in zip(paths, commit.changes, strict=True):
                self.touches[path].append(Touch(age, change))
                if change.former:
                    today[change.former] = path

    def ages(self, path: str) -> list[int]:
        return [touch.age for touch in self.touches.get(path, ())]

    def likeness(self, words: Mapping[str, float]) -> Array:
        """For each commit, how well its message matches the words: 1 for the best."""
        scores = self._messages.scores(words)
        likeness: Array = scores / (scores.max(initial=0) or 1)
        return likeness

    def paths_of(self, age: int) -> list[str]:
        return self._paths[age]

    def histories(self, paths: Sequence[str], likeness: Array) -> list[FileHistory]:
        patches = self._patches(paths)
        return [
            FileHistory(ages, self.weights[ages], likeness[ages], patches[path])
            for path in paths
            for ages in [np.array(self.ages(path), np.intp)]
        ]

    def _patches(self, paths: Iterable[str]) -> dict[str, dict[int, list[int]]]:
        wanted = {path: self.touches.get(path, [])[:_TRACED] for path in paths}
        folder = store_folder(self._root)
        keys = (load(folder, PATCHES, dict[str, bytes]) or {}) | {"": b""}
        missing = [t for each in wanted.values() for t in each if t.change.blobs not in keys]
        if missing and (read := self._read(missing)):
            live = {change.blobs for commit in self.commits for change in commit.changes}
            keys = {blobs: each for blobs, each in keys.items() if blobs in live} | read
            if self._may_write:
                save(folder, PATCHES, keys)
        return {
            path: {
                at: np.frombuffer(keys.get(each.change.blobs, b""), "<u4").tolist()
                for at, each in enumerate(touches)
            }
            for path, touches in wanted.items()
        }

    def _read(self, touches: list[Touch]) -> dict[str, bytes]:
        by_clone: dict[str, list[Touch]] = defaultdict(list)
        for each in touches:
            by_clone[self.commits[each.age].clone].append(each)
        patches: dict[str, list[bytes]] = {}
        try:
            for clone, own in by_clone.items():
                ids = dict.fromkeys(self.commits[each.age].id for each in own)
                paths = {p[len(clone) :] for _, change in own for p in change[:2] if p}
                patches |= read_patches(folder_of(self._root, clone), ids, sorted(paths))
        except HistoryError:
            # A partial clone lacks old contents. What is known of whole files still counts.
            return {}
        return {change.blobs: _keys(patches.get(change.blobs, [])) for _, change in touches}

    @cached_property
    def _messages(self) -> TermBags:
        return TermBags(b"".join([commit.terms for commit in self.commits]))


def line_key(line: bytes) -> int:
    return crc32(line.strip())


def _keys(rows: list[bytes]) -> bytes:
    kept = {line_key(row[1:]) for row in rows if row.startswith((b"+", b" "))}
    return np.array(sorted(kept), "<u4").tobytes()
