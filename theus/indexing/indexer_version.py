"""One hash of all that decides what indexing produces, other than the files themselves.

Invariant: it depends on content alone, so a fresh install can use a restored cache.
"""

import os
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec

from xxhash import xxh3_64, xxh3_64_hexdigest

from theus.config.settings import IndexSettings

_PACKAGES = (
    *("model", "text", "source", "languages", "extract", "resolve"),
    *("entities", "frameworks", "memory", "store", "indexing"),
)
# Module, and how the names of its distributions begin.
_LIBRARIES = (
    ("tree_sitter", "tree_sitter"),
    ("tree_sitter_language_pack", "tree_sitter"),
    ("Stemmer", "pystemmer"),
)


def indexer_version(settings: IndexSettings) -> str:
    return xxh3_64_hexdigest(f"{_code()} {settings!r}".encode())


@cache
def _code() -> str:
    # Python's version decides its Unicode tables.
    digest = xxh3_64(repr((sys.version_info[:2], sorted(_distributions()))).encode())
    home = os.path.dirname(os.path.dirname(__file__))
    for package in _PACKAGES:
        for path in _sources(os.path.join(home, package)):
            with open(path, "rb", buffering=0) as file:
                digest.update(file.read())
    return digest.hexdigest()


def _sources(folder: str) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.endswith((".py", ".scm", ".txt")):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _sources(entry.path)


def _distributions() -> set[str]:
    """Names with versions, as installers spell them; `importlib.metadata` is slow to load."""
    found: set[str] = set()
    for module, prefix in _LIBRARIES:
        if (spec := find_spec(module)) and spec.origin:
            folder = os.path.dirname(spec.origin)
            site = os.path.dirname(folder) if spec.submodule_search_locations else folder
            names = (name.lower() for name in os.listdir(site) if name.endswith("-info"))
            found.update(name for name in names if name.startswith(prefix))
    return found
