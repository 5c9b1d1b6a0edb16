"""Tests as sbt's `testOnly` takes them: by the qualified name of a top-level class or object."""

import re

from theus.languages.testing import Case, TestRules

_PACKAGE = re.compile(r"\s*package\s+(?!object\b)([\w.]+)")
_SUITE = re.compile(r"(Spec|Specification|Suite|Tests?|Properties)(Like|Default)?\b")


class ScalaTests(TestRules):
    implicit_members = re.compile(r"toString|equals|hashCode|(un)?apply|update|map|flatMap|foreach")

    def name(self, case: Case) -> str | None:
        top = case.concrete_top("class", "module")
        if top is None or not any(_SUITE.search(node.signature) for node in (top, *case.lineage)):
            return None
        clauses = map(_PACKAGE.match, case.lines(case.path)[: top.start_line])
        return ".".join([*(clause[1] for clause in clauses if clause), top.label])
