"""Outline the repository by importance."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from theus.indexing.snapshot import IndexSnapshot
from theus.project.arguments import at_least, several
from theus.project.base import Base

if TYPE_CHECKING:
    from theus.repomap.maps import Map

_SEEDS = 20


class Maps(Base):
    def map(
        self, text: str = "", *, paths: Sequence[str] = (), limit: int = 2000, private: bool = True
    ) -> "Map":
        """The main parts, the entry points and the `limit` most important symbols.

        `text` ranks symbols by how near they are to its search hits. Without `private`, the map
        holds no private note and is safe to share.
        """
        at_least(1, limit=limit)
        return self._answer(lambda held: self._map(held, text, several(paths), limit, private))

    def _map(
        self, held: IndexSnapshot, text: str, globs: Sequence[str], limit: int, private: bool
    ) -> "Map":
        from theus.repomap.maps import draw
        from theus.repomap.repo_graph import RepoGraph

        searcher = self._searcher_of(held)
        survey = RepoGraph(held.reader, searcher.index)
        paths = self._paths_passing(held, globs, ["file"]).intersection(survey.files)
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
        drawn = draw(held.reader, survey, paths, text, seeds, limit=limit, private=private)
        return replace(drawn, notices=notices)
