"""Write cards as text, markdown or xml.

Invariant: whatever a repository holds stays text. It cannot close a fence or an element, start
a line of its own, or reach a terminal as an escape code.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from theus.context.cards import Card, Links, name_of, place_of
from theus.model.graph import Node
from theus.model.results import Line
from theus.text.terminal import printable_line


class Format(ABC):
    """Each method returns whole lines."""

    @abstractmethod
    def card(self, card: Card) -> str: ...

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
        body = [card.signature, card.doc, *(f"  {line}" for line in _numbered(card.lines))]
        body += (_relation(links, str, node) for links in card.links)
        body = [f"  {line}" for line in (*body, card.why) if line]
        title = f"{place_of(node)}  {_title(node, str)}".lstrip()
        return _lines([title, *body, ""] if body else [title])

    def link(self, source: Node, verb: str, target: Node) -> str:
        return _lines([f"{_mention(source, str)} {verb} {_mention(target, str)}"])

    def remark(self, words: str) -> str:
        return _lines([words])


class Markdown(Format):
    def card(self, card: Card) -> str:
        node = card.node
        place = _span(place_of(node)) if node.path else ""
        lines = [" ".join(filter(None, ["##", place, _title(node, _span)]))]
        if code := list(filter(None, [card.signature, card.doc, *_numbered(card.lines)])):
            fence = _backticks("\n".join(code), at_least=3)
            lines += [fence + (node.language or ""), *code, fence]
        lines += (f"- {_relation(links, _span, node)}" for links in card.links)
        if card.why:
            lines.append(f"- {_span(card.why)}")
        return _lines([*lines, ""])

    def link(self, source: Node, verb: str, target: Node) -> str:
        # Its own marker keeps it out of the list of the card above.
        return _lines([f"* {_mention(source, _span)} {verb} {_mention(target, _span)}"])

    def remark(self, words: str) -> str:
        return _lines([f"> {words}"])


class Xml(Format):
    def card(self, card: Card) -> str:
        node = card.node
        opening = "<result" + _attributes(
            path=node.path, line=node.start_line, kind=node.kind, name=name_of(node)
        )
        body = [_element("signature", card.signature), _element("doc", card.doc)]
        if card.lines:
            body += ["<code>", *map(_escape, _numbered(card.lines)), "</code>"]
        body += (_element("links", _relation(links, str, node)) for links in card.links)
        body = list(filter(None, [*body, _element("why", card.why)]))
        return _lines([f"{opening}>", *body, "</result>"] if body else [f"{opening}/>"])

    def link(self, source: Node, verb: str, target: Node) -> str:
        words = f"{_mention(source, str)} {verb} {_mention(target, str)}"
        return _lines([_element("link", words)])

    def remark(self, words: str) -> str:
        return _lines([f"<!-- {re.sub('-+', '-', words)} -->"])

    def document(self, blocks: Iterable[str]) -> str:
        return f"<results>\n{''.join(blocks)}</results>\n"


FORMATS: dict[str, Format] = {"text": Text(), "markdown": Markdown(), "xml": Xml()}

_Quote = Callable[[str], str]


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{printable_line(line)}\n" for line in lines)


def _numbered(lines: Sequence[Line]) -> list[str]:
    """The lines behind their numbers, without the indentation that they share."""
    texts = [line.text.rstrip() for line in lines]
    indent = min((len(text) - len(text.lstrip()) for text in texts if text), default=0)
    width = max((len(str(line.number)) for line in lines), default=0)
    return [
        f"{line.number:>{width}}  {text[indent:]}".rstrip()
        for line, text in zip(lines, texts, strict=True)
    ]


def _title(node: Node, quote: _Quote) -> str:
    return f"{node.kind} file" if node.type == "file" else f"{node.kind} {quote(name_of(node))}"


def _mention(node: Node, quote: _Quote, beside: Node | None = None) -> str:
    if node.path is None:
        return f"{node.kind} {quote(node.label)}"
    if node.type == "file":
        return quote(node.path)
    is_near = beside is not None and beside.path == node.path
    place = f"line {node.start_line}" if is_near else quote(place_of(node))
    return f"{quote(name_of(node))} ({place})"


def _relation(links: Links, quote: _Quote, subject: Node) -> str:
    more = f" and {links.more} more" if links.more else ""
    return f"{links.verb} {', '.join(_mention(n, quote, subject) for n in links.nodes)}{more}"


def _backticks(text: str, at_least: int) -> str:
    """A run longer than any in `text`."""
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def _span(text: str) -> str:
    ticks = _backticks(text, at_least=1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"`{text}`"


def _escape(text: str) -> str:
    # A bare `>` is legal but for this one case, and is common in code.
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("]]>", "]]&gt;")


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{_escape(text)}</{tag}>" if text else ""


def _attributes(**values: str | int | None) -> str:
    return "".join(
        ' {}="{}"'.format(name, _escape(str(value)).replace('"', "&quot;"))
        for name, value in values.items()
        if value is not None
    )
