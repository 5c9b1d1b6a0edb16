"""What every output format can write, and the wording that the formats share.

Invariant: whatever a repository or a conversation holds stays text. It cannot close a fence or an
element, start a line of its own, or reach a terminal as an escape code.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache

from theus.model.graph import Node
from theus.model.history import CommitInfo
from theus.model.results import Line
from theus.render.cards import (
    Card,
    FileSnippet,
    FolderCard,
    Links,
    NoteCard,
    Row,
    clipped,
    name_of,
    place_of,
)
from theus.text.terminal import counted, printable_line


class Format(ABC):
    """Each public method returns whole lines. A `name`, `tag` or `title` is Theus's own words."""

    # The empty line that sets a remark off, where the format is read by people.
    gap = "\n"

    def document(self, blocks: Iterable[str]) -> str:
        return "".join(blocks)

    @abstractmethod
    def remark(self, words: str) -> str:
        """One line in Theus's own words, which may follow the document."""

    @abstractmethod
    def sentence(self, words: str) -> str:
        """One line, which may hold names from the repository."""

    @abstractmethod
    def card(self, card: Card) -> str: ...

    @abstractmethod
    def note(self, note: NoteCard, depth: int = 0) -> str:
        """A note that stands alone, or at some `depth` of an outline."""

    @abstractmethod
    def link(self, source: Node, verb: str, target: Node) -> str: ...

    @abstractmethod
    def commit(self, commit: CommitInfo) -> str: ...

    @abstractmethod
    def row(self, row: Row) -> str: ...

    @abstractmethod
    def listing(self, name: str, total: int, rows: Sequence[str]) -> str:
        """`rows` are the written ones among `total`."""

    @abstractmethod
    def outline(self, path: str, role: str, entries: Sequence[str]) -> str: ...

    @abstractmethod
    def entry(self, node: Node, depth: int, text: str, doc: str = "", *, top: bool = False) -> str:
        """A symbol in an outline. With `top`, no row of its file stands above it."""

    @abstractmethod
    def folder(self, folder: FolderCard) -> str: ...

    @abstractmethod
    def source(self, language: str, lines: Sequence[Line], folded: int) -> str: ...

    @abstractmethod
    def snippet(self, snippet: FileSnippet) -> str: ...

    @abstractmethod
    def places(self, places: Sequence[tuple[str, str]]) -> str:
        """Where to read on: each place as `show` takes it, and the name of what is there."""

    @abstractmethod
    def section(self, tag: str, title: str, body: str, **attributes: str | None) -> str:
        """A part of a package. `body` is whole lines, already safe; without one there is none."""

    @abstractmethod
    def quoted(self, text: str) -> str:
        """Someone else's words inside a section."""

    @abstractmethod
    def labelled(self, tag: str, title: str, text: str, **attributes: str) -> str:
        """The same, under a label."""

    @abstractmethod
    def heading(self, title: str) -> str:
        """For blocks that need no section around them."""

    def _name(self, name: str) -> str:
        """A name from the repository, set off from Theus's words."""
        return name

    def _code(self, text: str) -> str:
        """Source, safe inside a block of it."""
        return text

    def _mention(self, node: Node, beside: Node | None = None) -> str:
        if node.path is None:
            return f"{node.kind} {self._name(node.label)}"
        if node.type == "file":
            return self._name(node.path)
        is_near = beside is not None and beside.path == node.path
        place = f"line {node.start_line}" if is_near else self._name(place_of(node))
        return f"{self._name(name_of(node))} ({place})"

    def _relation(self, links: Links, subject: Node) -> str:
        more = f" and {links.more} more" if links.more else ""
        return f"{links.verb} {', '.join(self._mention(n, subject) for n in links.nodes)}{more}"

    def _uses(self, folder: FolderCard) -> str:
        more = f" +{folder.more_uses}" if folder.more_uses else ""
        return ", ".join(map(self._name, folder.uses)) + more

    def _snippet_rows(self, snippet: FileSnippet) -> str:
        """Each line stands behind its true number, and a row of `…` wherever code is left out."""
        texts, rows = snippet.texts, list[str]()
        places = snippet.numbers | snippet.removed.keys()
        for number in sorted(places):
            gone = snippet.removed.get(number, ())
            rows += (_row(self, " " * len(str(number)) + "-", text, snippet.width) for text in gone)
            if number in snippet.numbers:
                mark = "+" if number in snippet.changed else " "
                # A clipped line must not pass for the line itself.
                mark = "~" if len(texts[number - 1]) > snippet.width else mark
                rows.append(_row(self, f"{number}{mark}", texts[number - 1], snippet.width))
                number += 1
            while number <= len(texts) and not texts[number - 1]:
                number += 1
            is_next = number in snippet.numbers or (number in places and not gone)
            if number <= len(texts) and not is_next:
                rows.append("…\n")
        return "".join(rows)


@lru_cache(maxsize=8192)
def _row(style: Format, margin: str, text: str, width: int) -> str:
    return safe_lines([style._code(f"{margin} {clipped(text, width)}")])


def safe_lines(lines: Iterable[str]) -> str:
    return "".join(f"{printable_line(line)}\n" for line in lines)


def lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n") if text else []


def numbered(lines: Sequence[Line]) -> list[str]:
    """The lines behind their numbers, without the indentation that they share."""
    texts = [line.text.rstrip() for line in lines]
    indent = min((len(text) - len(text.lstrip()) for text in texts if text), default=0)
    width = max((len(str(line.number)) for line in lines), default=0)
    return [
        f"{line.number:>{width}}  {text[indent:]}".rstrip()
        for line, text in zip(lines, texts, strict=True)
    ]


def more_notes(card: Card) -> str:
    return f"and {counted(card.more_notes, 'more note')}" if card.more_notes else ""
