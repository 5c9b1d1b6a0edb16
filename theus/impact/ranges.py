"""Answer about a range of commits from the graph as it is at the range's end.

Invariant: the checkout and its index are only read. The last commit's files go to a private
scratch folder, where a copy of the index is updated, and both are gone when the answer is made.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory

from theus.indexing.refresh import Refresh
from theus.source.clone_ranges import changes_in_clones, ranges_named
from theus.source.clones import folder_of
from theus.source.revisions import Range, write_tree
from theus.store.files import FileTable
from theus.workspace import Noticed, OpenIndex, Workspace


@contextmanager
def index_at(
    workspace: Workspace, index: OpenIndex, commits: Mapping[str, str]
) -> Iterator[OpenIndex]:
    """The index of a commit of each clone. It is `index` itself if the work tree has just those."""
    limit, listed = index.settings.index.max_file_bytes, FileTable(index.reader.connection).stamps()
    spans = {clone: Range(commit, None) for clone, commit in commits.items()}
    if not changes_in_clones(index.root, spans, listed, limit):
        yield index
        return
    with TemporaryDirectory(prefix="theus-", ignore_cleanup_errors=True) as scratch:
        refresh = Refresh(index.root, workspace.progress)
        own_store = refresh.folder
        refresh.tree_root, refresh.folder = f"{scratch}/tree", f"{scratch}/store"
        for clone, commit in commits.items():
            write_tree(
                folder_of(index.root, clone), commit, folder_of(refresh.tree_root, clone), limit
            )
        refresh.start_from(own_store)
        with closing(OpenIndex(refresh, may_write=False)) as there:
            yield there


def answer_after(
    workspace: Workspace, revision: str | None, question: Callable[[OpenIndex], Noticed]
) -> Noticed:
    """`Workspace.answer`; but if `revision` is `A..B` or `A...B`, from the index of B."""

    def ask(index: OpenIndex) -> Noticed:
        spans = {} if revision is None else ranges_named(index.root, revision)
        if revision is None or not any(span and span.tip for span in spans.values()):
            return question(index)
        tips = {clone: (span and span.tip) or "HEAD" for clone, span in spans.items()}
        with index_at(workspace, index, tips) as at_tip:
            answer = question(at_tip)
            if at_tip is index:
                return answer
        if revision.endswith(("..HEAD", "..@")):
            start = revision.rpartition("..")[0]
            way = f"{start}.." if start.endswith(".") else start
            answer.notices.append(
                f"Uncommitted work is left out. --diff {way or 'HEAD'} takes it in."
            )
        return answer

    return workspace.answer(ask)
