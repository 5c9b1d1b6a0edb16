"""The markdown format: the text format's layout, with code in spans and fences."""

import re
from collections.abc import Sequence

from theus.model.graph import Node
from theus.render.base import lines_of, more_notes, numbered, safe_lines
from theus.render.cards import Card, FileSnippet, NoteCard
from theus.render.text import Text


class Markdown(Text):
    # A link's own marker keeps it out of the list of the card above.
    _HEADING, _ITEM, _LINK, _SPACE = "### ", "- ", "* ", " "

    def remark(self, words: str) -> str:
        return safe_lines([f"> {words}"])

    def sentence(self, words: str) -> str:
        return safe_lines(["", self._words(words), ""])

    def card(self, card: Card) -> str:
        node = card.node
        lines = [f"## {self._title(node)}"]
        if code := list(filter(None, [card.signature, card.doc, *numbered(card.lines)])):
            lines += self._block(code, node.language or "")
        lines += (f"- {self._relation(links, node)}" for links in card.links)
        if card.why:
            lines.append(f"- {self._name(card.why)}")
        lines += (line for note in card.notes for line in self._note(note))
        if card.more_notes:
            lines.append(f"- {more_notes(card)}")
        return safe_lines([*lines, ""])

    def entry(self, node: Node, depth: int, text: str, doc: str = "", *, top: bool = False) -> str:
        about = f" — {self._words(doc)}" if doc else ""
        return safe_lines([f"{'  ' * (depth - top)}- {node.start_line} {self._name(text)}{about}"])

    def snippet(self, snippet: FileSnippet) -> str:
        node, rows = snippet.node, self._snippet_rows(snippet)
        remarks = (f"- {self._name(each)}" for each in snippet.remarks)
        fence = _backticks(rows, at_least=3)
        code = f"{fence}{node.language or ''}\n{rows}{fence}\n" if rows else ""
        return f"{safe_lines([f'## {self._name(str(node.path))}', *remarks])}{code}\n"

    def quoted(self, text: str) -> str:
        return text and safe_lines(f"  {line}".rstrip() for line in self._block(lines_of(text)))

    def _name(self, name: str) -> str:
        ticks = _backticks(name, at_least=1)
        return f"{ticks} {name} {ticks}" if "`" in name or not name else f"`{name}`"

    def _words(self, words: str) -> str:
        return re.sub(r"[\\`*\[\]<&]", r"\\\g<0>", words).replace("__", "\\_\\_")

    def _site(self, text: str) -> str:
        return f"  - {self._name(text)}"

    def _block(self, lines: Sequence[str], language: str = "") -> list[str]:
        fence = _backticks("\n".join(lines), at_least=3)
        return [fence + language, *lines, fence]

    def _note(self, note: NoteCard, *, alone: bool = False) -> list[str]:
        # Its own marker keeps it out of the list of the card above.
        return self._note_around(note, "+ " if alone else "- ", self._block(note.text.split("\n")))


def _backticks(text: str, at_least: int) -> str:
    """A run longer than any in `text`."""
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])
