"""Turn a document's headings into nested section symbols."""

import re

from theus.extract.documentation import shortened, summary
from theus.languages.spec import Section
from theus.model.facts import Symbol
from theus.model.ids import Keys

_MAX_TITLE = 200
_MAX_SUMMARY = 240
# A word, which may be emphasised. Badges, lists and rules start otherwise.
_PROSE = re.compile(r"[*_]{0,2}[^\W_]")


def section_symbols(sections: list[Section], text: str) -> list[Symbol]:
    lines = text.removesuffix("\n").split("\n")
    symbols: list[Symbol] = []
    around: list[tuple[int, int]] = []
    keys = Keys()
    starts = [section.line for section in sections] + [len(lines) + 1]
    for section, following in zip(sections, starts[1:], strict=True):
        while around and around[-1][0] >= section.level:
            around.pop()
        parent = around[-1][1] if around else -1
        title = shortened(section.title, _MAX_TITLE)
        key = keys.take(f"{symbols[parent].key}.{title}" if around else title)
        end = following - 1
        while end > section.line and not lines[end - 1].strip():
            end -= 1
        doc = _first_paragraph(lines[section.line : end], title)
        around.append((section.level, len(symbols)))
        symbols.append(Symbol(key, "section", title, parent, section.line, end, title, doc))
        for _, index in around:
            symbols[index].end_line = end
    return symbols


def interleaved(*outlines: list[Symbol]) -> list[Symbol]:
    """Several outlines of one file as one list in source order, each symbol with its own parent."""
    places = [(which, at) for which, outline in enumerate(outlines) for at in range(len(outline))]
    places.sort(key=lambda place: outlines[place[0]][place[1]].start_line)
    numbers = {place: number for number, place in enumerate(places)}
    for which, at in places:
        symbol = outlines[which][at]
        symbol.parent = numbers.get((which, symbol.parent), -1)
    return [outlines[which][at] for which, at in places]


def _first_paragraph(lines: list[str], title: str) -> str:
    paragraph: list[str] = []
    for line in lines[:40]:
        text = line.strip()
        if (_PROSE.match(text) and text != title) or (paragraph and text):
            paragraph.append(text)
        elif paragraph:
            break
    return shortened(summary(" ".join(paragraph)), _MAX_SUMMARY)
