"""Put the pieces of code that a template holds on the lines where they stand."""

import re

# Where a piece of code starts in the text, and the code.
Piece = tuple[int, str]

_ATTRIBUTES = r"""(?:[^>"']|"[^"]*+"|'[^']*+')*+"""
# A comment of markup, or an element whose content is no markup.
BLOCK = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(?P<tag>script|style|i18n)(?=[\s>])(?P<options>{_ATTRIBUTES})>"
    r"(?P<code>.*?)(?:</(?P=tag)\s*>|\Z)",
    re.DOTALL | re.IGNORECASE,
)


def blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])


def on_their_lines(text: str, pieces: list[Piece]) -> str:
    written, line, wanted, counted = [], 0, 0, 0
    for start, code in sorted(pieces):
        wanted += text.count("\n", counted, start)
        counted = start
        # A piece that lies inside the one before it was written with that one.
        if wanted >= line:
            written += ["\n" * (wanted - line), code]
            line = wanted + code.count("\n")
    return "".join(written)
