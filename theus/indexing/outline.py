"""The nodes of one file, and the edges that say which holds which."""

from collections.abc import Sequence

from theus.model.facts import FileFacts
from theus.model.graph import Edge, Node
from theus.model.ids import file_id, symbol_id
from theus.model.paths import shown


def file_nodes(
    path: str, text: str, facts: FileFacts, kind: str, language: str | None
) -> list[Node]:
    """The file's node, then its symbols in source order."""
    place = shown(path)
    last_line = text.count("\n") + (not text.endswith("\n"))
    label = place.rpartition("/")[2]
    head = Node(file_id(path), "file", kind, label, place, 1, last_line, language, "", facts.doc)
    return [head] + [
        Node(
            id=symbol_id(path, symbol.key),
            type="symbol",
            kind=symbol.kind,
            label=symbol.label,
            path=place,
            start_line=symbol.start_line,
            end_line=symbol.end_line,
            language=language,
            signature=symbol.signature,
            doc=symbol.doc,
        )
        for symbol in facts.symbols
    ]


def outline_edges(path: str, outline: Sequence[tuple[str, int]]) -> list[Edge]:
    """`outline` holds each symbol's key and the index of its parent, or -1."""
    head = file_id(path)
    ids = [symbol_id(path, key) for key, _ in outline]
    return [
        Edge(head, member, "defines") if parent < 0 else Edge(ids[parent], member, "contains")
        for member, (_, parent) in zip(ids, outline, strict=True)
    ]
