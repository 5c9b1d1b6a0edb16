"""Cut SQL of any dialect into statements of tokens. Comments and the insides of values go."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

# Around the number of a ref, in place of a piece of a string that its file does not spell.
OPEN, CLOSE = "\ue000", "\ue001"
NAME, VALUE, MARK = "name", "value", "mark"

_SPLICE = rf"{OPEN}\d+{CLOSE}|\{{\{{[^{{}}]{{0,200}}\}}\}}|[$#]?\{{[^{{}}\n]{{0,80}}\}}"
_BLANK = rf"{_SPLICE}|%(?:\(\w+\))?[sdvqIL]"
BLANK = re.compile(_BLANK)
_QUOTED = r'"[^"\n]{1,200}"|`[^`\n]{1,200}`|\[[^\[\]\n]{1,200}\]'
_PART = rf"(?:{_QUOTED}|(?:[^\W\d]|{_BLANK})(?:[\w$]|{_BLANK})*+)"
_SKIPPED = (
    r"--[^\n]*|/\*.*?(?:\*/|\Z)|\{[%#].*?(?:[%#]\}|\Z)|(?<![^\n])#[ #][^\n]*|\$\w*\$"
    r"|(?<=FROM stdin);.*?(?:\n\\\.|\Z)"
)
_OPENERS = frozenset(("CREATE", "ALTER", "GO", "GRANT", "REVOKE"))
# Queries over objects name classes that are spelled so.
_CLASS_NAMES = frozenset(("Order", "Group"))
_BY = re.compile(r"\s+by\b", re.IGNORECASE)


class Token(NamedTuple):
    kind: str
    text: str
    # In capitals, to compare with keywords. A quoted name keeps its quotes, and so is none.
    word: str
    start: int


END = Token(MARK, "", "", 0)


@cache
def _pattern(has_escapes: bool) -> re.Pattern[str]:
    text = r"'(?:[^'\\]|\\.|'')*+'?" if has_escapes else r"[Ee]'(?:[^'\\]|\\.)*+'|'(?:[^']|'')*+'?"
    return re.compile(
        rf"{_SKIPPED}|(?P<value>{text}|\d[\w.]*|[:@$#]\w+|\?\d*)"
        rf"|(?P<name>{_PART}(?:\.\.?{_PART})*+)|(?P<mark>\S)",
        re.DOTALL,
    )


def statements(text: str) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    # The dialect that quotes names with backticks is the one that escapes with backslashes.
    for found in _pattern(bool(re.search(r"(?i:table|into|from|exists) `", text))).finditer(text):
        kind, written = found.lastgroup, found[0]
        word = written.upper() if kind else written[0]
        if written in _CLASS_NAMES and not _BY.match(text, found.end()):
            word = written
        if word == ";" or (word in _OPENERS and _starts_line(text, found.start(), tokens)):
            if tokens:
                yield tokens
            tokens = []
        if kind and word not in (";", "GO"):
            tokens.append(Token(kind, written, word, found.start()))
    if tokens:
        yield tokens


def _starts_line(text: str, start: int, before: list[Token]) -> bool:
    """Some dialects need no semicolon. `ALTER` may also go on with the statement before it."""
    if not before or (before[0].word == "ALTER" and text[start : start + 5].upper() == "ALTER"):
        return False
    return before[-1].word in ("BEGIN", "THEN") or "\n" in text[before[-1].start : start]
