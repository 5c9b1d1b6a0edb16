"""Answer about a range of commits from the graph as it is at the range's end.

Invariant: the checkout and its index are only read. The last commit's files go to a private
scratch folder, where a copy of the index is updated, and both are gone when the answer is made.
"""

from collections.abc import Callable
from contextlib import closing
from tempfile import TemporaryDirectory

from theus.indexing.refresh import Refresh
from theus.source.revisions import Range, changed_files, range_named, write_tree
from theus.store.files import FileTable
from theus.workspace import Noticed, OpenIndex, Workspace


def answer_after(
    workspace: Workspace, revision: str | None, question: Callable[[OpenIndex], Noticed]
) -> Noticed:
    """`Workspace.answer`; but if `revision` is `A..B` or `A...B`, from the index of B."""

    def ask(index: OpenIndex) -> Noticed:
        if revision is None or (tip := range_named(index.root, revision).tip) is None:
            return question(index)
        limit, listed = (
            workspace.settings().index.max_file_bytes,
            FileTable(index.reader.connection),
        )
        if not changed_files(index.root, Range(tip, None), listed.stamps(), limit):
            return question(index)
        with TemporaryDirectory(prefix="theus-", ignore_cleanup_errors=True) as scratch:
            refresh = Refresh(index.root, workspace.progress)
            own_store = refresh.folder
            refresh.tree_root, refresh.folder = f"{scratch}/tree", f"{scratch}/store"
            write_tree(index.root, tip, refresh.tree_root, limit)
            refresh.start_from(own_store)
            with closing(OpenIndex(refresh, may_write=False)) as at_tip:
                answer = question(at_tip)
        if revision.endswith(("..HEAD", "..@")):
            start = revision.rpartition("..")[0]
            way = f"{start}.." if start.endswith(".") else start
            answer.notices.append(
                f"Uncommitted work is left out. --diff {way or 'HEAD'} takes it in."
            )
        return answer

    return workspace.answer(ask)
