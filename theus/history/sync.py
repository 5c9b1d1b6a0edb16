"""Keep the stored log in step with HEAD.

Invariant: the log is that of HEAD's newest ancestors, whatever was stored before. Only commits that
it does not hold yet are read, so a new commit, a rebase or a switch of branch costs little.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread

from theus.config.folders import store_folder
from theus.config.settings import HistorySettings, IndexSettings
from theus.errors import TheusError
from theus.indexing.indexer_version import indexer_version
from theus.source.commits import Commit, ancestors, read_commits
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
    if not settings.enabled or (top := checkout_top(root)) is None:
        return Log()
    head, most = run_git(root, "rev-parse", "--verify", "--quiet", "HEAD"), settings.max_commits
    if head.code == 1:
        return Log()
    # The last commit of a shallow clone seems to add every file, until the clone is deepened.
    shallow = os.path.join(common_folder(top), "shallow")
    depth = os.stat(shallow).st_mtime_ns if os.path.isfile(shallow) else 0
    version = f"{indexer_version(IndexSettings())} {depth} {os.path.relpath(root, top)!a}"
    state = f"{head.output.decode()} {most}"
    folder = store_folder(root)
    stored = load(folder, LOG, Log)
    if stored is None or stored.version != version:
        stored = Log()
    if stored.state == state:
        return stored
    ids, known = ancestors(root, most), {commit.id: commit for commit in stored.commits}
    if missing := [each for each in ids if each not in known]:
        known |= {commit.id: _logged(commit) for commit in read_commits(root, missing)}
    log = Log(version, state, [known[each] for each in ids if each in known], bool(depth))
    if may_write:
        save(folder, LOG, log)
    return log


def _logged(commit: Commit) -> LoggedCommit:
    changes = commit.changes
    kept = changes if len(changes) <= _MOST_FILES else [each for each in changes if each.former]
    terms = packed_terms_of([commit.message[:_LONGEST_MESSAGE]])
    return LoggedCommit(commit.id, terms, len(changes), kept)
