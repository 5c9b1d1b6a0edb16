"""Find nodes by their words."""

from collections.abc import Sequence

from msgspec.structs import replace

from theus.model.results import Answer
from theus.project.base import Base


class Searching(Base):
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
        answer, notices = self._ask(
            lambda held: self._searcher_of(held).search(
                text, limit=limit, depth=depth, types=types, paths=paths, languages=languages
            )
        )
        return replace(answer, notices=notices + answer.notices)
