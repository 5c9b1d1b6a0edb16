"""Composer's list of dependencies. A package is `composer/<vendor>/<name>`."""

import re

from theus.languages.manifests import parse_json, section
from theus.languages.spec import Dependency
from theus.text.lines import string_lines

_SECTIONS = ("require", "require-dev")


def read_composer(text: str) -> list[Dependency]:
    """`php` and its extensions have no vendor, and are no packages."""
    manifest, found = parse_json(text), []
    for key in _SECTIONS:
        lines = string_lines(text, max(text.find(f'"{key}"'), 0))
        for name in section(manifest, key):
            if re.fullmatch(r"[\w.-]+/[\w.-]+", name):
                found.append(Dependency(f"composer/{name.lower()}", lines.get(name, 1)))
    return found
