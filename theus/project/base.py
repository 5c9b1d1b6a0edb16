"""What every job of `Project` shares: the root, and the index held still while it is read."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeVar

from theus.config.folders import find_root
from theus.indexing.refresh import Progress, Refresh
from theus.indexing.snapshot import Snapshot
from theus.store.reader import Reader

if TYPE_CHECKING:
    from theus.memory.library import Library
    from theus.search.engine import Searcher

_Result = TypeVar("_Result")


class Base:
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

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Check freshness once. Each question inside the block sees the index as it is now."""
        with self._reading():
            yield

    def _library(self) -> "Library":
        from theus.memory.library import Library

        return Library(self.root)

    def _ask(self, question: Callable[[Snapshot], _Result]) -> tuple[_Result, list[str]]:
        """The answer from a fresh index, and what the user should be told about that index."""
        with self._reading() as held:
            return held.read(lambda: question(held)), held.take_notices()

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
