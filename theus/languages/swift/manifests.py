"""`Package.swift`, read as text: it is a program, and is never run."""

import re
from collections.abc import Iterator

from theus.languages.spec import Dependency

_STRING_OR_COMMENT = r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)'


def _calls(text: str, names: str) -> Iterator[tuple[dict[str, str], int]]:
    """The labelled strings that each such call is directly given, and its line."""
    code = re.sub(_STRING_OR_COMMENT, lambda found: found[1] or "\n" * found[0].count("\n"), text)
    opened: list[tuple[dict[str, str], int] | None] = []
    line, open_calls = 1, 0
    for token in re.finditer(rf'\.({names})\s*\(|\b(\w+)[ \t]*:\s*"([^"\n]*)"|[()]|\n', code):
        if token[0].endswith("("):
            opened.append(({}, line) if token[1] else None)
            open_calls += bool(token[1])
        elif token[0] == ")" and opened and (call := opened.pop()):
            open_calls -= 1
            # One that lies within another only refers to it.
            if not open_calls:
                yield call
        elif token[2] and opened and opened[-1]:
            opened[-1][0][token[2]] = token[3]
        line += token[0].count("\n")


def read_package(text: str) -> list[Dependency]:
    found = []
    for given, line in _calls(text, "package"):
        name = given.get("url", "").rstrip("/").rpartition("/")[2].removesuffix(".git")
        if name := name or given.get("id", ""):
            found.append(Dependency(f"swift/{name.lower()}", line))
    return found


def targets(text: str) -> Iterator[tuple[str, str | None]]:
    """Each target's name, and its folder if that is not the usual one."""
    for given, _ in _calls(text, "target|executableTarget|testTarget|macro|plugin"):
        if "name" in given:
            yield given["name"], given.get("path")


def product_packages(text: str) -> dict[str, str]:
    """The package that each product comes from."""
    return {
        given["name"]: f"swift/{given['package'].lower()}"
        for given, _ in _calls(text, "product")
        if "name" in given and "package" in given
    }
