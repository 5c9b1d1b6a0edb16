"""What every feature works on: a repository's root, its notes, and its index held still.

Every command imports this file, so what is heavy is imported where it is used.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeVar

from theus.config.settings import Settings, load_settings
from theus.indexing.refresh import Progress, Refresh
from theus.indexing.snapshot import IndexSnapshot
from theus.store.public import PublicReader
from theus.store.reader import Reader

if TYPE_CHECKING:
    from theus.memory.note_store import NoteStore
    from theus.search.engine import Searcher
    from theus.search.note_search import NoteSearch


class _HasNotices(Protocol):
    @property
    def notices(self) -> list[str]: ...


_Result = TypeVar("_Result")
Noticed = TypeVar("Noticed", bound=_HasNotices)


class OpenIndex(IndexSnapshot):
    """A snapshot, with the search over it."""

    def __init__(self, refresh: Refresh, *, may_write: bool) -> None:
        super().__init__(refresh, may_write=may_write)
        self.root, self.tree_root, self.settings = (
            refresh.root,
            refresh.tree_root,
            refresh.all_settings,
        )
        self._searcher: tuple[Reader, Searcher] | None = None

    @property
    def searcher(self) -> "Searcher":
        # Indexing an unchanged tree does without numpy.
        from theus.search.engine import Searcher

        if self._searcher is None or self._searcher[0] is not self.reader:
            self._searcher = self.reader, Searcher(self.reader, self.text_of, lambda: self._notes)
        return self._searcher[1]

    @property
    def store(self) -> str:
        return self._refresh.folder

    @property
    def indexer_version(self) -> str:
        return self._refresh.indexer_version

    @cached_property
    def _notes(self) -> "NoteSearch":
        from theus.search.note_search import NoteSearch

        model, progress = self.settings.search.model, self._refresh.progress
        return NoteSearch(model, self.store, self.may_write, progress)

    def visible(self, private: bool) -> Reader:
        return self.reader if private else PublicReader(self.reader)

    def paths_passing(self, globs: Sequence[str], types: Sequence[str] = ()) -> set[str]:
        """The paths under `globs` that have a node of one of the `types`."""
        from theus.search.filters import allowed

        index = self.searcher.index
        blocks = set(index.block_of[allowed(index, types, globs, ())].tolist())
        return {path for block in blocks if (path := index.places[block][0])}


class Workspace:
    """Without `refresh`, a question writes nothing."""

    def __init__(self, root: str, refresh: bool, progress: Progress | None) -> None:
        self.root, self.refresh, self.progress = root, refresh, progress
        self.open_index: OpenIndex | None = None

    def settings(self) -> Settings:
        return load_settings(self.root)

    def note_store(self) -> "NoteStore":
        from theus.memory.note_store import NoteStore

        return NoteStore(self.root)

    def ask(self, question: Callable[[OpenIndex], _Result]) -> tuple[_Result, list[str]]:
        """The answer from a fresh index, and what the user should be told about that index."""
        with self.reading() as index:
            return index.read(lambda: question(index)), index.take_notices()

    def answer(self, question: Callable[[OpenIndex], Noticed]) -> Noticed:
        """The same, for an answer that has notices of its own. Those about the index go first."""
        answer, notices = self.ask(question)
        answer.notices[:0] = notices
        return answer

    @contextmanager
    def reading(self) -> Iterator[OpenIndex]:
        """Questions inside the block share one check for changes."""
        if self.open_index:
            yield self.open_index
            return
        with closing(
            OpenIndex(Refresh(self.root, self.progress), may_write=self.refresh)
        ) as self.open_index:
            try:
                yield self.open_index
            finally:
                self.open_index = None
