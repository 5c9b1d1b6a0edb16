"""Say which frameworks' words a text holds, in one pass over it for all of them.

Invariant: the answer is that of a search for each word and pattern in turn.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from theus.frameworks.spec import Framework
from theus.text.trigrams import TrigramFilter, fold

_SHORTEST_FILTERED = 3
# The pass costs as much as this many searches.
_FEW_WORDS = 10
# What a pattern without alternatives at its top level must start with.
_HEAD = re.compile(r"(?:(?:\w|\\\W)(?![*?{]))*")
_INNERMOST = re.compile(r"\\.|\[[^\]\\]*\]|\([^()\[\\]*\)")

_compiled = cache(re.compile)


class Candidate(NamedTuple):
    """A framework that applies, and those of its words and patterns that the text may hold."""

    framework: Framework
    words: list[str]
    patterns: list[str]


class Prefilter:
    def __init__(self, frameworks: Iterable[Framework]) -> None:
        self._triggers = [
            (each, frozenset(each.words), [(_head(pattern), pattern) for pattern in each.patterns])
            for each in frameworks
        ]
        literals = {word for _, words, _ in self._triggers for word in words}
        literals.update(head for _, _, patterns in self._triggers for head, _ in patterns)
        filtered = sorted(word for word in literals if len(word) >= _SHORTEST_FILTERED)
        self._trigrams = TrigramFilter(filtered) if len(filtered) > _FEW_WORDS else None
        self._unfiltered = literals.difference(filtered if self._trigrams else ())

    def candidates(self, path: str, text: str) -> list[Candidate]:
        likely = self._unfiltered.union(self._trigrams.passed(fold(text)) if self._trigrams else ())
        found = []
        for framework, words, headed in self._triggers:
            if framework.path and not _compiled(framework.path).search(path):
                continue
            own = list(words & likely)
            patterns = [pattern for head, pattern in headed if head in likely]
            if (
                not (words or headed)
                or any(map(text.__contains__, own))
                or any(_compiled(pattern).search(text) for pattern in patterns)
            ):
                found.append(Candidate(framework, own, patterns))
        return found


def _head(pattern: str) -> str:
    """The literal that every match starts with, which may be empty."""
    top, count = pattern, 1
    while count:
        top, count = _INNERMOST.subn("", top)
    head = _HEAD.match(pattern)
    return re.sub(r"\\(.)", r"\1", head[0]) if head and "|" not in top else ""
