"""Make untrusted text safe to print.

Invariant: what comes out holds nothing that a terminal obeys, that reorders or hides text, or
that XML forbids. Each such character is spelled out, so none is lost silently.
"""

import json
import re
from collections.abc import Sequence

from theus.model.paths import from_disk, shown

_UNSAFE = re.compile(
    "["
    "\x00-\x08\x0b-\x1f\x7f-\x9f"  # controls, but for tab and line feed
    "\u2028-\u202e\u2066-\u2069"  # line separators and bidirectional overrides
    "\ud800-\udfff\ufffe\uffff"  # not characters
    "\U000e0000-\U000e007f"  # tags: invisible to a person, legible to a model
    "]"
)


def printable(text: str) -> str:
    """`text` with its tabs and line feeds, and each unsafe character as an escape like `\\x1b`."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), _legible(text))


def printable_line(text: str) -> str:
    """The same, on one line: a file's name cannot pose as a further result."""
    return printable(text).replace("\n", "\\n")


def printable_json(document: str) -> str:
    """The same for encoded JSON, by escapes that a JSON reader undoes."""
    return _UNSAFE.sub(lambda found: json.dumps(found[0])[1:-1], _legible(document))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _legible(text: str) -> str:
    """A path's undecodable bytes as `%XX`, whether it is in our inner form or as `os` gave it."""
    return shown(from_disk(shown(text)))


def listed(names: Sequence[str], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(names[:most]) + more
