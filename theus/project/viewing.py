"""Gather what the explorer shows."""

from typing import TYPE_CHECKING

from theus.project.base import Base

if TYPE_CHECKING:
    from theus.repomap.atlas import Atlas


class Viewing(Base):
    def atlas(self, *, private: bool = False) -> "Atlas":
        """The whole graph with its main parts. `theus.view.page.page_of` makes the page of it."""
        from theus.repomap.atlas import atlas_of

        return self._answer(
            lambda held: atlas_of(
                self._reader_of(held, private), self._searcher_of(held).index, private=private
            )
        )
