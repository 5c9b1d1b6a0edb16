"""Open the project that a command works on."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from typing import TYPE_CHECKING

from theus.cli.progress import shown_progress
from theus.errors import TheusError

if TYPE_CHECKING:
    from theus.api import Project

_FOR_ANSWERS = ("theus.search.engine", "theus.text.secrets")


def head_start(root: str | None) -> AbstractContextManager[None]:
    """Look for changes on another core while Theus loads, for a command that is sure to look."""
    if "theus.api" in sys.modules:
        # Nothing is left to load, and there may be threads.
        return nullcontext()
    from theus.config.cpus import default_jobs
    from theus.config.folders import find_root
    from theus.indexing.early_walk import walking_early

    return walking_early(find_root(root)) if default_jobs() > 1 else nullcontext()


@contextmanager
def asked(root: str | None, *, refresh: bool, quiet: bool = False) -> Iterator["Project"]:
    """For a command that answers from the index. With `quiet`, progress is not shown."""
    with head_start(root) if refresh else nullcontext(), shown_progress() as progress:
        from theus.api import Project

        # Now rather than after the wait for the walk.
        for module in _FOR_ANSWERS:
            import_module(module)
        yield Project(root, refresh=refresh, progress=None if quiet else progress)


@contextmanager
def opened(
    root: str | None, *, refresh: bool = True, anywhere: bool = False
) -> Iterator["Project"]:
    """With `anywhere`, the home folder will do: for work that indexes nothing."""
    from theus.api import Project

    with shown_progress() as progress:
        try:
            project = Project(root, refresh=refresh, progress=progress)
        except TheusError:
            if root is not None or not anywhere:
                raise
            project = Project(os.curdir)
        yield project
