"""Write the lines of a map as text, markdown or xml.

Invariant: as in `formats`, whatever a repository holds stays text.
"""

from collections.abc import Sequence

from theus.model.graph import Node
from theus.render.cards import clipped
from theus.render.formats import (
    Quote,
    code_span,
    markdown_escape,
    safe_lines,
    xml_attributes,
    xml_escape,
)
from theus.repomap.parts import Part
from theus.repomap.repo_graph import MAIN
from theus.text.terminal import counted

_MOST_NEEDS = 3
_PURPOSE_WIDTH = 110


class MapText:
    """Each method returns whole lines. A part is `brief` when room is short."""

    def part(self, part: Part, *, brief: bool) -> str:
        return safe_lines([f"  {_part(part, str, str, brief)}"])

    def file(self, path: str, role: str, rows: Sequence[str]) -> str:
        return safe_lines([path + _marked(role)]) + "".join(rows)

    def symbol(self, node: Node, depth: int, signature: str, doc: str) -> str:
        about = f"  — {doc}" if doc else ""
        return safe_lines([f"{'  ' * depth}{node.start_line} {signature}{about}"])

    def nested(self, note: str, depth: int) -> str:
        return "".join(f"{'  ' * depth}{line}\n" for line in note.rstrip("\n").split("\n"))


class MapMarkdown(MapText):
    def part(self, part: Part, *, brief: bool) -> str:
        return safe_lines([f"- {_part(part, code_span, markdown_escape, brief)}"])

    def file(self, path: str, role: str, rows: Sequence[str]) -> str:
        return safe_lines([f"- {code_span(path)}{_marked(role)}"]) + "".join(rows)

    def symbol(self, node: Node, depth: int, signature: str, doc: str) -> str:
        about = f" — {markdown_escape(doc)}" if doc else ""
        return safe_lines([f"{'  ' * depth}- {node.start_line} {code_span(signature)}{about}"])


class MapXml(MapText):
    def part(self, part: Part, *, brief: bool) -> str:
        attributes = xml_attributes(
            path=part.path,
            role=None if part.role == MAIN else part.role,
            files=part.files,
            lines=part.lines,
            uses=None if brief else _needs(part, str) or None,
        )
        return safe_lines([f"<part{attributes}>{'' if brief else xml_escape(_about(part))}</part>"])

    def file(self, path: str, role: str, rows: Sequence[str]) -> str:
        attributes = xml_attributes(path=path, role=None if role == MAIN else role)
        return safe_lines([f"<file{attributes}>"]) + "".join(rows) + "</file>\n"

    def symbol(self, node: Node, depth: int, signature: str, doc: str) -> str:
        attributes = xml_attributes(
            line=node.start_line, depth=depth if depth > 1 else None, doc=doc or None
        )
        return safe_lines([f"<symbol{attributes}>{xml_escape(signature)}</symbol>"])

    def nested(self, note: str, depth: int) -> str:
        return note


MAP_STYLES = {"text": MapText(), "markdown": MapMarkdown(), "xml": MapXml()}


def _marked(role: str) -> str:
    return "" if role == MAIN else f" ({role})"


def _about(part: Part) -> str:
    if part.purpose:
        stop = "." if part.purpose[-1].isalnum() else ""
        return clipped(part.purpose + stop, _PURPOSE_WIDTH)
    return f"Has {', '.join(part.names)}." if part.names else ""


def _needs(part: Part, quote: Quote) -> str:
    more = len(part.depends_on) - _MOST_NEEDS
    return ", ".join(map(quote, part.depends_on[:_MOST_NEEDS])) + (f" +{more}" if more > 0 else "")


def _part(part: Part, quote: Quote, plain: Quote, brief: bool) -> str:
    role = "" if part.role == MAIN else f"{part.role}: "
    size = (
        f"{quote(part.path)} ({role}{counted(part.files, 'file')}, {counted(part.lines, 'line')})"
    )
    if brief:
        return size
    needs = f"Uses {_needs(part, quote)}" if part.depends_on else ""
    return " ".join(filter(None, [size, plain(_about(part)), needs]))
