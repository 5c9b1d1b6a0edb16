"""Which documents `--type`, `--path` and `--lang` let through.

Invariant: a filter hides results and changes no statistics.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np

from theus.errors import TheusError
from theus.model.paths import shown
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.text.documents import KIND_CODES


def allowed(
    index: SearchIndex, types: Sequence[str], paths: Sequence[str], languages: Sequence[str]
) -> Array:
    """Values of one filter are alternatives; a document must pass every filter that is given."""
    passes = np.ones(index.size, bool)
    if types:
        passes &= np.isin(index.kinds, _kind_codes(types))
    if paths or languages:
        wanted = {language.lower() for language in languages}
        blocks = [
            (not wanted or language in wanted)
            and (
                not paths
                or (path is not None and any(is_under(shown(path), glob) for glob in paths))
            )
            for path, language in index.places
        ]
        passes &= np.array(blocks, bool)[index.block_of]
    return passes


def _kind_codes(types: Sequence[str]) -> list[int]:
    known = dict.fromkeys(name for pair in KIND_CODES for name in pair)
    for name in types:
        if name not in known:
            raise TheusError(
                f'"{name}" is not a type or kind of node. Use one of: {", ".join(known)}.'
            )
    return [code for pair, code in KIND_CODES.items() if set(pair) & set(types)]


def is_under(path: str, glob: str) -> bool:
    """Whether `glob` matches the path or a folder of it; one without `/` matches at any depth."""
    glob = glob.replace("\\", "/")
    wanted = [part for part in glob.split("/") if part not in ("", ".")]
    if "/" not in glob.rstrip("/"):
        wanted.insert(0, "**")
    parts = path.split("/")
    # How many of the path's parts the glob so far can stand for.
    reached = {0}
    for pattern in wanted:
        if pattern == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            # Brackets are also plain letters, as in `app/[id]/page.tsx`.
            reached = {
                at + 1
                for at in reached
                if at < len(parts) and (parts[at] == pattern or fnmatchcase(parts[at], pattern))
            }
        if not reached:
            return False
    return True
