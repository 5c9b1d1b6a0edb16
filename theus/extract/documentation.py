"""A definition's signature and documentation, as short plain text."""

import re

from tree_sitter import Node

from theus.extract.scopes import DraftDeclaration
from theus.languages.syntax import LoweringContext

_MAX_SIGNATURE, _MAX_VALUE_SIGNATURE, _MAX_DOC = 300, 120, 600
_MARKERS = re.compile(r"^\s*(?:/\*+!?|//[/!]*|#+:?|--+\s?[|^]?|\{-\|?|\*+(?!/))?|(?:\*+/|-\})\s*$")
_PADDING = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")
_LINE_COMMENT = re.compile(r"""(?<=\s)(?://|#) [^\n"']*(?=\n)|(?<=\s)/\*\*\s(?s:.*?)\*/""")
_LEGAL = re.compile(r"copyright|licen[sc]e|spdx|^!|coding[:=]", re.IGNORECASE)
_LEADING_ANNOTATIONS = re.compile(
    r"^(?:@(?!interface\b)[\w.]+(?:\([^()]*\))? |#\[(?:[^\[\]]|\[[^\[\]]*\])*\] )+(?=\w)"
)


def signature(draft: DraftDeclaration, source: bytes, start: int) -> str:
    end = draft.body.start_byte if draft.body else draft.node.end_byte
    whole = draft.body is not None or "prototype" in draft.settings
    limit = _MAX_SIGNATURE if whole else _MAX_VALUE_SIGNATURE
    text = source[start : min(end, start + 8 * limit)].decode(errors="ignore")
    if draft.body and ("#" in text or "/" in text or "--" in text):
        end = min(_header_end(draft.body), start + 8 * limit)
        text = source[start:end].decode(errors="ignore")
    if "\n" in (text := text.rstrip()):
        text = _on_one_line(text) if whole else text.partition("\n")[0]
    if text.startswith(("@", "#[")):
        text = _LEADING_ANNOTATIONS.sub("", text)
    return shortened(text.rstrip(" \t:;{"), limit)


def _on_one_line(text: str) -> str:
    return _PADDING.sub("", " ".join(_LINE_COMMENT.sub("", text).split()))


def _header_end(body: Node) -> int:
    """Comments between a header and its body are part of neither."""
    before = body.prev_sibling
    while before and before.is_extra:
        before = before.prev_sibling
    return before.end_byte if before else body.start_byte


def summary(text: str) -> str:
    return shortened(" ".join(text[: 8 * _MAX_DOC].split()), _MAX_DOC)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


class Comments:
    """The comments that stand on lines of their own."""

    def __init__(self, nodes: list[Node], source: bytes, lowering: LoweringContext) -> None:
        self._source, self._lowering = source, lowering
        self._by_last_row: dict[int, Node] = {}
        for node in nodes:
            row, column = node.end_point
            self._by_last_row[row if column else row - 1] = node

    def above(self, row: int) -> str:
        if row - 1 not in self._by_last_row:
            return ""
        block: list[Node] = []
        while (node := self._by_last_row.get(row - 1)) and self._stands_alone(node):
            block.append(node)
            row = node.start_point[0]
        return self._plain(block[::-1]) if block else ""

    def heading(self, first_code_row: int) -> str:
        """The file's opening comment, unless it is a legal notice or belongs to the code."""
        for row in sorted(row for row in self._by_last_row if row < first_code_row - 1):
            follows = self._by_last_row.get(row + 1)
            if not follows and (text := self.above(row + 1)) and not _LEGAL.search(text):
                return text
        return ""

    def _stands_alone(self, node: Node) -> bool:
        start = node.start_byte
        return not self._source[start - node.start_point[1] : start].strip()

    def _plain(self, block: list[Node]) -> str:
        text = "\n".join(self._lowering.text(node) for node in block[:100])[: 8 * _MAX_DOC]
        return summary(" ".join(_MARKERS.sub("", line) for line in text.split("\n")))
