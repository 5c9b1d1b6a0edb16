"""What every job of `Project` shares: the root, and the index held still while it is read."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Protocol, TypeVar

from theus.config.folders import find_root
from theus.indexing.refresh import Progress, Refresh
from theus.indexing.snapshot import IndexSnapshot
from theus.store.public import PublicReader
from theus.store.reader import Reader

if TYPE_CHECKING:
    from theus.memory.note_store import NoteStore
    from theus.search.engine import Searcher


class _HasNotices(Protocol):
    @property
    def notices(self) -> list[str]: ...


_Result = TypeVar("_Result")
_Answer = TypeVar("_Answer", bound=_HasNotices)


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
        self._held: IndexSnapshot | None = None
        self._searcher: tuple[Reader, Searcher] | None = None

    def _library(self) -> "NoteStore":
        from theus.memory.note_store import NoteStore

        return NoteStore(self.root)

    def _ask(self, question: Callable[[IndexSnapshot], _Result]) -> tuple[_Result, list[str]]:
        """The answer from a fresh index, and what the user should be told about that index."""
        with self._reading() as held:
            return held.read(lambda: question(held)), held.take_notices()

    def _answer(self, question: Callable[[IndexSnapshot], _Answer]) -> _Answer:
        """The same, for an answer that has notices of its own. Those about the index go first."""
        answer, notices = self._ask(question)
        answer.notices[:0] = notices
        return answer

    @contextmanager
    def _reading(self) -> Iterator[IndexSnapshot]:
        if self._held:
            yield self._held
            return
        held = IndexSnapshot(Refresh(self.root, self._progress), may_write=self._refresh)
        with closing(held):
            self._held = held
            try:
                yield held
            finally:
                self._held = self._searcher = None

    def _searcher_of(self, held: IndexSnapshot) -> "Searcher":
        # Indexing an unchanged tree does without numpy.
        from theus.search.engine import Searcher

        if self._searcher is None or self._searcher[0] is not held.reader:
            self._searcher = held.reader, Searcher(held.reader, held.text_of)
        return self._searcher[1]

    def _reader_of(self, held: IndexSnapshot, private: bool) -> Reader:
        return held.reader if private else PublicReader(held.reader)

    def _paths_passing(
        self, held: IndexSnapshot, globs: Sequence[str], types: Sequence[str] = ()
    ) -> set[str]:
        """The paths under `globs` that have a node of one of the `types`."""
        from theus.search.filters import allowed

        index = self._searcher_of(held).index
        blocks = set(index.block_of[allowed(index, types, globs, ())].tolist())
        return {path for block in blocks if (path := index.places[block][0])}
