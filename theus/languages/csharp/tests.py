"""Tests as `dotnet test --filter FullyQualifiedName~NAME` takes them: by their top-level class.

Any member selects its class and the subclasses, so `[SetUp]` and its like need no rule.
"""

import re

from theus.languages.testing import Case, TestRules

_NAMESPACE = re.compile(r"\s*namespace\s+([\w.]+)")
_DECLARES_TEST = re.compile(r"[\[,] ?[\w.]*(Fact|Theory|Test|TestCase\w*|TestMethod)\b")


class CSharpTests(TestRules):
    implicit_members = re.compile(
        r"ToString|Equals|GetHashCode|CompareTo|GetEnumerator|Dispose(Async)?|Deconstruct"
        r"|operator|this"
    )

    def name(self, case: Case) -> str | None:
        top = case.concrete_top("class")
        if top is None or not case.class_matches(top, _DECLARES_TEST):
            return None
        above = case.lines(case.path)[: top.start_line]
        namespaces = [found[1] for found in map(_NAMESPACE.match, above) if found]
        return ".".join([*namespaces[-1:], top.label])
