"""Keep the stored log in step with HEAD.

Invariant: the log is that of HEAD's newest ancestors, whatever was stored before. Only commits that
it does not hold yet are read, so a new commit, a rebase or a switch of branch costs little.
"""

import heapq
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread

from theus.config.folders import store_folder
from theus.config.settings import HistorySettings, IndexSettings
from theus.errors import TheusError
from theus.indexing.indexer_version import indexer_version
from theus.source.clones import checkouts_of, folder_of
from theus.source.commits import Commit, FileChange, ancestors, read_commits
from theus.source.git import checkout_top, common_folder, run_git
from theus.store.history import LOG, PATCHES, Log, LoggedCommit
from theus.store.side_files import discard, load, save
from theus.text.terms import packed_terms_of

# Of a commit to more files than this, only the renames say anything.
_MOST_FILES = 100
_LONGEST_MESSAGE = 2000


@contextmanager
def syncing(root: str, settings: HistorySettings, *, anew: bool) -> Iterator[None]:
    """Bring the log up to date while the block indexes the files. Git does most of the work."""

    def sync() -> None:
        # The command that needs the log tries again, and says what is wrong.
        with suppress(TheusError):
            current_log(root, settings, may_write=True)

    if anew or not settings.enabled:
        discard(store_folder(root), LOG, PATCHES)
    thread = Thread(target=sync, daemon=True)
    thread.start()
    yield
    thread.join()


def current_log(root: str, settings: HistorySettings, *, may_write: bool) -> Log:
    """Without git, or before the first commit, it is empty. Raises if git fails."""
    clones = checkouts_of(root) if settings.enabled else []
    heads = {clone: head for clone in clones if (head := _head(folder_of(root, clone)))}
    if not heads:
        return Log()
    depths = {clone: _depth(folder_of(root, clone)) for clone in heads}
    below_top = os.path.relpath(root, checkout_top(root) or root)
    version = f"{indexer_version(IndexSettings())} {depths!a} {below_top!a}"
    state, folder = f"{heads!a} {settings.max_commits}", store_folder(root)
    stored = load(folder, LOG, Log)
    if stored is None or stored.version != version:
        stored = Log()
    if stored.state == state:
        return stored
    logs = [_commits(root, clone, stored, settings.max_commits) for clone in heads]
    commits = list(heapq.merge(*logs, key=lambda commit: commit.date, reverse=True))
    log = Log(version, state, commits, any(depths.values()))
    if may_write:
        save(folder, LOG, log)
    return log


def _head(folder: str) -> str | None:
    head = run_git(folder, "rev-parse", "--verify", "--quiet", "HEAD")
    return None if head.code == 1 else head.output.decode() or "?"


def _depth(folder: str) -> int:
    """The last commit of a shallow clone seems to add every file, until the clone is deepened."""
    shallow = os.path.join(common_folder(checkout_top(folder) or folder), "shallow")
    return os.stat(shallow).st_mtime_ns if os.path.isfile(shallow) else 0


def _commits(root: str, clone: str, stored: Log, most: int) -> list[LoggedCommit]:
    folder = folder_of(root, clone)
    ids, known = ancestors(folder, most), {c.id: c for c in stored.commits if c.clone == clone}
    if missing := [each for each in ids if each not in known]:
        known |= {each.id: _logged(each, clone) for each in read_commits(folder, missing)}
    return [known[each] for each in ids if each in known]


def _logged(commit: Commit, clone: str) -> LoggedCommit:
    changes = commit.changes
    kept = changes if len(changes) <= _MOST_FILES else [each for each in changes if each.former]
    kept = [FileChange(clone + path, old and clone + old, blobs) for path, old, blobs in kept]
    terms = packed_terms_of([commit.message[:_LONGEST_MESSAGE]])
    return LoggedCommit(commit.id, terms, len(changes), kept, clone, commit.date)
