"""Outline the repository by importance."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from theus.errors import TheusError
from theus.indexing.snapshot import Snapshot
from theus.project.base import Base

if TYPE_CHECKING:
    from theus.analysis.maps import Map

_SEEDS = 20


class Maps(Base):
    def map(
        self, text: str = "", *, paths: Sequence[str] = (), limit: int = 2000, private: bool = True
    ) -> "Map":
        """The main parts, the entry points and the `limit` most important symbols.

        `text` ranks symbols by how near they are to its search hits. Without `private`, the map
        holds no private note and is safe to share.
        """
        if limit < 1:
            raise TheusError(f"limit is {limit}. Make it at least 1.")
        drawn, notices = self._ask(lambda held: self._map(held, text, paths, limit, private))
        return replace(drawn, notices=notices + drawn.notices)

    def _map(
        self, held: Snapshot, text: str, globs: Sequence[str], limit: int, private: bool
    ) -> "Map":
        from theus.analysis.maps import draw
        from theus.analysis.survey import Survey
        from theus.search.filters import allowed

        searcher = self._searcher_of(held)
        index = searcher.index
        places = [path for path, _ in index.places]
        survey = Survey(held.reader, dict(zip(places, index.roles.tolist(), strict=True)))
        passing = allowed(index, ("file",), globs, ())[index.firsts].tolist()
        paths = {p for p, ok in zip(places, passing, strict=True) if ok and p in survey.files}
        notices = []
        seeds: dict[str, float] = {}
        if not paths:
            notices.append(
                "No indexed file passes --path. Try a wider one."
                if globs
                else "The index has no files. See 'theus status --skipped'."
            )
        elif text.strip():
            answer = searcher.search(text, limit=_SEEDS, depth=0, paths=globs, private=private)
            hits = [hit for hit in answer.results if hit.node.id in survey.nodes and hit.score > 0]
            seeds = {hit.node.id: 1 / place for place, hit in enumerate(hits, start=2)}
            notices += answer.notices
            if not seeds:
                notices.append("No code matches the question, so the map is not focused.")
        drawn = draw(
            held.reader, survey, set(filter(None, paths)), text, seeds, limit=limit, private=private
        )
        return replace(drawn, notices=notices)
