"""The turns of ended sessions, as passages that a recall ranks beside the notes.

Invariant: what is kept beside the index holds hashes and offsets, never a word. Text is masked
before its terms are taken, so no secret can be searched for.
"""

import os
import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct
from xxhash import xxh3_128_digest

from theus.memory.notes import Note
from theus.memory.sessions.folder import SessionFolder
from theus.memory.sessions.records import Turn
from theus.model.graph import Node
from theus.model.ids import memory_id
from theus.notes.results import Memory
from theus.store import side_files
from theus.store.notes import NoteEntry
from theus.text.terms import prose_terms
from theus.workspace import OpenIndex

_SPEAKERS = ("user", "assistant")
# Up to 700 characters, to the end of a line or a sentence if one is near.
_PASSAGE = re.compile(
    r"(?=\S)(?:.{1,700}\Z|.{300,700}(?:\n|[.!?](?=\s))|.{300,700}\s|.{700})", re.S
)
_CALL = re.compile(r"(\[[\w ]+(: [^\]\n]*)?\]\s*)+")
_LONGEST_TURN, _LONGEST_LABEL = 100_000, 60


class _Passage(Struct, array_like=True, gc=False):
    turn: int
    start: int
    end: int
    words: bytes
    terms: bytes


class _Read(Struct, array_like=True):
    # The transcript's size and time, and the version that read it.
    stamp: str
    passages: list[_Passage]


class PastTurns:
    def __init__(self, index: OpenIndex, notes_folder: str) -> None:
        self._index, self._folder = index, SessionFolder(notes_folder)
        self._stored = cache(self._folder.load)
        self._masked = cache(_masked)
        self._passages: dict[str, tuple[str, _Passage]] = {}
        self.notices: list[str] = []

    def entries(self) -> Iterator[NoteEntry]:
        for session, read in self._sessions().items():
            for at, each in enumerate(read.passages):
                head = f"{session} {at}"
                self._passages[head] = session, each
                order = session, at, "turn", "project", False, "", False
                yield NoteEntry(head, *order, each.words, each.terms)

    def text_of(self, entry: NoteEntry) -> str:
        passage = self._passages[entry.head][1]
        return self._masked(self._turn(entry))[passage.start : passage.end].strip()

    def memory(self, entry: NoteEntry) -> Memory:
        """Its id is that of its session, with the turn's number."""
        (session, passage), turn = self._passages[entry.head], self._turn(entry)
        text, line = self.text_of(entry), passage.turn + 1
        name = f"{session}/{line}" + (f"+{passage.start}" if passage.start else "")
        place, file = f"memory/project/sessions/{session}.jsonl", self._stored(session).path
        note = Note(
            name, text, "project", "turn", file, place, line, line, turn.time, writable=False
        )
        label = " ".join(text.split())[:_LONGEST_LABEL]
        shape = memory_id(name), "memory", "turn", label, place, line, line, None, "", ""
        node = Node(*shape, text, "fresh", "project", time=turn.time or None, speaker=turn.role)
        return Memory(note, node)

    def _turn(self, entry: NoteEntry) -> Turn:
        session, passage = self._passages[entry.head]
        return self._stored(session).turns[passage.turn]

    def _sessions(self) -> dict[str, _Read]:
        index, ids = self._index, self._folder.ids()
        if not ids:
            return {}
        last = self._folder.newest_open()
        if last and last.is_live(index.settings.session.resume_hours):
            ids.pop()
        old = side_files.load(index.store, side_files.TURNS, dict[str, _Read]) or {}
        new = {}
        for session in ids:
            try:
                found = os.stat(self._folder.transcript(session))
                stamp = f"{found.st_size} {found.st_mtime_ns} {index.indexer_version}"
                is_known = session in old and old[session].stamp == stamp
                new[session] = old[session] if is_known else _Read(stamp, list(self._cut(session)))
            except OSError as error:
                self.notices.append(f"The session {session} was not searched: {error.strerror}.")
        if new != old and index.may_write:
            side_files.save(index.store, side_files.TURNS, new)
        return new

    def _cut(self, session: str) -> Iterator[_Passage]:
        for at, turn in enumerate(self._stored(session).turns):
            if turn.role in _SPEAKERS and not _CALL.fullmatch(turn.content[:1000]):
                for found in _PASSAGE.finditer(self._masked(turn)):
                    text = found[0].strip()
                    yield _Passage(
                        at, *found.span(), xxh3_128_digest(text.encode()), prose_terms(text)
                    )


def _masked(turn: Turn) -> str:
    # Writing a note does without numpy.
    from theus.memory.sessions.spoken_secrets import masked

    return masked(turn.content[:_LONGEST_TURN])
