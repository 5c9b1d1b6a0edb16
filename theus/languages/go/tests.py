"""Tests as `go test` takes them: by package."""

import posixpath
import re

from theus.languages.testing import Case, TestRules
from theus.model.graph import Node


class GoTests(TestRules):
    implicit_members = re.compile(
        r"String|Error|Unwrap|Is|As|ServeHTTP|Read|Write|Close|Len|Less|Swap|(Unm|M)arshal\w+"
    )

    def name(self, case: Case) -> str | None:
        *folders, file_name = case.path.split("/")
        is_hidden = any(name == "testdata" or name[0] in "._" for name in (*folders, file_name))
        if is_hidden or not file_name.endswith("_test.go"):
            return None
        return "/".join([".", *folders])

    def is_hook(self, node: Node) -> bool:
        return node.kind == "function" and node.label == "init"

    def governs(self, path: str, test_path: str) -> bool:
        return posixpath.dirname(path) == posixpath.dirname(test_path)
