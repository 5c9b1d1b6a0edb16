"""Keep a block for each note and each note file, with edges to what the notes are about.

Invariant: the blocks depend on the notes and the code as they now are. One is written only if it
would differ, and words that are gone are scrubbed from the cache.
"""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import json, msgpack
from msgspec.structs import replace
from xxhash import xxh3_128_digest

from theus.indexing.anchors import AnchorResolver
from theus.memory.anchors import despite_edits, worst
from theus.memory.notes import Note
from theus.model.graph import Edge, Node
from theus.model.ids import file_id, is_folder, memory_id
from theus.model.results import NoteState
from theus.store.files import FileTable
from theus.store.lookup import named
from theus.store.notes import NoteBlockRow, NoteEntry, NoteTable
from theus.store.pieces import encode_block, encode_edges
from theus.store.postings.index import SearchIndex
from theus.store.reader import Reader
from theus.store.writer import GraphWriter
from theus.text.documents import describe
from theus.text.secrets import mask_secrets
from theus.text.terms import prose_terms

_IN_BACKTICKS = re.compile(r"(?<!`)`([^`\n]{1,200})`(?!`)")
_FENCED = re.compile(r"^[ \t]*(```|~~~).*?^[ \t]*\1", re.DOTALL | re.MULTILINE)
_MOST_NAMES = 32
_LONGEST_LABEL = 60


def quoted_names(text: str) -> list[str]:
    """What stands in backticks, outside code fences."""
    return list(dict.fromkeys(_IN_BACKTICKS.findall(_FENCED.sub("", text))))[:_MOST_NAMES]


class _Wanted(NamedTuple):
    node: Node
    private: bool
    edges: list[Edge]
    state: NoteState | None = None
    note: Note | None = None


class NoteBlocks:
    """Serves one update, once its files are linked."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        text_of: Callable[[str], str | None],
        progress: Callable[[str, int, int], None],
    ) -> None:
        self._connection, self._table = connection, NoteTable(connection)
        self._reader = Reader(connection)
        self._resolver = AnchorResolver(self._reader, text_of, progress)
        self._meanings: dict[str, str | None] = {}

    def sync(self, notes: Iterable[Note]) -> None:
        wanted = {each.node.id: each for each in self._wanted(notes)}
        old, graph = self._table.blocks(), GraphWriter(self._connection)
        gone = sorted(old.keys() - wanted.keys())
        is_changed = bool(gone)
        for head in gone:
            graph.remove_block(old[head].block)
            self._table.delete_block(head)
            graph.scrub()
        for head, each in wanted.items():
            digest = xxh3_128_digest(json.encode(each))
            words = xxh3_128_digest((each.node.text or "").encode())
            if before := old.get(head):
                if before.digest == digest:
                    continue
                graph.remove_block(before.block)
                self._table.delete_block(head)
                if before.words != words:
                    graph.scrub()
            documents = describe([each.node], each.node.text or "")
            block = graph.add_block(encode_block([each.node], documents.vectors), documents)
            graph.set_edges(block, encode_edges(each.edges), [])
            state = msgpack.encode(each.state) if each.state else None
            self._table.put_block(NoteBlockRow(head, block, each.private, digest, words, state))
            if each.note and each.state:
                folders = {
                    a.current for a in each.state.anchors if a.current and is_folder(a.current)
                }
                self._table.put_entry(_entry(each.node, each.note, words), each.note, folders)
            is_changed = True
        if is_changed:
            graph.finish()

    def _wanted(self, notes: Iterable[Note]) -> Iterator[_Wanted]:
        """A file with no notes has no node."""
        by_place: dict[str, list[Note]] = {}
        for note in notes:
            by_place.setdefault(note.place, []).append(note)
        for place, held in by_place.items():
            head, private = _file_node(place, held), held[0].private
            row = FileTable(self._connection).get(place)
            if row is None or row.block is None:
                yield _Wanted(head, private, [])
            elif private:
                # The repository has a file of this name, which is another file.
                head = replace(head, id=file_id(f"/{place}"))
                yield _Wanted(head, private, [])
            yield from (self._note(note, head.id) for note in held)

    def _note(self, note: Note, holder: str) -> _Wanted:
        anchors = [self._resolver.follow(anchor) for anchor in note.anchors]
        if note.is_rule:
            anchors = list(map(despite_edits, anchors))
        state = NoteState(worst(anchor.state for anchor in anchors), anchors)
        node = _note_node(note, state.state)
        subjects = {anchor.current for anchor in anchors if not is_folder(anchor.subject)}
        subjects.update(map(self._meaning, quoted_names(note.text)))
        edges = [Edge(node.id, each, "derived-from") for each in sorted(filter(None, subjects))]
        edges.append(Edge(holder, node.id, "contains"))
        return _Wanted(node, note.private, edges, state, note)

    def _meaning(self, name: str) -> str | None:
        if name not in self._meanings:
            found = named(self._reader, self._index, name.strip().removesuffix("()"))
            self._meanings[name] = found[0].id if len(found) == 1 else None
        return self._meanings[name]

    @cached_property
    def _index(self) -> SearchIndex:
        return SearchIndex(self._connection)


def _file_node(place: str, notes: list[Note]) -> Node:
    label, last_line = place.rpartition("/")[2], max(note.end_line for note in notes)
    return Node(file_id(place), "file", "notes", label, place, 1, last_line, None, "", "")


def _note_node(note: Note, state: str) -> Node:
    # What others may see, and files that were not written for Theus, are masked as source is.
    text = note.text if note.writable and note.private else mask_secrets(note.text, note.place)
    title = " ".join(text.strip().partition("\n")[0].split())
    if len(title) > _LONGEST_LABEL:
        start = title[:_LONGEST_LABEL]
        title = (start.rpartition(" ")[0] or start) + "…"
    return Node(
        id=memory_id(note.id),
        type="memory",
        kind=note.kind,
        label=title,
        path=note.place,
        start_line=note.start_line,
        end_line=note.end_line,
        language=None,
        signature="",
        doc="",
        text=text,
        state=state,
        scope=note.scope,
        pinned=note.pinned,
        time=note.time or None,
        extracted=note.extra.get("extracted") is True,
        rule=note.is_rule,
    )


def _entry(node: Node, note: Note, words: bytes) -> NoteEntry:
    order = note.place, note.start_line, note.kind, note.scope, note.pinned, note.time
    return NoteEntry(node.id, *order, note.writable, words, prose_terms(node.text or ""))
