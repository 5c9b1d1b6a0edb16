"""Make untrusted text safe to print.

Invariant: what comes out holds nothing that a terminal obeys, that reorders or hides text, or
that XML forbids. Each such character is spelled out, so none is lost silently.
"""

import re

_UNSAFE = (
    "\x00-\x08\x0b-\x1f\x7f-\x9f"  # controls, but for tab and line feed
    "\u2028-\u202e\u2066-\u2069"  # line separators and bidirectional overrides
    "\ud800-\udfff\ufffe\uffff"  # not characters
    "\U000e0000-\U000e007f"  # tags: invisible to a person, legible to a model
)
_IN_TEXT = re.compile(f"[{_UNSAFE}]")
_IN_LINE = re.compile(f"[\n{_UNSAFE}]")


def printable(text: str) -> str:
    """`text` with its tabs and line feeds, and each unsafe character as an escape like `\\x1b`."""
    return _IN_TEXT.sub(_spell, text)


def printable_line(text: str) -> str:
    """The same, on one line: a file's name cannot pose as a further result."""
    return _IN_LINE.sub(_spell, text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _spell(found: re.Match[str]) -> str:
    return found[0].encode("unicode_escape").decode()
