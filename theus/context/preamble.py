"""Read the standing text: what goes into every package, whatever the task.

Invariant: only the note files and the settings are read, never the index, and nothing is written.
A file with no notes, such as a template, gives nothing.
"""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from theus.memory.blocks import BULLET, find_blocks, split_lines
from theus.memory.note_store import NoteStore
from theus.memory.notes import NoteFile
from theus.memory.places import TEAM_PLACE
from theus.text.secrets import mask_secrets
from theus.text.terminal import counted

PERSONA, USER, REPOSITORY = "persona", "user", "repository"
TOOLS, RULES, INSTRUCTIONS = "tools", "rules", "instructions"

_HIDDEN = re.compile(r"<!--.*?-->|\A\s*---\n.*?\n---$", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(
    r"^ {0,3}(?P<marks>#{1,6})[ \t]+(?P<title>.+)|^(?P<underlined>.*\w.*)\n {0,3}(?P<line>==|--)",
    re.MULTILINE,
)
_ONLY_IMPORTS = re.compile(r"(@\S++\s*+)++")
_SNAPSHOT = re.compile(r"\W*snapshot\b", re.IGNORECASE)


class Heading(NamedTuple):
    level: int
    title: str


class Paragraph(Struct, frozen=True):
    """A bullet or paragraph as it is printed, after the `headings` that stand just above it."""

    text: str
    # Its words as a note has them.
    note: str
    headings: tuple[Heading, ...] = ()
    is_spaced: bool = True


class Document(Struct, frozen=True):
    """`part` says where in the package it goes, and `name` is what the user calls it."""

    part: str
    name: str
    paragraphs: list[Paragraph]

    def text(self, count: int | None = None) -> str:
        lines: list[str] = []
        for each in self.paragraphs[:count]:
            lines += [""] if lines and (each.is_spaced or each.headings) else []
            lines += (f"{'#' * level} {title}" for level, title in each.headings)
            lines.append(each.text)
        return "\n".join(lines)


class NoteFileSummary(Struct, frozen=True):
    """A memory file that holds notes. The team's many small files count as one."""

    path: str
    notes: int
    private: bool


class Preamble(Struct, frozen=True):
    documents: list[Document]
    files: list[NoteFileSummary]
    # The real paths of the repository's instructions, copies too.
    repository_paths: list[str]


def read_preamble(
    store: NoteStore,
    instructions: str,
    *,
    private: bool = True,
    full: bool = False,
    folders: Sequence[str] = (),
) -> Preamble:
    """`folders` are those of the repository whose own instructions apply too."""
    documents, files, team_notes = [], [], 0
    said_by_repository: set[str] = set()
    repository_paths = []
    for file in store.files(folders):
        if file.scope == "vault" or (file.private and not private):
            continue
        count = len(store.read(file))
        if file.scope == "team" and file.writable:
            team_notes += count
        elif count:
            files.append(
                NoteFileSummary(file.path if file.private else file.place, count, file.private)
            )
        if not count or file.kind != "instruction":
            continue
        name = os.path.basename(file.place) if file.private else file.place
        part = name.removesuffix(".md") if file.private else REPOSITORY
        paragraphs = list(_paragraphs(_text_of(store, file)))
        if part == USER and not full:
            paragraphs = _snapshot(paragraphs)
        if part == REPOSITORY:
            repository_paths.append(file.path)
            # One of the two files is often a copy of the other.
            paragraphs = [each for each in paragraphs if each.note not in said_by_repository]
            paragraphs = [each for each in paragraphs if not _ONLY_IMPORTS.fullmatch(each.note)]
            said_by_repository.update(each.note for each in paragraphs)
        if paragraphs:
            documents.append(Document(part, name, _untitled(paragraphs, part)))
    if team_notes:
        files.append(NoteFileSummary(f"{TEAM_PLACE}/", team_notes, False))
    if private and (custom := instructions.strip()):
        paragraphs = [Paragraph(each, each) for each in re.split(r"\n\s*\n", custom)]
        documents.append(Document(INSTRUCTIONS, "config.toml", paragraphs))
    return Preamble(documents, files, repository_paths)


def map_forms(files: list[NoteFileSummary]) -> list[str]:
    """The map of the memory files, in full and then in brief."""
    folders: dict[str, list[str]] = {}
    for file in files:
        folder, name = os.path.split(file.path) if file.private else ("the repository", file.path)
        folders.setdefault(folder, []).append(f"{name} ({counted(file.notes, 'note')})")
    whole = "\n".join(f"In {folder}: {', '.join(names)}" for folder, names in folders.items())
    names = dict.fromkeys(os.path.basename(f.path) if f.private else f.path for f in files)
    brief = f"{', '.join(names)}: run `theus memory list`"
    return [whole, brief, "Run `theus memory list`"] if files else []


def _text_of(store: NoteStore, file: NoteFile) -> str:
    text = store.text(file).lstrip("\ufeff")
    # A file that was not written for Theus is masked as source is.
    return text if file.writable else mask_secrets(text, file.place)


def _paragraphs(text: str) -> Iterator[Paragraph]:
    lines, end = split_lines(text), 0
    for block in find_blocks(lines):
        between = "".join(f"{line.rstrip()}\n" for line in lines[end : block.start])
        headings = tuple(map(_heading, _HEADING.finditer(_HIDDEN.sub("", between))))
        bullet = BULLET.match(lines[block.start].rstrip("\r\n"))
        marker = f"{bullet[0].rstrip()} " if bullet else ""
        body = block.text.replace("\n", "\n" + " " * len(marker))
        yield Paragraph(marker + body, block.text, headings, is_spaced=bool(between))
        end = block.end


def _heading(found: re.Match[str]) -> Heading:
    if found["marks"]:
        return Heading(len(found["marks"]), found["title"].strip())
    return Heading(1 if found["line"] == "==" else 2, found["underlined"].strip())


def _snapshot(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """What stands under the title, up to the next heading; and a section called Snapshot.

    Without such a section and with nothing under the title, the first section is the top.
    """
    headings = [heading for each in paragraphs for heading in each.headings]
    is_named = any(_SNAPSHOT.match(heading.title) for heading in headings)
    top: list[Paragraph] = []
    named: list[Paragraph] = []
    level, is_top = 0, True
    for index, each in enumerate(paragraphs):
        for at, heading in enumerate(each.headings):
            if level and heading.level <= level:
                level = 0
            if not level and _SNAPSHOT.match(heading.title):
                level = heading.level
            is_title = (index, at, heading.level) == (0, 0, 1)
            is_top &= is_title or (index == 0 and not is_named)
        if level:
            named.append(each)
        elif is_top:
            top.append(each)
    return named or top


def _untitled(paragraphs: list[Paragraph], part: str) -> list[Paragraph]:
    """The section's own heading says what a template's headings do."""
    first = paragraphs[0]
    kept = (each for each in first.headings if each.title.casefold() not in (part, "snapshot"))
    return [Paragraph(first.text, first.note, tuple(kept)), *paragraphs[1:]]
