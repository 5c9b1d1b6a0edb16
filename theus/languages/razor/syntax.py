"""Read a view as one C# file, with every line where it was.

Its `@code` and `@functions` become a class named after the file, and its expressions statements.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from theus.languages.csharp.syntax import SYNTAX as CSHARP
from theus.languages.embedded import Piece, blanked, on_their_lines

_COMMENT = re.compile(r"@\*.*?(?:\*@|\Z)|@@", re.DOTALL)
_TRANSITION = re.compile(r"(?<![\w@])@(?:await +)?([A-Za-z_]\w*|(?=[({]))")
_BRACKET = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|[(){}\[\]]""")
_MEMBER = re.compile(r"[?!]?\.[A-Za-z_]\w*")
_REST_OF_LINE = re.compile(r"[ \t]*([^\n;]*)")
_HANDLER = re.compile(r'(?::\w+)?="([A-Za-z_][\w.]*)"')
_SPACE = re.compile(r"\s*")
_MARKUP = re.compile(r"^\s*(<\w|@[:<])|@<", re.MULTILINE)
_CONDITIONS = frozenset({"if", "foreach", "for", "while", "lock"})
_DIRECTIVES = frozenset(
    {"page", "layout", "namespace", "inherits", "implements", "attribute", "typeparam", "section"}
    | {"addTagHelper", "removeTagHelper", "rendermode", "else", "try", "do", "switch"}
)


def _as_class(path: str, text: str) -> str:
    name = re.sub(r"\W|^\d", "_", path.rpartition("/")[2].partition(".")[0])
    pieces = _pieces(_COMMENT.sub(blanked, text), name)
    return f"using static {name};" + on_their_lines(text, list(pieces))


def _pieces(text: str, name: str) -> Iterator[Piece]:
    at = 0
    while found := _TRANSITION.search(text, at):
        word, at = found[1], found.end()
        opening = _end_of(_SPACE, text, at)
        if word in ("code", "functions") and text.startswith("{", opening):
            end = _closed(text, opening)
            yield opening, f"partial class {name} {text[opening:end]}"
            at = end
        elif word in ("using", "model", "inject") and not text.startswith("(", opening):
            rest = text[opening : (at := _end_of(_REST_OF_LINE, text, at))].strip()
            # What these files import, every view beside and below them has.
            using = "global using" if name in ("_ViewImports", "_Imports") else "using"
            yield (
                found.start(),
                {"using": f"{using} {rest};", "model": f"{rest} Model;"}.get(word, f"{rest};"),
            )
        elif word in _CONDITIONS and text.startswith("(", opening):
            yield found.start(), f"{word} {text[opening : (at := _closed(text, opening))]};"
        elif not word and text.startswith("{", at):
            if not _MARKUP.search(block := text[at + 1 : _closed(text, at) - 1]):
                yield at, block
                at += len(block)
        elif handler := _HANDLER.match(text, at):
            yield at, f"_ = {handler[1]};"
        elif word not in _DIRECTIVES and not text.startswith(("=", "-", ":"), at):
            start, at = found.start(1), _end_of_expression(text, at)
            yield start, f"_ = {text[start:at]};"


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _end_of_expression(text: str, at: int) -> int:
    while True:
        end = _closed(text, at) if text.startswith(("(", "["), at) else _end_of(_MEMBER, text, at)
        if end == at:
            return at
        at = end


def _closed(text: str, opening: int) -> int:
    """Where the bracket ends, or else the text."""
    depth = 0
    for found in _BRACKET.finditer(text, opening):
        depth += (found[0] in "({[") - (found[0] in ")}]")
        if not depth:
            return found.end()
    return len(text)


SYNTAX = replace(CSHARP, unwrap=_as_class)
