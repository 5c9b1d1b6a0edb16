"""Tests as Jest, Vitest, Mocha and `node --test` take them: by file."""

import re

from theus.languages.testing import Case, TestRules

_NAME = re.compile(r"[-_.](test|spec|cy|test-d)\.\w+$|(^|/)test\.\w+$")
_PATTERN_SIGN = re.compile(r"[][()+$^{}*?|]")
_NOT_PATTERNS = "Jest would read some of these paths as patterns. Run `jest --runTestsByPath`."
_DECLARES_TEST = re.compile(r"(?<![\w.])(describe|it|test|suite|Deno\.test)(\.\w+)*\s*[(`]")


class JavaScriptTests(TestRules):
    implicit_members = re.compile(r"toString|toJSON|valueOf|then|render|\[.*")
    before_type_check = re.compile(r"\binstanceof\s+[\w.]*$")

    def name(self, case: Case) -> str | None:
        # Helpers and fixtures share the tests' folders.
        is_test = _NAME.search(case.path) or any(map(_DECLARES_TEST.search, case.lines(case.path)))
        if is_test and _PATTERN_SIGN.search(case.path):
            case.settings.notices[_NOT_PATTERNS] = None
        return case.path if is_test else None
