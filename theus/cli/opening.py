"""Open the project that a command works on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from theus.cli.progress import shown_progress
from theus.errors import TheusError

if TYPE_CHECKING:
    from theus.project import Project


@contextmanager
def opened(
    root: str | None, *, refresh: bool = True, anywhere: bool = False
) -> Iterator["Project"]:
    """With `anywhere`, the home folder will do: for work that indexes nothing."""
    from theus.project import Project

    with shown_progress() as progress:
        try:
            project = Project(root, refresh=refresh, progress=progress)
        except TheusError:
            if root is not None or not anywhere:
                raise
            project = Project(os.curdir)
        yield project
