"""Read the commits that lead to HEAD: their messages, the files that they changed, and where.

Invariant: only HEAD's ancestors are read, never another ref. Git's plumbing does the reading, so no
filter, text converter or signature check runs, and what a partial clone lacks is done without.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from theus.errors import TheusError
from theus.model.paths import from_disk, to_disk
from theus.source.git import run_git

_SAFELY = ("--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-color")
# A message holds no NUL, so it cannot forge a field.
_FORMAT = ("--encoding=UTF-8", "--format=%x00%H%x00%as%x00%an%x00%B%x00")
_COMMIT = re.compile(rb"\0([0-9a-f]{40,64})\0([^\0]*)\0([^\0]*)\0([^\0]*)\0")
_CHANGE = re.compile(
    rb"[\0\n]*:\d+ \d+ (\w+) (\w+) (?:R\d*\0([^\0]*)\0|[A-Z]\d*\0)([^\0]*)\0", re.ASCII
)
_PATCH = re.compile(rb"^index (\w+)\.\.(\w+).*\n--- .*\n\+\+\+ .*\n((?:[-+ @\\].*\n)*)", re.M)
_HEADING = re.compile(rb"^commit (\w+)$", re.M)
_ID_LETTERS = 10


class HistoryError(TheusError):
    """Git could not read the history. It says why."""


class FileChange(NamedTuple):
    path: str
    # Its path before, if the commit renamed it.
    former: str
    # The starts of the ids of its contents before and after, or "" if one is missing or both agree.
    blobs: str


class Commit(NamedTuple):
    id: str
    date: str
    author: str
    message: str
    changes: list[FileChange]


def ancestors(root: str, most: int) -> list[str]:
    """The newest first, without merges. Below a checkout's top, those that touch `root`."""
    within = () if os.path.lexists(f"{root}/.git") else (".",)
    limits = (f"--max-count={most}", "--no-merges")
    return _output(root, "rev-list", *limits, "HEAD", "--", *within).decode().split()


def read_commits(root: str, ids: Sequence[str]) -> list[Commit]:
    """Paths are from `root`. Messages are untrusted, and not masked."""
    options = ("--stdin", "-r", "-z", "--raw", "--root", "--always", "--relative", *_FORMAT)
    try:
        output = _output(root, "diff-tree", "-M", "-l200", *_SAFELY, *options, lines=ids)
    except HistoryError:
        # A partial clone lacks the contents that tell a renamed file that was edited too.
        output = _output(root, "diff-tree", "-M100%", *_SAFELY, *options, lines=ids)
    return list(_commits(output))


def read_patches(root: str, ids: Iterable[str], paths: Iterable[str]) -> dict[str, list[bytes]]:
    """The lines of each of those commits' patches to `paths`, by `FileChange.blobs`."""
    options = ("--stdin", "-r", "-p", "-U2", "-M", "--full-index", "--no-commit-id", *_SAFELY)
    literal = (f":(literal){to_disk(path)}" for path in paths)
    output = _output(root, "diff-tree", *options, "--", *literal, lines=ids)
    return {_blobs(old, new): rows.split(b"\n") for old, new, rows in _PATCH.findall(output)}


def commits_of_lines(
    root: str, path: str, spans: Iterable[tuple[int, int]], most: int
) -> dict[str, int]:
    """Those that changed these lines of HEAD's file, the newest first, with how many of them."""
    ranges = (f"-L{first},{last}:{to_disk(path)}" for first, last in spans)
    options = ("--no-notes", "--format=commit %H", f"--max-count={most}", *_SAFELY)
    _, *parts = _HEADING.split(_output(root, "log", *options, *ranges, "HEAD"))
    sizes = {}
    for commit, patch in zip(parts[::2], parts[1::2], strict=True):
        rows = patch.partition(b"\n@@")[2].split(b"\n")
        gone, come = ({r[1:].strip() for r in rows if r.startswith(sign)} for sign in (b"-", b"+"))
        sizes[commit.decode()] = len(gone ^ come)
    return sizes


def _commits(output: bytes) -> Iterator[Commit]:
    at = 0
    while head := _COMMIT.search(output, at):
        changes, at = [], head.end()
        while found := _CHANGE.match(output, at):
            old, new, former, path = found.groups(b"")
            names = (from_disk(os.fsdecode(name)) for name in (path, former))
            changes.append(FileChange(next(names), next(names), _blobs(old, new)))
            at = found.end()
        commit, date, author, message = (each.decode(errors="replace") for each in head.groups())
        yield Commit(commit, date, author, message, changes)


def _blobs(old: bytes, new: bytes) -> str:
    is_edit = old != new and old.strip(b"0") and new.strip(b"0")
    return (old[:_ID_LETTERS] + new[:_ID_LETTERS]).decode() if is_edit else ""


def _output(root: str, *arguments: str, lines: Iterable[str] = ()) -> bytes:
    done = run_git(root, *arguments, stdin="".join(f"{line}\n" for line in lines).encode())
    if done.code:
        cause = done.errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise HistoryError(cause.removeprefix("fatal: ") or f"git exited with {done.code}")
    return done.output
