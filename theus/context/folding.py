"""Choose which lines of a symbol's source to keep when not all fit.

Invariant: a kept line that has folded ones after it says so, so no block looks whole that is not.
"""

from collections.abc import Sequence

from theus.model.results import Line

_LONG_QUOTES = ('"""', "'''")
_COMMENTS = ("# ", "//", "/*", "* ", "*/", "-- ")


def by_worth(lines: Sequence[Line]) -> list[Line]:
    """Outer code first, then inner code, then comments and documentation, then blank lines."""
    ranks, open_quote = {}, ""
    for line in lines:
        text = line.text.strip()
        is_prose = bool(open_quote) or f"{text} ".startswith(_COMMENTS + _LONG_QUOTES)
        for quote in (open_quote,) if open_quote else _LONG_QUOTES:
            if text.count(quote) % 2:
                open_quote = "" if open_quote else quote
                break
        indent = len(line.text) - len(line.text.lstrip())
        ranks[line] = not text, is_prose, 0 if is_prose else indent
    return sorted(lines, key=ranks.__getitem__)


def folded(lines: Sequence[Line], kept: Sequence[Line]) -> list[Line]:
    wanted = set(kept)
    shown: list[Line] = []
    is_marked = True
    for line in lines:
        if line in wanted:
            shown.append(line)
            is_marked = not line.text
        elif line.text and not is_marked:
            shown[-1], is_marked = Line(shown[-1].number, f"{shown[-1].text} …"), True
    return shown
