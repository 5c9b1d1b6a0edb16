"""Tests as RSpec and Minitest take them: by file."""

import re
from fnmatch import fnmatchcase

from theus.languages.folders import is_within, parent
from theus.languages.ruby import TEST_NAMES
from theus.languages.testing import Case, TestRules
from theus.model.graph import Node

_HELPERS = ("spec_helper.rb", "test_helper.rb")


class RubyTests(TestRules):
    implicit_members = re.compile(
        r"initialize\w*|to_\w+|inspect|each|call|hash|eql\?|\W+|method_missing"
        r"|respond_to_missing\?|inherited|included|extended|prepended"
    )

    def name(self, case: Case) -> str | None:
        name = case.path.rpartition("/")[2]
        is_test = name not in _HELPERS and any(fnmatchcase(name, glob) for glob in TEST_NAMES)
        return case.path if is_test else None

    def is_hook(self, node: Node) -> bool:
        return node.kind == "method" and node.label in ("setup", "teardown")

    def governs(self, path: str, test_path: str) -> bool:
        """RSpec's settings commonly require the helper for every file."""
        return path.rpartition("/")[2] == _HELPERS[0] and is_within(test_path, parent(path))
