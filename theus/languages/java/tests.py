"""Tests as Maven and Gradle take them: by the qualified name of the top-level class.

Any member selects its class and the subclasses, so `@BeforeEach` and its like need no rule.
"""

import re

from theus.languages.testing import Case, TestRules

_PACKAGE = re.compile(r"\s*package\s+([\w.]+)\s*;")
_DECLARES_TEST = re.compile(
    r"@([\w.]+\.)?(\w*Test|TestFactory|TestTemplate|Theory|Property|RunWith|Suite)\b"
    r"|\bextends\s+\w*TestCase\b"
)


class JavaTests(TestRules):
    # The other languages of the family spell these in their own way.
    package, declares_test = _PACKAGE, _DECLARES_TEST
    implicit_members = re.compile(r"toString|equals|hashCode|compareTo|iterator|close|run|call")

    def name(self, case: Case) -> str | None:
        top = case.concrete_top("class")
        if top is None or not case.class_matches(top, self.declares_test):
            return None
        package = next(filter(None, map(self.package.match, case.lines(case.path))), None)
        return f"{package[1]}.{top.label}" if package else top.label
