import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple
from xml.parsers import expat

from theus.entities.classes import classes_of, methods_of, place_of
from theus.entities.facts import At
from theus.entities.source import Code, Source
from theus.entities.tables.facts import Mapper
from theus.frameworks.sql.readers import note
from theus.frameworks.sql.statements import Statement
from theus.frameworks.sql.tokens import Token, statements

_STATEMENTS = ("select", "insert", "update", "delete")
_PACKAGE = re.compile(r"(?m)^package ([\w.]+)")
_VALUE = re.compile(r"#\{[^{}]*\}")
_MAX_INCLUDES, _MAX_PIECES = 8, 20_000


class _Piece(NamedTuple):
    """Some text, or else the id of a fragment that is included."""

    line: int
    text: str
    included: str = ""


def read_code(file: Code) -> None:
    package = _PACKAGE.search(file.text)
    for draft in classes_of(file):
        if draft.kind == "interface" and package:
            methods = {each.name: place_of(each) for each in methods_of(file, draft)}
            file.add(Mapper(f"{package[1]}.{draft.key}", methods))


def read(file: Source) -> None:
    mapper = _Mapper()
    try:
        mapper.parser.Parse(file.text.lstrip(), True)
    except expat.ExpatError as error:
        file.lose(f"its statements are read only up to an error in the XML ({error})")
    above = file.text[: -len(file.text.lstrip())].count("\n")
    for (tag, name), own in mapper.elements.items() if mapper.namespace else ():
        if tag in _STATEMENTS:
            pieces = list(islice(mapper.expanded(own, 0), _MAX_PIECES))
            _statement(file, pieces, f"{mapper.namespace}.{name}", above)


def _statement(file: Source, pieces: list[_Piece], method: str, above: int) -> None:
    texts = [_VALUE.sub("?", piece.text) for piece in pieces]
    ends = list(accumulate(map(len, texts)))

    def locate(first: Token, last: Token) -> At:
        return At("", *(above + pieces[bisect_right(ends, t.start)].line for t in (first, last)))

    for tokens in statements("".join(texts)):
        note(file, Statement(tokens), locate, set(), method=method)


class _Mapper:
    def __init__(self) -> None:
        self.namespace = ""
        self.elements: dict[tuple[str, str], list[_Piece]] = {}
        self._open: list[tuple[list[_Piece], str]] = [([], "")]
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text

    def expanded(self, pieces: list[_Piece], depth: int) -> Iterator[_Piece]:
        for piece in pieces:
            yield piece
            name = piece.included.removeprefix(f"{self.namespace}.")
            if name and depth < _MAX_INCLUDES:
                yield from self.expanded(self.elements.get(("sql", name), []), depth + 1)

    def _start(self, tag: str, given: dict[str, str]) -> None:
        pieces = self._open[-1][0]
        if tag == "mapper":
            self.namespace = given.get("namespace", "")
        elif tag in (*_STATEMENTS, "sql"):
            pieces = self.elements.setdefault((tag, given.get("id", "")), [])
        elif tag in ("selectKey", "resultMap"):
            pieces = []
        self._open.append((pieces, given.get("suffix") or given.get("close", "")))
        opening = tag if tag in ("where", "set") else given.get("prefix") or given.get("open", "")
        pieces.append(_Piece(self.parser.CurrentLineNumber, f" {opening} ", given.get("refid", "")))

    def _end(self, tag: str) -> None:
        pieces, closing = self._open.pop()
        pieces.append(_Piece(self.parser.CurrentLineNumber, f" {closing} "))

    def _text(self, text: str) -> None:
        self._open[-1][0].append(_Piece(self.parser.CurrentLineNumber, text))
