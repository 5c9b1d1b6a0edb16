"""Parse a manifest that is written in XML.

Invariant: a manifest is untrusted, so one that declares entities is refused and none is expanded.
"""

from collections.abc import Callable

from theus.languages.spec import ManifestError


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
