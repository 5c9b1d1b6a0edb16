"""Tests as `cargo test --` takes them: by their path within their crate."""

import re
from collections.abc import Callable
from itertools import takewhile

from theus.languages.testing import Case, TestRules, source_of
from theus.model.graph import Node

_TEST = re.compile(r"#\[\s*(\w+::)*(\w*test|test_case|quickcheck)\b")
_ONLY_IN_TESTS = re.compile(r"#\[\s*cfg\s*\(\s*(all\s*\(([^()]*,\s*)?)?test\b")
_HEADER = re.compile(r"\b(fn|mod)\s")
_OTHER_DOCTESTS = "The doctests of what was reached are named. `cargo test --doc` runs all others."
_TARGET_FOLDERS = ("tests", "benches", "examples")


class RustTests(TestRules):
    implicit_members = re.compile(
        r"fmt|drop|deref(_mut)?|(try_)?from|next|into_iter|poll|into_future|eq|(partial_)?cmp|hash"
        r"|clone|default|from_str|index(_mut)?|(add|sub|mul|div)(_assign)?|(de)?serialize"
    )
    has_loose_callbacks = False
    has_inline_tests = True

    def name(self, case: Case) -> str | None:
        for depth, node in enumerate(case.chain, 1):
            if node.kind != "module":
                if not _is_test(node, case.lines):
                    return None
                return "::".join([*_modules(case.path), *(n.label for n in case.chain[:depth])])
        return None

    def doctest(self, case: Case) -> str | None:
        node = case.chain[-1]
        above = reversed(case.lines(case.path)[: (node.start_line or 1) - 1])
        comment = takewhile(lambda line: line.lstrip().startswith(("///", "#[")), above)
        if not any("```" in line for line in comment):
            return None
        case.settings.notices[_OTHER_DOCTESTS] = None
        return "::".join([*_modules(case.path), *(each.label for each in case.chain)])

    def is_inline(self, node: Node, lines: Callable[[str], list[str]]) -> bool:
        if node.kind == "module":
            return bool(_ONLY_IN_TESTS.search(_attributes(node, lines)))
        return _is_test(node, lines)


def _is_test(node: Node, lines: Callable[[str], list[str]]) -> bool:
    return node.kind == "function" and bool(_TEST.search(_attributes(node, lines)))


def _attributes(node: Node, lines: Callable[[str], list[str]]) -> str:
    found = []
    for line in source_of(node, lines):
        found.append(line.partition("//")[0])
        if _HEADER.search(found[-1]):
            break
    return " ".join(found)


def _modules(path: str) -> list[str]:
    """The modules that lead to a file, as far as its path tells. A filter may match in part."""
    names = path.removesuffix(".rs").split("/")
    if "src" in names[:-1]:
        names = names[len(names) - names[-2::-1].index("src") - 1 :]
        names = names[2:] if names[0] == "bin" else names
    else:
        starts = [at for at, name in enumerate(names[:-1]) if name in _TARGET_FOLDERS]
        names = names[starts[-1] + 2 :] if starts else []
    return names[:-1] if names[-1:] in (["mod"], ["lib"], ["main"]) else names
