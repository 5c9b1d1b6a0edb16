"""Write cards as text, markdown or xml.

Invariant: whatever a repository holds stays text. It cannot close a fence or an element, start
a line of its own, or reach a terminal as an escape code.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from theus.memory.anchors import CHANGED, ORPHANED
from theus.model.graph import Node
from theus.model.results import Line
from theus.render.cards import Card, Links, NoteCard, marks_of, name_of, note_id_of, place_of
from theus.text.terminal import counted, printable_line


class Format(ABC):
    """Each method returns whole lines."""

    @abstractmethod
    def card(self, card: Card) -> str: ...

    @abstractmethod
    def note(self, note: NoteCard) -> str:
        """A note that stands alone."""

    @abstractmethod
    def link(self, source: Node, verb: str, target: Node) -> str:
        """One edge that stands alone."""

    @abstractmethod
    def remark(self, words: str) -> str:
        """One line in Theus's own words, which may follow the document."""

    def document(self, blocks: Iterable[str]) -> str:
        return "".join(blocks)


class Text(Format):
    def card(self, card: Card) -> str:
        node = card.node
        body = [card.signature, card.doc, *(f"  {line}" for line in numbered(card.lines))]
        body += (line for note in card.notes for line in self._note(note))
        body.append(_more_notes(card))
        body += (_relation(links, str, node) for links in card.links)
        body = [f"  {line}" for line in (*body, card.why) if line]
        title = f"{place_of(node)}  {title_of(node, str)}".lstrip()
        return safe_lines([title, *body, ""] if body else [title])

    def note(self, note: NoteCard) -> str:
        return safe_lines([*self._note(note), ""])

    def link(self, source: Node, verb: str, target: Node) -> str:
        return safe_lines([f"{_mention(source, str)} {verb} {_mention(target, str)}"])

    def remark(self, words: str) -> str:
        return safe_lines([words])

    def _note(self, note: NoteCard) -> list[str]:
        body = [*(f"| {line}".rstrip() for line in note.text.split("\n")), *_details(note, str)]
        return [_note_title(note.node, str), *(f"  {line}" for line in body)]


class Markdown(Format):
    def card(self, card: Card) -> str:
        node = card.node
        place = code_span(place_of(node)) if node.path else ""
        lines = [" ".join(filter(None, ["##", place, title_of(node, code_span)]))]
        if code := list(filter(None, [card.signature, card.doc, *numbered(card.lines)])):
            fence = backticks("\n".join(code), at_least=3)
            lines += [fence + (node.language or ""), *code, fence]
        lines += (f"- {_relation(links, code_span, node)}" for links in card.links)
        if card.why:
            lines.append(f"- {code_span(card.why)}")
        lines += (line for note in card.notes for line in self._note(note))
        if card.more_notes:
            lines.append(f"- {_more_notes(card)}")
        return safe_lines([*lines, ""])

    def note(self, note: NoteCard) -> str:
        # Its own marker keeps it out of the list of the card above.
        return safe_lines([*self._note(note, marker="+"), ""])

    def link(self, source: Node, verb: str, target: Node) -> str:
        # Its own marker keeps it out of the list of the card above.
        return safe_lines([f"* {_mention(source, code_span)} {verb} {_mention(target, code_span)}"])

    def remark(self, words: str) -> str:
        return safe_lines([f"> {words}"])

    def _note(self, note: NoteCard, marker: str = "-") -> list[str]:
        fence = backticks(note.text, at_least=3)
        body = [fence, *note.text.split("\n"), fence, *_details(note, code_span)]
        return [f"{marker} {_note_title(note.node, code_span)}", *(f"  {line}" for line in body)]


