"""Tests as pytest collects them, unittest's classes included, or as Django's runner names them."""

import re
from collections.abc import Callable

from theus.languages.folders import parent
from theus.languages.python.runners import Runner, is_named, runner_for
from theus.languages.testing import Case, RunnerSettings, TestRules, source_of
from theus.model.graph import Node

_FILE = re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?|tests)\.py$")
_HOOK = re.compile(
    r"(async)?(set_?up|tear_?down)_?(class|module|method|function|testdata)?|pytest_\w+",
    re.IGNORECASE,
)
_FIXTURE = re.compile(r"\s*@(\w+\.)?fixture\b")
_UNITTEST_BASE = re.compile(r"\(.*Test(Case)?\b")
_SKIP = re.compile(r"\bimportorskip\(|\ballow_module_level\b|\braise [\w.]*SkipTest\b")
_SWITCH = re.compile(r"\s+__test__\s*=\s*(True|False)")


class PythonTests(TestRules):
    implicit_members = re.compile(r"__\w+__")
    before_type_check = re.compile(r"\b(is(instance|subclass)\([^()]*,|except\b)[\w.,|( ]*$")
    has_loose_callbacks = False

    def name(self, case: Case) -> str | None:
        runner = case.settings.cached(runner_for, parent(case.path))
        is_configured = runner.takes_file(case.path)
        if not case.chain or not (is_configured or _FILE.search(case.path)):
            return None
        *classes, test = case.chain
        if test.kind not in ("function", "method"):
            return None
        is_unittest = bool(classes) and _verdict(case, _is_unittest, runner)
        if not is_named(test.label, ("test",) if is_unittest else runner.functions):
            return None
        # This name is unittest's custom, which runs classes alone.
        if not classes and not is_configured and case.path.rpartition("/")[2] == "tests.py":
            return None
        if classes and not _verdict(case, _is_collected, runner):
            return None
        if any(map(_FIXTURE.match, source_of(test, case.lines))):
            return None
        labels = [node.label for node in case.chain]
        if runner.django_root is not None and is_unittest:
            module = case.path.removeprefix(f"{runner.django_root}/").removesuffix(".py")
            return ".".join([*module.split("/"), *labels])
        # pytest stops at the id of a test whose file skips itself.
        return "::".join(
            [case.path, *([] if case.settings.cached(_may_skip, case.path) else labels)]
        )

    def collects(self, settings: RunnerSettings, path: str) -> bool:
        return settings.cached(runner_for, parent(path)).takes_file(path)

    def doctest(self, case: Case) -> str | None:
        if not case.settings.cached(runner_for, parent(case.path)).has_doctests:
            return None
        lines = source_of(case.chain[-1], case.lines)
        return case.path if any(line.lstrip().startswith(">>>") for line in lines) else None

    def is_hook(self, node: Node) -> bool:
        return node.kind in ("function", "method") and bool(_HOOK.fullmatch(node.label))

    def governs(self, path: str, test_path: str) -> bool:
        folder, slash, name = path.rpartition("/")
        return name in ("conftest.py", "__init__.py") and test_path.startswith(folder + slash)


def _verdict(case: Case, judge: Callable[[Case, Runner], bool], runner: Runner) -> bool:
    key = " ".join([judge.__name__, *(node.id for node in case.chain[:-1])])
    if key not in case.verdicts:
        case.verdicts[key] = judge(case, runner)
    return case.verdicts[key]


def _is_collected(case: Case, runner: Runner) -> bool:
    *outer, owner, _ = case.chain
    are_named = (node.kind == "class" and is_named(node.label, runner.classes) for node in outer)
    if owner.kind != "class" or not all(are_named):
        return False
    body = [line for node in case.lineage for line in _own_members(case, node)]
    if switch := next(filter(None, map(_SWITCH.match, body)), None):
        return switch[1] == "True"
    is_built = any(line.lstrip().startswith("def __init__(") for line in body)
    return _is_unittest(case, runner) or (is_named(owner.label, runner.classes) and not is_built)


def _is_unittest(case: Case, runner: Runner) -> bool:
    bases = {node.label for node in case.lineage}
    for node in case.lineage:
        words = re.findall(r"\w+", node.signature)[2:]
        outside = [word for word in words if word not in bases or word == "TestCase"]
        if _UNITTEST_BASE.search(f"({' '.join(outside)}"):
            return True
    return False


def _may_skip(settings: RunnerSettings, path: str) -> bool:
    """Whether code outside any function or class skips the file."""
    is_inside = False
    for line in settings.lines(path):
        if line[:1].isalpha():
            is_inside = line.startswith(("def ", "async ", "class "))
        if not is_inside and _SKIP.search(line):
            return True
    return False


def _own_members(case: Case, node: Node) -> list[str]:
    """The lines of a class's body that are indented no further than its first."""
    written = source_of(node, case.lines)
    lines = [(len(line) - len(line.lstrip()), line) for line in written if line.strip()]
    inner = next((indent for indent, _ in lines if indent > lines[0][0]), 0)
    return [line for indent, line in lines if indent == inner]
