"""The xml format."""

import re
from collections.abc import Iterable, Sequence

from theus.memory.anchors import CHANGED, ORPHANED
from theus.model.graph import Node
from theus.model.history import CommitInfo
from theus.model.results import Line
from theus.render.base import Format, lines_of, more_notes, numbered, safe_lines
from theus.render.cards import (
    Card,
    FileSnippet,
    FolderCard,
    NoteCard,
    Row,
    name_of,
    note_id_of,
    place_of,
)


class Xml(Format):
    gap = ""

    def document(self, blocks: Iterable[str]) -> str:
        return _around("results", "".join(blocks))

    def remark(self, words: str) -> str:
        return safe_lines([f"<!-- {re.sub('-+', '-', words)} -->"])

    def sentence(self, words: str) -> str:
        return _element("remark", words)

    def card(self, card: Card) -> str:
        texts = {"signature": card.signature, "doc": card.doc}
        body = [_element(tag, text) for tag, text in texts.items() if text]
        body += [self.source("", card.lines, 0)] if card.lines else []
        body += map(self.note, card.notes)
        body += [_element("more", more_notes(card))] if card.more_notes else []
        body += (_element("links", self._relation(links, card.node)) for links in card.links)
        body += [_element("why", card.why)] if card.why else []
        return _result(card.node, "".join(body))

    def note(self, note: NoteCard, depth: int = 0) -> str:
        node = note.node
        return _around(
            "note",
            safe_lines(f"  {line}" for line in _escape(note.text).split("\n")),
            id=note_id_of(node),
            kind=node.kind,
            scope=node.scope,
            source="repository" if node.scope == "team" else None,
            path=None if node.time else place_of(node) or None,
            state=node.state,
            stale="true" if node.state in (CHANGED, ORPHANED) else None,
            pinned="true" if node.pinned else None,
            speaker=node.speaker,
            rule="true" if node.rule else None,
            extracted="true" if node.extracted else None,
            date=(node.time or "")[:10] or None,
            about=", ".join(note.about) or None,
            why=note.why or None,
        )

    def link(self, source: Node, verb: str, target: Node) -> str:
        return _element("link", f"{self._mention(source)} {verb} {self._mention(target)}")

    def commit(self, commit: CommitInfo) -> str:
        return _around(
            "commit",
            _element("subject", commit.subject) + self.quoted(commit.body),
            id=commit.id,
            date=commit.date,
            author=commit.author,
            files=commit.files,
            issues=", ".join(commit.issues) or None,
        )

    def row(self, row: Row) -> str:
        sites = "".join(_element("site", text, at=at) for at, text in row.code)
        return _result(row.node, sites, "; ".join(row.marks) or None)

    def listing(self, name: str, total: int, rows: Sequence[str]) -> str:
        shown = len(rows) if len(rows) < total else None
        return _around(name, "".join(rows), count=total, shown=shown)

    def outline(self, path: str, role: str, entries: Sequence[str]) -> str:
        return _around("file", "".join(entries), path=path, role=role or None)

    def entry(self, node: Node, depth: int, text: str, doc: str = "", *, top: bool = False) -> str:
        nested = depth if depth > 1 else None
        return _element("symbol", text, line=node.start_line, depth=nested, doc=doc or None)

    def folder(self, folder: FolderCard) -> str:
        return _element(
            "part",
            folder.about,
            path=folder.path,
            role=folder.role or None,
            files=folder.files,
            lines=folder.lines,
            uses=self._uses(folder) or None,
        )

    def source(self, language: str, lines: Sequence[Line], folded: int) -> str:
        return _around("code", safe_lines(map(_escape, numbered(lines))), folded=folded or None)

    def snippet(self, snippet: FileSnippet) -> str:
        change = "; ".join(snippet.remarks) or None
        return _around("file", self._snippet_rows(snippet), path=snippet.node.path, change=change)

    def places(self, places: Sequence[tuple[str, str]]) -> str:
        return _around("next", "".join(_element("place", name, show=at) for at, name in places))

    def section(self, tag: str, title: str, body: str, **attributes: str | None) -> str:
        return body and _around(tag, body, **attributes)

    def quoted(self, text: str) -> str:
        return safe_lines(f"  {_escape(line)}".rstrip() for line in lines_of(text))

    def labelled(self, tag: str, title: str, text: str, **attributes: str) -> str:
        return self.section(tag, title, self.quoted(text), **attributes)

    def heading(self, title: str) -> str:
        return ""

    def _code(self, text: str) -> str:
        return _escape(text)


def _result(node: Node, body: str, how: str | None = None) -> str:
    tag = _tag(
        "result", path=node.path, line=node.start_line, kind=node.kind, name=name_of(node), how=how
    )
    return f"{safe_lines([f'<{tag}>'])}{body}</result>\n" if body else safe_lines([f"<{tag}/>"])


def _element(tag: str, text: str, /, **attributes: str | int | None) -> str:
    return safe_lines([f"<{_tag(tag, **attributes)}>{_escape(text)}</{tag}>"])


def _around(tag: str, body: str, /, **attributes: str | int | None) -> str:
    """`body` is whole lines, already safe."""
    return f"{safe_lines([f'<{_tag(tag, **attributes)}>'])}{body}</{tag}>\n"


def _tag(tag: str, /, **attributes: str | int | None) -> str:
    return tag + "".join(
        ' {}="{}"'.format(name, _escape(str(value)).replace('"', "&quot;"))
        for name, value in attributes.items()
        if value is not None
    )


def _escape(text: str) -> str:
    # A bare `>` is legal but for this one case, and is common in code.
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("]]>", "]]&gt;")
