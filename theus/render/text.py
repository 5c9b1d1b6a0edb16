"""The text format, for terminals and models alike."""

import re
from collections.abc import Sequence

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
    marks_of,
    name_of,
    note_id_of,
    place_of,
)
from theus.text.terminal import counted


class Text(Format):
    # What begins a list's heading, an item and a link, and what parts the words of a row.
    _HEADING, _ITEM, _LINK, _SPACE = "", "  ", "", "  "

    def remark(self, words: str) -> str:
        return safe_lines([words])

    def sentence(self, words: str) -> str:
        return safe_lines([words])

    def card(self, card: Card) -> str:
        node = card.node
        body = [card.signature, card.doc, *(f"  {line}" for line in numbered(card.lines))]
        body += (line for note in card.notes for line in self._note(note))
        body.append(more_notes(card))
        body += (self._relation(links, node) for links in card.links)
        body = [f"  {line}" for line in (*body, card.why) if line]
        return safe_lines([self._title(node), *body, ""] if body else [self._title(node)])

    def note(self, note: NoteCard, depth: int = 0) -> str:
        lines = ["  " * depth + line for line in self._note(note, alone=True)]
        return safe_lines(lines if depth else [*lines, ""])

    def link(self, source: Node, verb: str, target: Node) -> str:
        return safe_lines([f"{self._LINK}{self._mention(source)} {verb} {self._mention(target)}"])

    def commit(self, commit: CommitInfo) -> str:
        issues = [each for each in commit.issues if each not in commit.subject]
        about = self._words(", ".join([commit.author, counted(commit.files, "file"), *issues]))
        words = commit.date, commit.id, self._words(commit.subject), f"({about})"
        body = "".join(f"  {line}" for line in self.quoted(commit.body).splitlines(keepends=True))
        return safe_lines([self._ITEM + self._SPACE.join(words)]) + body

    def row(self, row: Row) -> str:
        node = row.node
        title = self._name(node.path or node.label) if node.type == "file" else self._title(node)
        marks = f"{self._SPACE}({self._words('; '.join(row.marks))})" if row.marks else ""
        sites = (self._site(f"{at}  {text}".rstrip()) for at, text in row.code)
        return safe_lines([self._ITEM + title + marks, *sites])

    def listing(self, name: str, total: int, rows: Sequence[str]) -> str:
        size = f"{len(rows):,} of {total:,}" if len(rows) < total else f"{total:,}"
        return f"\n{self._HEADING}{name.replace('_', ' ').capitalize()} ({size})\n{''.join(rows)}"

    def outline(self, path: str, role: str, entries: Sequence[str]) -> str:
        title = self._ITEM.lstrip() + self._name(path) + (f" ({role})" if role else "")
        return safe_lines([title]) + "".join(entries)

    def entry(self, node: Node, depth: int, text: str, doc: str = "", *, top: bool = False) -> str:
        indent, line = "  " * depth, node.start_line
        start = f"{line:>6}{indent}" if top else f"{indent}{line} "
        return safe_lines([start + text + (f"  — {doc}" if doc else "")])

    def folder(self, folder: FolderCard) -> str:
        role = f"{folder.role}: " if folder.role else ""
        size = f"({role}{counted(folder.files, 'file')}, {counted(folder.lines, 'line')})"
        uses = f"Uses {self._uses(folder)}" if folder.uses else ""
        words = self._name(folder.path), size, self._words(folder.about), uses
        return safe_lines([self._ITEM + " ".join(filter(None, words))])

    def source(self, language: str, lines: Sequence[Line], folded: int) -> str:
        rest = [f"… {counted(folded, 'line')} folded"] if folded else []
        return safe_lines(self._block([*numbered(lines), *rest], language))

    def snippet(self, snippet: FileSnippet) -> str:
        title = [f"== {snippet.node.path}", *(f"({each})" for each in snippet.remarks)]
        return f"{safe_lines(title)}{self._snippet_rows(snippet)}\n"

    def places(self, places: Sequence[tuple[str, str]]) -> str:
        rows = (f"- {self._name(at)} {name and self._name(name)}".rstrip() for at, name in places)
        return safe_lines(["Next most likely, for `theus show`:", *rows])

    def section(self, tag: str, title: str, body: str, **attributes: str | None) -> str:
        return body and self.heading(title) + body + ("" if body.endswith("\n\n") else "\n")

    def quoted(self, text: str) -> str:
        return safe_lines(f"| {line}".rstrip() for line in lines_of(text))

    def labelled(self, tag: str, title: str, text: str, **attributes: str) -> str:
        return text and safe_lines([f"{title}:"]) + self.quoted(text)

    def heading(self, title: str) -> str:
        return safe_lines([f"# {title}"])

    def _words(self, words: str) -> str:
        """Words that may be the repository's, so that they pass for no markup."""
        return words

    def _site(self, text: str) -> str:
        return f"      {text}"

    def _block(self, lines: Sequence[str], language: str = "") -> list[str]:
        return [f"  {line}" for line in lines]

    def _title(self, node: Node) -> str:
        what = "file" if node.type == "file" else self._name(name_of(node))
        place = self._name(place_of(node)) + self._SPACE if node.path else ""
        return place + (node.kind if node.kind == "folder" else f"{node.kind} {what}")

    def _note(self, note: NoteCard, *, alone: bool = False) -> list[str]:
        quoted = [f"| {line}".rstrip() for line in note.text.split("\n")]
        return self._note_around(note, "", quoted)

    def _note_around(self, note: NoteCard, marker: str, quoted: list[str]) -> list[str]:
        node, marks = note.node, marks_of(note.node)
        # The time and place are a file's own words, and so are set off.
        if node.time and not re.fullmatch(r"[\d-]+", marks[-1]):
            marks[-1] = self._name(marks[-1])
        if not node.time and node.path:
            marks.append(self._name(place_of(node)))
        title = f"{marker}{node.kind} {self._name(note_id_of(node))}"
        about = [f"about {', '.join(map(self._name, note.about))}"] if note.about else []
        body = [*quoted, *about, *([self._name(note.why)] if note.why else [])]
        return [title + (f" ({', '.join(marks)})" if marks else ""), *(f"  {n}" for n in body)]
