"""The packages that a `package.json` asks for.

Invariant: a package has the name under which code imports it, so both meet at one entity.
"""

import json
import re

from theus.languages.manifests import parse_json
from theus.languages.spec import Dependency, ManifestError

DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
# Versions that point at a folder of the repository, not at a published package.
LOCAL_PROTOCOLS = ("workspace:", "file:", "link:", "portal:")

_NAME = re.compile(r"(?:@[\w.-]+/)?\w[\w.-]*|@[\w.-]+/[\w.-]+", re.ASCII)
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[{}\[\]]')


def package_id(name: str) -> str | None:
    """`npm/<name>`, or None if no package can have this name."""
    return f"npm/{name}" if _NAME.fullmatch(name) else None


def read_package_json(text: str) -> list[Dependency]:
    text = text.removeprefix("\ufeff")
    manifest = parse_json(text)
    lines = _key_lines(text)
    found = set()
    for field in DEPENDENCY_FIELDS:
        versions = manifest.get(field) or {}
        if not isinstance(versions, dict):
            raise ManifestError(f'"{field}" is not an object')
        for name, version in versions.items():
            is_local = isinstance(version, str) and version.startswith(LOCAL_PROTOCOLS)
            if not is_local and (package := package_id(name)):
                found.add((lines[field, name], package))
    return [Dependency(package, line) for line, package in sorted(found)]


def _key_lines(text: str) -> dict[tuple[str, str], int]:
    """The line of each second-level key of valid JSON."""
    lines = {}
    depth, line, counted, field = 0, 1, 0, ""
    for token in _TOKEN.finditer(text):
        if not token[1]:
            depth += 1 if token[0] in "{[" else -1
        elif token[2] and depth == 1:
            field = json.loads(token[1])
        elif token[2] and depth == 2:
            line += text.count("\n", counted, token.start())
            counted = token.start()
            lines[field, json.loads(token[1])] = line
    return lines
