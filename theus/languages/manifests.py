"""Parse the formats that manifests are written in. Each failure is a `ManifestError`.

Invariant: a manifest is untrusted, so XML that declares entities is refused and none is expanded.
Parsers load on first use, since every command imports this module.
"""

from collections.abc import Callable
from typing import Any

from theus.languages.spec import ManifestError

Settings = dict[str, Any]


def parse_json(text: str) -> Settings:
    import json

    try:
        found = json.loads(text)
    except RecursionError:
        raise ManifestError("JSON nested too deeply") from None
    except ValueError as error:
        raise ManifestError(f"not valid JSON: {error}") from None
    if not isinstance(found, dict):
        raise ManifestError("not a JSON object")
    return found


def parse_toml(text: str) -> Settings:
    from theus.text.toml import read_toml

    try:
        return read_toml(text)
    except ValueError as error:
        raise ManifestError(f"not valid TOML: {error}") from None


def parse_xml(
    text: str,
    start: Callable[[str, dict[str, str], int], None],
    end: Callable[[str], None] | None = None,
    characters: Callable[[str], None] | None = None,
) -> None:
    """`start` is given each element's tag, attributes and line."""
    from xml.parsers import expat

    def refuse(*arguments: object) -> None:
        raise ManifestError("it declares XML entities")

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = lambda tag, given: start(tag, given, parser.CurrentLineNumber)
    parser.EndElementHandler, parser.CharacterDataHandler = end, characters
    parser.EntityDeclHandler = refuse
    try:
        parser.Parse(text.encode(), True)
    except expat.ExpatError as error:
        raise ManifestError(f"not valid XML: {error}") from None


def section(settings: object, *keys: str) -> Settings:
    """The table under these keys. Anything else counts as an empty one."""
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings if isinstance(settings, dict) else {}