class Xml(Format):
    def card(self, card: Card) -> str:
        node = card.node
        opening = "<result" + xml_attributes(
            path=node.path, line=node.start_line, kind=node.kind, name=name_of(node)
        )
        body = [xml_element("signature", card.signature), xml_element("doc", card.doc)]
        if card.lines:
            body += ["<code>", *map(xml_escape, numbered(card.lines)), "</code>"]
        body += (line for note in card.notes for line in self._note(note))
        body.append(xml_element("more", _more_notes(card)))
        body += (xml_element("links", _relation(links, str, node)) for links in card.links)
        body = list(filter(None, [*body, xml_element("why", card.why)]))
        return safe_lines([f"{opening}>", *body, "</result>"] if body else [f"{opening}/>"])

    def note(self, note: NoteCard) -> str:
        return safe_lines(self._note(note))

    def link(self, source: Node, verb: str, target: Node) -> str:
        words = f"{_mention(source, str)} {verb} {_mention(target, str)}"
        return safe_lines([xml_element("link", words)])

    def remark(self, words: str) -> str:
        return safe_lines([f"<!-- {re.sub('-+', '-', words)} -->"])

    def document(self, blocks: Iterable[str]) -> str:
        return f"<results>\n{''.join(blocks)}</results>\n"

    def _note(self, note: NoteCard) -> list[str]:
        node = note.node
        attributes = xml_attributes(
            id=note_id_of(node),
            kind=node.kind,
            scope=node.scope,
            source="repository" if node.scope == "team" else None,
            path=None if node.time else place_of(node) or None,
            state=node.state,
            stale="true" if node.state in (CHANGED, ORPHANED) else None,
            pinned="true" if node.pinned else None,
            extracted="true" if node.extracted else None,
            date=(node.time or "")[:10] or None,
            about=", ".join(note.about) or None,
            why=note.why or None,
        )
        body = (f"  {line}" for line in xml_escape(note.text).split("\n"))
        return [f"<note{attributes}>", *body, "</note>"]


FORMATS: dict[str, Format] = {"text": Text(), "markdown": Markdown(), "xml": Xml()}

# How a format sets off a name from the repository.
Quote = Callable[[str], str]


def safe_lines(lines: Iterable[str]) -> str:
    return "".join(f"{printable_line(line)}\n" for line in lines)


def numbered(lines: Sequence[Line]) -> list[str]:
    """The lines behind their numbers, without the indentation that they share."""
    texts = [line.text.rstrip() for line in lines]
    indent = min((len(text) - len(text.lstrip()) for text in texts if text), default=0)
    width = max((len(str(line.number)) for line in lines), default=0)
    return [
        f"{line.number:>{width}}  {text[indent:]}".rstrip()
        for line, text in zip(lines, texts, strict=True)
    ]


def title_of(node: Node, quote: Quote) -> str:
    return f"{node.kind} file" if node.type == "file" else f"{node.kind} {quote(name_of(node))}"


def _note_title(node: Node, quote: Quote) -> str:
    # The time and place are a file's own words, and so are quoted.
    marks = marks_of(node)
    if node.time and not re.fullmatch(r"[\d-]+", marks[-1]):
        marks[-1] = quote(marks[-1])
    if not node.time and node.path:
        marks.append(quote(place_of(node)))
    return f"{node.kind} {quote(note_id_of(node))}" + (f" ({', '.join(marks)})" if marks else "")


def _details(note: NoteCard, quote: Quote) -> list[str]:
    about = [f"about {', '.join(map(quote, note.about))}"] if note.about else []
    return [*about, quote(note.why)] if note.why else about


def _more_notes(card: Card) -> str:
    return f"and {counted(card.more_notes, 'more note')}" if card.more_notes else ""


def _mention(node: Node, quote: Quote, beside: Node | None = None) -> str:
    if node.path is None:
        return f"{node.kind} {quote(node.label)}"
    if node.type == "file":
        return quote(node.path)
    is_near = beside is not None and beside.path == node.path
    place = f"line {node.start_line}" if is_near else quote(place_of(node))
    return f"{quote(name_of(node))} ({place})"


def _relation(links: Links, quote: Quote, subject: Node) -> str:
    more = f" and {links.more} more" if links.more else ""
    return f"{links.verb} {', '.join(_mention(n, quote, subject) for n in links.nodes)}{more}"


def backticks(text: str, at_least: int) -> str:
    """A run longer than any in `text`."""
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def code_span(text: str) -> str:
    ticks = backticks(text, at_least=1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"`{text}`"


def markdown_escape(words: str) -> str:
    """Words that markdown takes for no markup."""
    escaped = "".join(f"\\{letter}" if letter in "\\`*[]<&" else letter for letter in words)
    return escaped.replace("__", "\\_\\_")


def xml_escape(text: str) -> str:
    # A bare `>` is legal but for this one case, and is common in code.
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("]]>", "]]&gt;")


def xml_element(tag: str, text: str) -> str:
    return f"<{tag}>{xml_escape(text)}</{tag}>" if text else ""


def xml_attributes(**values: str | int | None) -> str:
    return "".join(
        ' {}="{}"'.format(name, xml_escape(str(value)).replace('"', "&quot;"))
        for name, value in values.items()
        if value is not None
    )
