"""Tests as pytest collects them by default, unittest's classes included."""

import re

from theus.languages.testing import Case, TestRules, source_of
from theus.model.graph import Node

_FILE = re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?|tests)\.py$")
_HOOK = re.compile(
    r"(async)?(set_?up|tear_?down)_?(class|module|method|function|testdata)?|pytest_\w+",
    re.IGNORECASE,
)
_FIXTURE = re.compile(r"\s*@(\w+\.)?fixture\b")
_UNITTEST_BASE = re.compile(r"\(.*Test(Case)?\b")
_SWITCH = re.compile(r"\s+__test__\s*=\s*(True|False)")


class PythonTests(TestRules):
    implicit_members = re.compile(r"__\w+__")
    before_type_check = re.compile(r"\b(is(instance|subclass)\([^()]*,|except\b)[\w.,|( ]*$")
    has_loose_callbacks = False

    def name(self, case: Case) -> str | None:
        if not case.chain or not _FILE.search(case.path):
            return None
        *classes, test = case.chain
        if test.kind not in ("function", "method") or not test.label.startswith("test"):
            return None
        # This name is unittest's custom, which runs classes alone.
        if not classes and case.path.rpartition("/")[2] == "tests.py":
            return None
        if key := " ".join(node.id for node in classes):
            if key not in case.verdicts:
                case.verdicts[key] = _is_collected(case)
            if not case.verdicts[key]:
                return None
        if any(map(_FIXTURE.match, source_of(test, case.lines))):
            return None
        return "::".join([case.path, *(node.label for node in case.chain)])

    def is_hook(self, node: Node) -> bool:
        return node.kind in ("function", "method") and bool(_HOOK.fullmatch(node.label))

    def governs(self, path: str, test_path: str) -> bool:
        folder, slash, name = path.rpartition("/")
        return name in ("conftest.py", "__init__.py") and test_path.startswith(folder + slash)


def _is_collected(case: Case) -> bool:
    *outer, owner, _ = case.chain
    if owner.kind != "class" or not all(n.kind == "class" and _is_named(n) for n in outer):
        return False
    body = [line for node in case.lineage for line in _own_members(case, node)]
    if switch := next(filter(None, map(_SWITCH.match, body)), None):
        return switch[1] == "True"
    bases = {node.label for node in case.lineage}
    for node in case.lineage:
        outside = [word for word in re.findall(r"\w+", node.signature)[2:] if word not in bases]
        if _UNITTEST_BASE.search(f"({' '.join(outside)}"):
            return True
    return _is_named(owner) and not any(line.lstrip().startswith("def __init__(") for line in body)


def _is_named(node: Node) -> bool:
    return node.label.startswith("Test")


def _own_members(case: Case, node: Node) -> list[str]:
    """The lines of a class's body that are indented no further than its first."""
    written = source_of(node, case.lines)
    lines = [(len(line) - len(line.lstrip()), line) for line in written if line.strip()]
    inner = next((indent for indent, _ in lines if indent > lines[0][0]), 0)
    return [line for indent, line in lines if indent == inner]
