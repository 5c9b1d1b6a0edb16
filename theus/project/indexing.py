"""Build the index, and say how fresh it is."""

import os

from theus.errors import TheusError
from theus.indexing.refresh import Refresh
from theus.indexing.status import status_of
from theus.model.results import IndexReport, Status
from theus.project.arguments import at_least
from theus.project.base import Base


class Indexing(Base):
    def index(
        self,
        *,
        full: bool = False,
        jobs: int | None = None,
        from_store: str | os.PathLike[str] | None = None,
    ) -> IndexReport:
        """Build or update the index, and write `graph.json` and `embeddings.json`.

        `from_store` is another checkout, or its knowledge folder, for a first index to start from.
        """
        at_least(1, jobs=jobs)
        if full and from_store is not None:
            raise TheusError("--full starts from nothing, and --from from another index. Give one.")
        return Refresh(self.root, self._progress, jobs).index(full=full, from_store=from_store)

    def status(self, *, ignored: bool = False) -> Status:
        """How fresh the index is, and its counts. It only looks.

        With `ignored`, `skipped` also lists what ignore rules leave out.
        """
        return status_of(self.root, with_ignored=ignored)
