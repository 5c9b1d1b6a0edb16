"""Write the chosen lines of one file as text, markdown or xml.

Invariant: each line of source stands behind its true number, and so stays inside its block. A
row of `…` stands wherever code is left out.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec import Struct

from theus.model.graph import Node
from theus.render.cards import clipped
from theus.render.formats import backticks, code_span, safe_lines, xml_attributes, xml_escape

_WIDTH = 240


class FileSnippet(Struct, frozen=True):
    """`changed` lines are marked. `node` is any node of the file, and `texts` all of its lines."""

    node: Node
    texts: list[str]
    changed: frozenset[int] = frozenset()
    numbers: frozenset[int] = frozenset()
    remarks: tuple[str, ...] = ()


def render_sheet(sheet: FileSnippet, format_name: str) -> str:
    if not sheet.numbers and not sheet.remarks:
        return ""
    rows = "".join(_rows(sheet, format_name == "xml"))
    return _FRAMES[format_name](sheet.node, sheet.remarks, rows)


def _rows(sheet: FileSnippet, is_xml: bool) -> list[str]:
    texts, rows = sheet.texts, []
    for number in sorted(sheet.numbers):
        rows.append(_row(number, texts[number - 1], number in sheet.changed, is_xml))
        following = number + 1
        while following <= len(texts) and not texts[following - 1]:
            following += 1
        if following <= len(texts) and following not in sheet.numbers:
            rows.append("…\n")
    return rows


@lru_cache(maxsize=8192)
def _row(number: int, text: str, is_changed: bool, is_xml: bool) -> str:
    row = f"{number}{'+' if is_changed else ' '} {clipped(text, _WIDTH)}"
    return safe_lines([xml_escape(row) if is_xml else row])


def _text(node: Node, remarks: Sequence[str], rows: str) -> str:
    return safe_lines([f"== {node.path}", *(f"({each})" for each in remarks)]) + rows + "\n"


def _markdown(node: Node, remarks: Sequence[str], rows: str) -> str:
    title = [f"## {code_span(node.path or '')}", *(f"- {code_span(each)}" for each in remarks)]
    fence = backticks(rows, at_least=3)
    code = f"{fence}{node.language or ''}\n{rows}{fence}\n" if rows else ""
    return f"{safe_lines(title)}{code}\n"


def _xml(node: Node, remarks: Sequence[str], rows: str) -> str:
    attributes = xml_attributes(path=node.path, change="; ".join(remarks) or None)
    return f"{safe_lines([f'<file{attributes}>'])}{rows}</file>\n"


_FRAMES: dict[str, Callable[[Node, Sequence[str], str], str]] = {
    "text": _text,
    "markdown": _markdown,
    "xml": _xml,
}
