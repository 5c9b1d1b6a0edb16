"""Gather what an LLM needs for a task, and write it within a budget."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from theus.config.settings import load_settings
from theus.indexing.snapshot import Snapshot
from theus.project.base import Base
from theus.store.public import PublicReader
from theus.text.terminal import counted

if TYPE_CHECKING:
    from theus.context.material import Material

_LEAST_HITS, _TOKENS_A_HIT, _MOST_HITS = 40, 400, 500


class Packing(Base):
    def material(
        self,
        text: str = "",
        *,
        diff: str | None = None,
        paths: Sequence[str] = (),
        private: bool = True,
        budget: int = 4000,
    ) -> "Material":
        """The code and notes that bear on `text`, and on all that differs from the revision `diff`.

        Nothing is cut: a large `budget` only widens the search. To write the result within a
        budget, pass it to `theus.context.package.render_context`.
        """
        from theus.context.gathering import Gatherer

        limit = min(max(_LEAST_HITS, budget // _TOKENS_A_HIT), _MOST_HITS)

        def question(held: Snapshot) -> "Material":
            reader = held.reader if private else PublicReader(held.reader)
            gatherer = Gatherer(reader, held.text_of, self._path_filter(held, paths))
            notices = []
            if diff is not None:
                from theus.analysis.diffing import changes_since

                change = changes_since(held.reader, self.root, diff, load_settings(self.root).index)
                gatherer.add_changes(change.changes)
                shown = {each.node.path for each in change.changes}
                if others := sorted({*change.cosmetic, *change.unfollowed} - shown):
                    more = f" and {counted(len(others) - 1, 'more file')}" if others[1:] else ""
                    notices.append(f"Changed, but not in code, and left out: {others[0]}{more}.")
                elif not change.changes:
                    notices.append(f"Nothing differs from {diff}.")
            if text.strip() or (paths and diff is None):
                answer = self._searcher_of(held).search(
                    text, limit=limit, depth=0, paths=paths, private=private
                )
                gatherer.add_hits(answer.results)
                notices += answer.notices if text.strip() else []
            return gatherer.finish(text, notices)

        material, notices = self._ask(question)
        return replace(material, notices=notices + material.notices)

    def _path_filter(self, held: Snapshot, globs: Sequence[str]) -> Callable[[str], bool]:
        if not globs:
            return lambda _: True
        from theus.search.filters import allowed

        index = self._searcher_of(held).index
        units = set(index.unit_of[allowed(index, (), globs, ())].tolist())
        return {index.places[unit][0] for unit in units}.__contains__
