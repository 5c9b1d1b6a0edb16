"""Tests as `go test` takes them: by package."""

import posixpath
import re

from theus.languages.folders import child, joined, parent, upward
from theus.languages.go.constraints import why_not_built
from theus.languages.go.manifests import directives
from theus.languages.testing import Case, RunnerSettings, TestRules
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
        settings, package = case.settings, "/".join([".", *folders])
        if why := settings.cached(why_not_built, case.path):
            settings.notices[f"Left out: tests in {package} that {why}."] = None
            return None
        if module := settings.cached(_other_module, parent(case.path)):
            inner = "." + package.removeprefix(f"./{module}")
            settings.notices[
                f"{package} is in another module: run `go test -C {module} {inner}`."
            ] = None
            # With no module at the root, every package is in another, and the list serves as it is.
            return None if settings.exists("go.mod") else package
        return package

    def is_hook(self, node: Node) -> bool:
        return node.kind == "function" and node.label == "init"

    def governs(self, path: str, test_path: str) -> bool:
        return posixpath.dirname(path) == posixpath.dirname(test_path)


def _other_module(settings: RunnerSettings, folder: str) -> str:
    """The folder of the module around, if `go test` at the root does not reach into it."""
    home = next((above for above in upward(folder) if settings.exists(child(above, "go.mod"))), "")
    used = (joined("", words[0]) for words, _ in directives(settings.text("go.work"), "use"))
    return "" if home in used else home
