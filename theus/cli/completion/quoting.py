"""Read a half-typed command line, and spell a name so that bash reads it back as text.

Invariant: nothing is expanded or run. Unlike `shlex`, this says which quote is still open.
"""

import re
import shlex
from typing import NamedTuple

_PIECE = re.compile(
    r"""(?P<gap>\s+) | \\\n | \\(?P<escaped>.?) | (?P<plain>[^\s\\'"]+)
    | '(?P<single>[^']*)(?P<single_end>'?) | "(?P<double>(?:\\.?|[^"\\])*)(?P<double_end>"?)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPED_IN_DOUBLE = re.compile(r"""\\([$`"\\]|$)""")
_FISH_PIECE = re.compile(r"""\\.|"(?:\\.|[^"\\])*"?|'((?:\\.|[^'\\])*)'?""", re.DOTALL)
_SPECIAL = re.compile(r"[^\w./:,+%\-\x80-\U0010ffff]")


class CommandLine(NamedTuple):
    # The last one is the word being typed, and may be empty.
    words: list[str]
    open_quote: str


def read_line(text: str) -> CommandLine:
    words, quote = [""], ""
    for piece in _PIECE.finditer(text.lstrip()):
        quote = "'" if piece["single_end"] == "" else '"' if piece["double_end"] == "" else ""
        if piece["gap"]:
            words.append("")
        elif piece["double"]:
            words[-1] += _ESCAPED_IN_DOUBLE.sub(r"\1", piece["double"])
        else:
            words[-1] += piece["escaped"] or piece["plain"] or piece["single"] or ""
    return CommandLine(words, quote)


def from_fish(text: str) -> str:
    """The line as other shells spell it: only fish has escapes inside single quotes."""

    def respelled(piece: re.Match[str]) -> str:
        if piece[1] is None:
            return piece[0]
        return shlex.quote(re.sub(r"\\(['\\])", r"\1", piece[1]))

    return _FISH_PIECE.sub(respelled, text)


def for_bash(text: str, open_quote: str) -> str:
    """`text` as it goes on after `open_quote`, which readline closes."""
    if not open_quote:
        return _SPECIAL.sub(r"\\\g<0>", text)
    if open_quote == "'":
        text = text.replace("'", r"'\''")
    else:
        # No backslash keeps history expansion out of double quotes.
        text = re.sub(r"""[$`"\\]""", r"\\\g<0>", text).replace("!", r'"\!"')
    # Readline takes a quote at either end for the opening or the closing one.
    start = open_quote if text.startswith(open_quote) else ""
    return start + text + (open_quote if text.endswith(open_quote) else "")
