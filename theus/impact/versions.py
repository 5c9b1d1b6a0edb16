"""A worker's job: split one version of a file into the code that each of its nodes owns.

Invariant: a line belongs to the innermost symbols around it, else to the file. Comments and blank
lines belong to nothing, so editing them changes no node.
"""

import re

from msgspec import Struct, msgpack

from theus.extract.facts import extract
from theus.frameworks.inspection import Inspection
from theus.indexing.outline import file_nodes
from theus.languages.registry import file_kind, language_of
from theus.languages.spec import Language
from theus.model.declarations import FUNCTION_KINDS, VARIABLE_KINDS
from theus.model.facts import FileFacts
from theus.model.graph import Node
from theus.model.results import Line

# Comments that tools obey, such as `//tool:option`, `#!` and `@tool-environment`.
_DIRECTIVE = re.compile(rb"\A(//\w+:\w|#!)|@(jsx|\w+-environment)")
_LITERAL = re.compile("string|template|text_block|heredoc")


class Version(Struct):
    """`nodes` begins with the file, and `code` has the lines of each in turn."""

    nodes: list[Node]
    code: list[list[Line]]
    import_lines: set[int]
    facts: FileFacts


def version_task(data: bytes) -> bytes:
    path, text, assigned = msgpack.decode(data, type=tuple[str, str, str])
    language = language_of(path, text, assigned)
    facts = extract(path, text, language, Inspection(path, text, language))
    nodes = file_nodes(
        path, text, facts, file_kind(path, language), language.name if language else None
    )
    lines, imports = _code_lines(text, language)
    owners: dict[int, list[int]] = {}
    for index, node in enumerate(nodes[1:], start=1):
        for number in range(node.start_line or 1, (node.end_line or 0) + 1):
            # A line on which an outer symbol starts is that symbol's too.
            around = owners.get(number, [])
            shared = [
                i for i in around if number == nodes[i].start_line or _is_flat(nodes[i], node)
            ]
            owners[number] = [*shared, index]
    code: list[list[Line]] = [[] for _ in nodes]
    for line in lines:
        for index in owners.get(line.number, [0]):
            code[index].append(line)
    return msgpack.encode(Version(nodes, code, imports, facts))


def _is_flat(outer: Node, inner: Node) -> bool:
    """A field that a method assigns takes no line away from that method."""
    return inner.kind in VARIABLE_KINDS and outer.kind in FUNCTION_KINDS


def _code_lines(text: str, language: Language | None) -> tuple[list[Line], set[int]]:
    """The lines that hold code, less their comments, and the numbers of those that import."""
    if not language or not language.syntax:
        return [Line(*each) for each in enumerate(text.split("\n"), start=1)], set()
    from theus.extract.grammar import parse

    source = text.encode()
    parsed = parse(language.syntax(), source)
    pieces, at = [], 0
    for start, end in sorted(node.byte_range for node in parsed.nodes("comment")):
        if start >= at and not _DIRECTIVE.search(source[start:end]):
            pieces += [source[at:start], b"\n" * source.count(b"\n", start, end)]
            at = end
    lines = []
    for row, line in enumerate(b"".join([*pieces, source[at:]]).decode().split("\n")):
        if not line or line[-1].isspace():
            end_of_line = (row, len(line.encode()))
            around = parsed.root.descendant_for_point_range(end_of_line, (row + 1, 0))
            if not (around and _LITERAL.search(around.type)) and not (line := line.rstrip()):
                continue
        lines.append(Line(row + 1, line))
    imports = {
        row + 1
        for statement in parsed.root.named_children
        if "import" in statement.type
        for row in range(statement.start_point[0], statement.end_point[0] + 1)
    }
    return lines, imports
