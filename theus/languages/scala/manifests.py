"""sbt's and Mill's lists of dependencies. A package is `maven/<group>:<artifact>`."""

import re

from theus.languages.spec import Dependency

_COORDINATES = re.compile(
    r'"([\w.-]{1,200})"\s{0,80}%{1,3}\s{0,80}"([\w.-]{1,200})"'
    r'|\b(?:ivy|mvn)"([\w.-]{1,200}):{1,3}([\w.-]{1,200})'
)
_VERSION = re.compile(r"\d+\.")


def read_build(text: str) -> list[Dependency]:
    """Build scripts are programs, so only coordinates that are written out are found."""
    return [
        Dependency(f"maven/{found[1] or found[3]}:{found[2] or found[4]}", number)
        for number, line in enumerate(text.split("\n"), 1)
        if not line.lstrip().startswith(("//", "/*", "*"))
        for found in _COORDINATES.finditer(line)
        if not _VERSION.match(found[1] or "") and not _VERSION.match(found[2] or "")
    ]
