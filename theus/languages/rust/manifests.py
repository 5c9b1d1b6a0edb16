"""`Cargo.toml`. A package is `cargo/<name>`, by its real name and not by a local one."""

import re
from collections.abc import Iterator

from theus.languages.manifests import Settings, parse_toml, section
from theus.languages.spec import Dependency

_SORTS = ("dependencies", "dev-dependencies", "build-dependencies")
_HEADER = re.compile(r"\s*\[([^\]]*)\]")


def dependencies(manifest: Settings) -> Iterator[tuple[str, Settings]]:
    """Each dependency's local name, and what is said of it."""
    for holder in (manifest, *section(manifest, "target").values()):
        for sort in _SORTS:
            for name, details in section(holder, sort).items():
                yield name, section(details)


def read_cargo(text: str) -> list[Dependency]:
    manifest = parse_toml(text)
    declared = [*dependencies(manifest), *dependencies(section(manifest, "workspace"))]
    lines = _lines(text)
    found = (
        Dependency(f"cargo/{details.get('package', name)}", lines.get(name, 1))
        for name, details in declared
        if "path" not in details
    )
    return list(dict.fromkeys(found))


def _lines(text: str) -> dict[str, int]:
    """Where each dependency is first named. The parser keeps no positions."""
    lines: dict[str, int] = {}
    is_listing = False
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line):
            table, _, name = header[1].strip().rpartition(".")
            is_listing = name in _SORTS
            if table.endswith(_SORTS):
                lines.setdefault(name.strip("\"'"), number)
        elif is_listing:
            lines.setdefault(line.partition("=")[0].partition(".")[0].strip(" \t\"'"), number)
    return lines
