"""Composer's list of dependencies. A package is `composer/<vendor>/<name>`."""

import re
from typing import Any

from theus.languages.spec import Dependency, ManifestError
from theus.text.lines import string_lines

_SECTIONS = ("require", "require-dev")


def json_object(text: str) -> dict[str, Any]:
    import json

    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ManifestError(f"not valid JSON: {error}") from None
    if not isinstance(found, dict):
        raise ManifestError("not a JSON object")
    return found


def read_composer(text: str) -> list[Dependency]:
    """`php` and its extensions have no vendor, and are no packages."""
    manifest, found = json_object(text), []
    for section in _SECTIONS:
        names = manifest.get(section)
        lines = string_lines(text, max(text.find(f'"{section}"'), 0))
        for name in names if isinstance(names, dict) else ():
            if re.fullmatch(r"[\w.-]+/[\w.-]+", name):
                found.append(Dependency(f"composer/{name.lower()}", lines.get(name, 1)))
    return found
