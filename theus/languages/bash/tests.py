"""Tests as Bats takes them: by file."""

from theus.languages.testing import Case, TestRules
from theus.model.graph import Node


class BashTests(TestRules):
    def name(self, case: Case) -> str | None:
        name = case.path.rpartition("/")[2]
        is_script = name.endswith(".sh") and "test" in name and "helper" not in name
        return case.path if is_script or name.endswith(".bats") else None

    def is_hook(self, node: Node) -> bool:
        return node.label in ("setup", "teardown", "setup_file", "teardown_file")
