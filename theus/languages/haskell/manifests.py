"""The dependencies in a `.cabal` file and in hpack's `package.yaml`."""

import re
from collections.abc import Iterator

from theus.languages.spec import Dependency

_NAME = r"[A-Za-z0-9][A-Za-z0-9-]*"


def read_cabal(text: str) -> list[Dependency]:
    found = []
    for line, number in _field(text, "build-depends", "--"):
        # Braces hold a package's libraries or versions.
        for entry in re.sub(r"\{[^}]*\}?", "", line).split(","):
            found += _named(entry, number)
    return _foreign(text, found)


def read_package_yaml(text: str) -> list[Dependency]:
    found, depth = [], 0
    for line, number in _field(text, "dependencies", "#"):
        indent, entry = len(line) - len(line.lstrip()), line.strip()
        if not entry or line[:1] == ":":
            depth = 0
            entry = entry.lstrip(": ")
        elif indent > (depth := depth or indent + 1) - 1 and not entry.startswith("name:"):
            continue
        for one in re.sub(r"^(- +)?(name:)?", "", entry).strip("[{ ").split(","):
            found += _named(one, number)
    return _foreign(text, found)


def _field(text: str, name: str, comment: str) -> Iterator[tuple[str, int]]:
    """The lines of each field of that name. The first of them starts at its colon."""
    depth = None
    for number, whole in enumerate(text.split("\n"), 1):
        line = whole.partition(comment)[0].rstrip()
        if not line:
            continue
        indent = len(line) - len(line.lstrip())
        if start := re.match(rf"[\s-]*{name}\s*(?=:)", line, re.IGNORECASE):
            depth = len(line) - len(line.lstrip(" \t-"))
            yield line[start.end() :], number
        elif depth is not None and (indent > depth or line[depth : depth + 2] == "- "):
            yield line, number
        else:
            depth = None


def _named(entry: str, line: int) -> list[Dependency]:
    name = re.match(rf"[\s:\"']*({_NAME})", entry)
    return [Dependency(f"hackage/{name[1]}", line)] if name and not name[1].isdigit() else []


def _foreign(text: str, found: list[Dependency]) -> list[Dependency]:
    """A package's tests and programs depend on the package itself."""
    own = re.search(rf"^name\s*:\s*[\"']?({_NAME})", text, re.IGNORECASE | re.MULTILINE)
    return [one for one in found if not own or one.package != f"hackage/{own[1]}"]
