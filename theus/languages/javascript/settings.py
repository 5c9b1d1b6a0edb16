"""JSON settings as tools accept them: with comments and trailing commas.

Invariant: nothing here raises. A file or a field of the wrong shape reads as empty.
"""

import json
from typing import Any

from theus.languages.manifests import Settings, section
from theus.languages.modules import Vfs
from theus.text.jsonc import COMMENT, TRAILING_COMMA


def settings_at(vfs: Vfs, path: str) -> Settings:
    return vfs.cached(_read, path)


def strings(value: object) -> list[str]:
    """A field that holds one string or a list of them."""
    return [item for item in (value if isinstance(value, list) else [value]) if type(item) is str]


def best_match(patterns: Settings, name: str) -> tuple[Any, str] | None:
    """The value of the pattern that fits `name` most closely, and what its `*` stands for."""
    if name in patterns:
        return patterns[name], ""
    fits = []
    for pattern in patterns:
        before, star, after = pattern.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            fits.append((len(before), len(after), pattern))
    if not fits:
        return None
    start, end, pattern = max(fits)
    return patterns[pattern], name[start : len(name) - end]


def _read(vfs: Vfs, path: str) -> Settings:
    text = (vfs.text(path) or "{}").removeprefix("\ufeff")
    for noise in (COMMENT, TRAILING_COMMA):
        text = noise.sub(lambda found: found[1] or " ", text)
    try:
        return section(json.loads(text))
    except (ValueError, RecursionError):
        return {}
