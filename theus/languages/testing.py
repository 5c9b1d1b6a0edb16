"""What a language says about its tests: which symbols they are, and how the runner names them.

Invariant: only files of kind `test`, and inline tests, are asked for names. The defaults select
each such file whole.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

from theus.model.graph import Node

T = TypeVar("T")
_ABSTRACT = re.compile(r"\babstract\b")


def source_of(node: Node, lines: Callable[[str], list[str]]) -> list[str]:
    return lines(node.path or "")[(node.start_line or 1) - 1 : node.end_line]


class RunnerSettings:
    """The indexed files, in which a runner's settings are. It serves one selection."""

    def __init__(self, lines: Callable[[str], list[str]], exists: Callable[[str], bool]) -> None:
        self.lines, self.exists = lines, exists
        self._known: dict[Hashable, Any] = {}
        # What the user must know to run the tests.
        self.notices: dict[str, None] = {}

    def text(self, path: str) -> str:
        return "\n".join(self.lines(path))

    def cached(self, function: Callable[["RunnerSettings", str], T], place: str) -> T:
        if (function, place) not in self._known:
            self._known[function, place] = function(self, place)
        found: T = self._known[function, place]
        return found


class Case(NamedTuple):
    """Something that may be a test."""

    path: str
    # The symbols from the file's top level inward. An inherited method follows the subclass.
    chain: Sequence[Node]
    # The innermost class of the chain, then its ancestors in the repository.
    lineage: Sequence[Node]
    settings: RunnerSettings
    # For the rules to remember, during one selection, whether a class holds tests.
    verdicts: dict[str, bool]

    def lines(self, path: str) -> list[str]:
        return self.settings.lines(path)

    def concrete_top(self, *kinds: str) -> Node | None:
        """The top-level symbol, if it is of one of these kinds and is not abstract."""
        top = self.chain[0] if self.chain else None
        return top if top and top.kind in kinds and not _ABSTRACT.search(top.signature) else None

    def class_matches(self, top: Node, pattern: re.Pattern[str]) -> bool:
        """Whether a line of `top`, or of a class of the lineage, has the pattern."""
        bodies = (source_of(node, self.lines) for node in (top, *self.lineage))
        return any(pattern.search(line) for body in bodies for line in body)


class TestRules:
    # Members that the language or its library calls without naming them.
    implicit_members: re.Pattern[str] | None = None
    # What stands before a class's name where it is only compared with, and never built.
    before_type_check: re.Pattern[str] | None = None
    # Whether code outside any symbol commonly holds functions that run later.
    has_loose_callbacks = True
    # Whether ordinary source files may hold tests.
    has_inline_tests = False

    def name(self, case: Case) -> str | None:
        """What the runner takes to run the case, or None if it is no test."""
        return case.path

    def collects(self, settings: RunnerSettings, path: str) -> bool:
        """Whether the runner's settings take tests from a file that does not look like one."""
        return False

    def doctest(self, case: Case) -> str | None:
        """What runs the examples in a symbol's documentation, if it has any."""
        return None

    def is_inline(self, node: Node, lines: Callable[[str], list[str]]) -> bool:
        """Whether a symbol of an ordinary source file is a test, or a block of tests."""
        return False

    def is_hook(self, node: Node) -> bool:
        """Whether the runner calls this unasked, for all the tests of its class or file."""
        return False

    def governs(self, path: str, test_path: str) -> bool:
        """Whether the runner loads the file at `path` for that test file, with no import."""
        return False
