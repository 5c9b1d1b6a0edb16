"""What a language says about code that is used from outside: by other projects, or by convention.

Invariant: where a rule is unsure, the code counts as used.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from theus.model.graph import Node

_RESTRICTED = re.compile(r"\b(?:private|fileprivate|defp|local)\b")


class Declared(NamedTuple):
    node: Node
    # The symbols around it, the innermost first.
    owners: Sequence[Node]
    lines: Callable[[str], list[str]]
    # The files that import its own, each with the lines that do.
    importers: Callable[[str], list[tuple[str, list[str]]]]

    @property
    def top(self) -> Node:
        return self.owners[-1] if self.owners else self.node


class ExposureRules:
    """The defaults suit a language in which all that is not marked private is public."""

    # The decorators and bases that hand code to nobody.
    inert_marks: re.Pattern[str] | None = None
    inert_bases: re.Pattern[str] | None = None

    def is_exposed(self, declared: Declared) -> bool:
        return not _RESTRICTED.search(declared.node.signature.partition("(")[0])

    def is_deferred(self, lines: list[str], number: int) -> bool:
        """Whether the import on this line is one that only a type checker follows."""
        return False
