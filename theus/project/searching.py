"""Find nodes by their words."""

from collections.abc import Sequence

from theus.model.results import Answer
from theus.project.arguments import several
from theus.project.settling import Settling


class Searching(Settling):
    def query(
        self,
        text: str,
        *,
        limit: int = 10,
        depth: int = 1,
        types: Sequence[str] = (),
        paths: Sequence[str] = (),
        languages: Sequence[str] = (),
        private: bool = True,
    ) -> Answer:
        """The nodes that best answer `text`, and the graph within `depth` edges of them.

        Empty `text` with a filter lists what passes it. Without `private`, the answer holds no
        private note and is safe to share.
        """
        settled = self._settle_lapsed(private=private)
        answer = self._answer(
            lambda held: self._searcher_of(held).search(
                text,
                limit=limit,
                depth=depth,
                types=several(types),
                paths=several(paths),
                languages=several(languages),
                private=private,
            )
        )
        answer.notices[:0] = settled
        return answer
