"""Choose which lines of a symbol's source to keep when not all fit.

Invariant: a kept line that has folded ones after it says so, so no block looks whole that is not.
"""

from collections.abc import Sequence

from theus.model.results import Line

_LONG_QUOTES = ('"""', "'''")
_COMMENTS = ("# ", "//", "/*", "* ", "*/", "-- ")


def by_worth(lines: Sequence[Line]) -> list[Line]:
    """Outer code first, then inner code, then comments and documentation, then blank lines."""
    prose = prose_in(lines)

    def rank(line: Line) -> tuple[bool, bool, int]:
        return not line.text.strip(), line in prose, 0 if line in prose else indent_of(line.text)

    return sorted(lines, key=rank)


def prose_in(lines: Sequence[Line]) -> set[Line]:
    """The comments and documentation among consecutive lines, as far as text alone tells."""
    prose, open_quote = set(), ""
    for line in lines:
        text = line.text.strip()
        if open_quote or f"{text} ".startswith(_COMMENTS + _LONG_QUOTES):
            prose.add(line)
        for quote in (open_quote,) if open_quote else _LONG_QUOTES:
            if text.count(quote) % 2:
                open_quote = "" if open_quote else quote
                break
    return prose


def is_comment(text: str) -> bool:
    # Alone, a docstring's quotes do not tell whether they open or close it.
    return f"{text.strip()} ".startswith(_COMMENTS)


def indent_of(text: str) -> int:
    return len(text) - len(text.lstrip())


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
