"""Theus: a knowledge graph of a repository, queried offline. `Project` is the way in."""

from typing import TYPE_CHECKING

from theus.errors import TheusError
from theus.version import __version__

if TYPE_CHECKING:
    from theus.project import Project

__all__ = ["Project", "TheusError", "__version__"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `import theus` and the workers stay quick.
    if name == "Project":
        from theus.project import Project

        return Project
    raise AttributeError(f"module 'theus' has no attribute {name!r}")
