"""Add and remove a server in TOML, keeping its comments and layout."""

import re
import tomllib
from contextlib import suppress
from typing import Any

import tomlkit

EMPTY = ""


def parse(text: str) -> Any:
    """Raises `ValueError`."""
    return tomllib.loads(text)


def with_server(text: str, key: str, name: str, entry: dict[str, Any]) -> str:
    table = tomlkit.dumps({key: {name: entry}})
    with suppress(ValueError):
        parse(longer := text + "\n" * bool(text) + table)
        return longer
    # The servers are an inline table, which no later header may add to.
    document: Any = tomlkit.parse(text)
    document[key][name] = entry
    return tomlkit.dumps(document)


def without_server(text: str, key: str, name: str) -> str:
    wanted = parse(text)
    del wanted[key][name]
    # tomlkit would take the comments that lead up to the next table along.
    own = re.compile(rf"""\s*\[\s*{key}\s*\.\s*["']?{name}["']?\s*[.\]]""")
    kept, is_own = [], False
    for line in text.splitlines(keepends=True):
        if line.lstrip().startswith("["):
            is_own = bool(own.match(line))
        if not is_own or line.lstrip().startswith("#"):
            kept.append(line)
    with suppress(ValueError):
        if {key: {}} | parse(shorter := "".join(kept)) == wanted:
            return shorter
    document: Any = tomlkit.parse(text)
    del document[key][name]
    return tomlkit.dumps(document)
