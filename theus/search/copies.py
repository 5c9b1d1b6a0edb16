"""Tell which files stand in for others: built copies, older versions and lists of declarations.

Invariant: a copy or an older version is lowered only where the index has what it stands in for.
"""

import re
from collections import defaultdict
from functools import cached_property

from theus.search import weights
from theus.store.postings.index import SearchIndex

_DECLARATIONS = re.compile(r"\.(h|d\.[cm]?ts|pyi|mli|rbs|rbi)$")
_VERSION = re.compile(r"(?:^|/)v(\d{1,4})/")
_RETIRED = re.compile(r"(?:^|/)_?(deprecated|legacy|obsolete)/")
_SOURCES = re.compile(r"(^|/)src/")
_OUTPUT = re.compile(r"(^|/)((dist|build|out|lib|esm?|cjs|types)/)+")


class Copies:
    def __init__(self, index: SearchIndex) -> None:
        self._index = index
        self._verdicts: dict[int, tuple[float, str | None]] = {}

    def factor(self, block: int, asked: set[str]) -> float:
        """Below 1 for a stand-in. A folder that is among the `asked` words is not an old one."""
        if block not in self._verdicts:
            path = self._index.places[block][0] or ""
            factor = weights.DECLARATIONS if _DECLARATIONS.search(path) else 1.0
            if self._is_built(path):
                factor *= weights.BUILT_COPY
            self._verdicts[block] = factor, self._old_folder(path)
        factor, folder = self._verdicts[block]
        return factor * weights.OLD_VERSION if folder and folder not in asked else factor

    def _is_built(self, path: str) -> bool:
        """`a/b.x` and `dist/a/b.x` are built from `src/a/b.y`, if there is a `src/a/b.y`."""
        if not self._sources or _SOURCES.search(path):
            return False
        places = {_bare(path), _OUTPUT.sub(r"\1", _bare(path), count=1)}
        endings = {ending for place in places for ending in self._sources.get(place, ())}
        return bool(endings) and path[len(_bare(path)) :] not in endings

    def _old_folder(self, path: str) -> str | None:
        if found := _RETIRED.search(path):
            return found[1]
        if not (found := _VERSION.search(path)):
            return None
        parent, number = path[: found.start()], int(found[1])
        # The present version is in a later folder, or has the same file outside of any.
        outside = f"{parent}/{path[found.end() :]}".lstrip("/")
        is_old = number < self._latest[parent] or (number == 1 and outside in self._paths)
        return f"v{found[1]}" if is_old else None

    @cached_property
    def _paths(self) -> set[str]:
        return {path for path, _ in self._index.places if path}

    @cached_property
    def _sources(self) -> dict[str, set[str]]:
        """The endings of the files in a source folder, by their path without it and them."""
        sources = defaultdict(set)
        for path, _ in self._index.places:
            if path and "src/" in path and _SOURCES.search(path):
                bare = _bare(path)
                sources[_SOURCES.sub(r"\1", bare, count=1)].add(path[len(bare) :])
        return sources

    @cached_property
    def _latest(self) -> dict[str, int]:
        latest: dict[str, int] = {}
        for path in self._paths:
            if ("/v" in path or path[0] == "v") and (found := _VERSION.search(path)):
                parent = path[: found.start()]
                latest[parent] = max(latest.get(parent, 0), int(found[1]))
        return latest


def _bare(path: str) -> str:
    dot = path.find(".", path.rfind("/") + 2)
    return path if dot < 0 else path[:dot]
