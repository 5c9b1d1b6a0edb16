"""The public Python API: a repository, its index, and questions about it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from msgspec.structs import replace

from theus.config.folders import find_root
from theus.errors import TheusError
from theus.indexing.refresh import Progress, Refresh
from theus.indexing.snapshot import Snapshot
from theus.indexing.status import status_of
from theus.model.results import Answer, IndexReport, Status
from theus.store.reader import Reader

if TYPE_CHECKING:
    from theus.search.engine import Searcher


class Project:
    """The repository at `root`, or the one around the current folder. Use one for each thread.

    A question first builds or refreshes the index, unless `refresh` is false.
    `progress(stage, done, total)` is called as indexing goes on.
    """

    def __init__(
        self,
        root: str | os.PathLike[str] | None = None,
        *,
        refresh: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self.root = find_root(root)
        self._refresh, self._progress = refresh, progress
        self._held: Snapshot | None = None
        self._searcher: tuple[Reader, Searcher] | None = None

    def index(self, *, full: bool = False, jobs: int | None = None) -> IndexReport:
        """Build or update the index, and write `graph.json` and `embeddings.json`."""
        if jobs is not None and jobs < 1:
            raise TheusError(f"jobs is {jobs}. Make it 1 or more.")
        return Refresh(self.root, self._progress, jobs).index(full=full)

    def status(self, *, ignored: bool = False) -> Status:
        """Only looks. With `ignored`, `skipped` also lists what ignore rules leave out."""
        return status_of(self.root, with_ignored=ignored)

    def query(
        self,
        text: str,
        *,
        limit: int = 10,
        depth: int = 1,
        types: Sequence[str] = (),
        paths: Sequence[str] = (),
        languages: Sequence[str] = (),
    ) -> Answer:
        """The nodes that best answer `text`, and the graph within `depth` edges of them."""
        with self._reading() as held:
            answer = held.read(
                lambda: self._searcher_of(held).search(
                    text, limit=limit, depth=depth, types=types, paths=paths, languages=languages
                )
            )
            return replace(answer, notices=held.take_notices() + answer.notices)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Check freshness once. Each question inside the block sees the index as it is now."""
        with self._reading():
            yield

    @contextmanager
    def _reading(self) -> Iterator[Snapshot]:
        if self._held:
            yield self._held
            return
        held = Snapshot(Refresh(self.root, self._progress), may_write=self._refresh)
        with closing(held):
            self._held = held
            try:
                yield held
            finally:
                self._held = self._searcher = None

    def _searcher_of(self, held: Snapshot) -> "Searcher":
        # Indexing an unchanged tree does without numpy.
        from theus.search.engine import Searcher

        if self._searcher is None or self._searcher[0] is not held.reader:
            self._searcher = held.reader, Searcher(held.reader, held.text_of)
        return self._searcher[1]
