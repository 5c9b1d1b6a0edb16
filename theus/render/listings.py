"""Write lists of nodes, each with the lines that link it, as text, markdown or xml.

Invariant: as in `formats`, whatever a repository holds stays text.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from msgspec import Struct

from theus.model.graph import Node
from theus.model.results import Line
from theus.render.cards import name_of, place_of
from theus.render.formats import (
    Quote,
    backticks,
    code_span,
    markdown_escape,
    numbered,
    safe_lines,
    title_of,
    xml_attributes,
    xml_element,
    xml_escape,
)
from theus.text.terminal import counted


class Row(Struct, frozen=True):
    """`marks` say how the node is linked, and `code` is lines of source behind their places."""

    node: Node
    marks: Sequence[str] = ()
    code: Sequence[tuple[str, str]] = ()


class Listing(ABC):
    """Each method returns whole lines. `name` is a section's, in Theus's own words."""

    @abstractmethod
    def row(self, row: Row) -> str: ...

    @abstractmethod
    def section(self, name: str, total: int, rows: Sequence[str]) -> str:
        """`rows` are the rendered ones among `total`."""

    @abstractmethod
    def entry(self, node: Node, depth: int, text: str) -> str:
        """One row of an outline of the file at hand."""

    @abstractmethod
    def source(self, language: str, lines: Sequence[Line], folded: int) -> str: ...

    @abstractmethod
    def sentence(self, words: str) -> str:
        """One line, which may hold names from the repository."""


class TextListing(Listing):
    def row(self, row: Row) -> str:
        title = f"  {_named(row.node, str, gap='  ')}"
        marks = f"  ({'; '.join(row.marks)})" if row.marks else ""
        return safe_lines(
            [title + marks, *(f"      {at}  {text}".rstrip() for at, text in row.code)]
        )

    def section(self, name: str, total: int, rows: Sequence[str]) -> str:
        return f"\n{_heading(name, total, len(rows))}\n{''.join(rows)}"

    def entry(self, node: Node, depth: int, text: str) -> str:
        return safe_lines([f"{node.start_line:>6}{'  ' * depth}{text}"])

    def source(self, language: str, lines: Sequence[Line], folded: int) -> str:
        return safe_lines(f"  {line}" for line in (*numbered(lines), *_folded(folded)))

    def sentence(self, words: str) -> str:
        return safe_lines([words])


class MarkdownListing(Listing):
    def row(self, row: Row) -> str:
        marks = f" ({markdown_escape('; '.join(row.marks))})" if row.marks else ""
        code = (f"  - {code_span(f'{at}  {text}'.rstrip())}" for at, text in row.code)
        return safe_lines([f"- {_named(row.node, code_span, gap=' ')}{marks}", *code])

    def section(self, name: str, total: int, rows: Sequence[str]) -> str:
        return f"\n### {_heading(name, total, len(rows))}\n{''.join(rows)}"

    def entry(self, node: Node, depth: int, text: str) -> str:
        return safe_lines([f"{'  ' * (depth - 1)}- {node.start_line} {code_span(text)}"])

    def source(self, language: str, lines: Sequence[Line], folded: int) -> str:
        code = [*numbered(lines), *_folded(folded)]
        fence = backticks("\n".join(code), at_least=3)
        return safe_lines([fence + language, *code, fence])

    def sentence(self, words: str) -> str:
        return safe_lines(["", markdown_escape(words), ""])


class XmlListing(Listing):
    def row(self, row: Row) -> str:
        node = row.node
        opening = "<result" + xml_attributes(
            path=node.path,
            line=node.start_line,
            kind=node.kind,
            name=name_of(node),
            how="; ".join(row.marks) or None,
        )
        code = [f"<site{xml_attributes(at=at)}>{xml_escape(text)}</site>" for at, text in row.code]
        return safe_lines([f"{opening}>", *code, "</result>"] if code else [f"{opening}/>"])

    def section(self, name: str, total: int, rows: Sequence[str]) -> str:
        attributes = xml_attributes(count=total, shown=len(rows) if len(rows) < total else None)
        return f"<{name}{attributes}>\n{''.join(rows)}</{name}>\n"

    def entry(self, node: Node, depth: int, text: str) -> str:
        attributes = xml_attributes(line=node.start_line, depth=depth if depth > 1 else None)
        return safe_lines([f"<symbol{attributes}>{xml_escape(text)}</symbol>"])

    def source(self, language: str, lines: Sequence[Line], folded: int) -> str:
        opening = f"<code{xml_attributes(folded=folded or None)}>"
        return safe_lines([opening, *map(xml_escape, numbered(lines)), "</code>"])

    def sentence(self, words: str) -> str:
        return safe_lines([xml_element("remark", words)])


LISTINGS: dict[str, Listing] = {
    "text": TextListing(),
    "markdown": MarkdownListing(),
    "xml": XmlListing(),
}


def _named(node: Node, quote: Quote, *, gap: str) -> str:
    if node.type == "file":
        return quote(node.path or node.label)
    return (quote(place_of(node)) + gap if node.path else "") + title_of(node, quote)


def _heading(name: str, total: int, shown: int) -> str:
    size = f"{shown:,} of {total:,}" if shown < total else f"{total:,}"
    return f"{name.replace('_', ' ').capitalize()} ({size})"


def _folded(count: int) -> list[str]:
    return [f"… {counted(count, 'line')} folded"] if count else []
