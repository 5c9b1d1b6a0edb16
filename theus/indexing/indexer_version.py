"""One hash of all that decides what indexing produces, other than the files themselves.

Invariant: it depends on content alone, so a fresh install can use a restored cache.
"""

import os
import sys
from functools import cache
from importlib.util import find_spec

from xxhash import xxh3_64_hexdigest

from theus.config.settings import IndexSettings
from theus.indexing.source_hash import source_hash

# Module, and how the names of its distributions begin.
_LIBRARIES = (
    ("tree_sitter", "tree_sitter"),
    ("tree_sitter_language_pack", "tree_sitter"),
    ("Stemmer", "pystemmer"),
    ("snowballstemmer", "snowballstemmer"),
    ("chardet", "chardet"),
    ("inflection", "inflection"),
)


def indexer_version(settings: IndexSettings) -> str:
    return xxh3_64_hexdigest(f"{_code()} {settings!r}".encode())


@cache
def _code() -> str:
    home = os.path.dirname(os.path.dirname(__file__))
    # Python's version decides its Unicode tables.
    return repr((sys.version_info[:2], sorted(_distributions()), source_hash(home)))


def _distributions() -> set[str]:
    """Names with versions, as installers spell them; `importlib.metadata` is slow to load."""
    sites = set()
    for module, _ in _LIBRARIES:
        if (spec := find_spec(module)) and spec.origin:
            folder = os.path.dirname(spec.origin)
            sites.add(os.path.dirname(folder) if spec.submodule_search_locations else folder)
    prefixes = tuple(prefix for _, prefix in _LIBRARIES)
    names = (name.lower() for site in sites for name in os.listdir(site))
    return {name for name in names if name.startswith(prefixes) and name.endswith("-info")}
