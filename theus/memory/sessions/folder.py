"""A project's folder of sessions: transcripts, their meta files, and the ledger of saved notes.

Invariant: the transcript is the truth, and a meta file can be made anew from it and the ledger.
Reading writes nothing. Writers hold `sessions_locked`, and take the notes' lock only inside it.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

import msgspec

from theus.config.files import atomic_write, remove_leftovers
from theus.config.folders import make_private_folder
from theus.config.locks import locked
from theus.errors import TheusError
from theus.memory.comments import json_object
from theus.memory.disk import read_file
from theus.memory.places import memory_folder
from theus.memory.sessions.records import Session, Turn
from theus.memory.sessions.transcript import append_lines, read_turns
from theus.memory.times import moment_of, stamp
from theus.text.decoding import decode

FORMAT = 1
FOLDER, LEDGER = "sessions", "saved.txt"
_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{4}")
_ID_TIME = "%Y%m%d-%H%M%S"


class Meta(msgspec.Struct):
    format: int = FORMAT
    topic: str = ""
    # Whether the user gave the topic.
    named: bool = False
    date: str = ""
    state: Literal["open", "ended", "lapsed"] = "open"
    condensed: Annotated[int, msgspec.Meta(ge=0)] = 0
    summary: str = ""
    # How many turns have been searched for facts.
    searched: Annotated[int, msgspec.Meta(ge=0)] = 0
    # The session that holds the start of the conversation, if a client resent it.
    continues: str = ""
    # Whether the user's summary command has still to be run.
    provisional: bool = False


@dataclass
class Stored:
    """One session as it is on disk."""

    id: str
    path: str
    updated: datetime
    turns: list[Turn] = field(default_factory=list)
    meta: Meta = field(default_factory=Meta)
    # The meta file as it was read, with the keys that this release does not know.
    values: dict[str, Any] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    is_rebuilt: bool = False

    @property
    def is_open(self) -> bool:
        return self.meta.state == "open" and self.meta.format <= FORMAT

    def is_live(self, hours: float) -> bool:
        return self.is_open and datetime.now(UTC) - self.updated < timedelta(hours=hours)

    def described(self, *, live: bool) -> Session:
        meta = self.meta
        state: str = ("live" if live else "lapsed") if meta.state == "open" else meta.state
        return Session(
            id=self.id,
            topic=meta.topic,
            date=meta.date,
            updated=stamp(self.updated),
            state=state if meta.format <= FORMAT else "unknown",
            turns=len(self.turns),
            condensed=meta.condensed,
            summary=meta.summary,
            file=self.path,
        )


@contextmanager
def sessions_locked() -> Iterator[None]:
    try:
        make_private_folder(memory_folder())
        with locked(os.path.join(memory_folder(), ".sessions.lock")):
            yield
    except OSError as error:
        raise TheusError(
            f"Cannot keep sessions in {error.filename or memory_folder()}: {error.strerror}. "
            "Check the disk's free space and the permissions, then try again."
        ) from None


def summary_key(session_id: str) -> str:
    return f"summary:{session_id}"


class SessionFolder:
    def __init__(self, notes_folder: str) -> None:
        self.path = os.path.join(notes_folder, FOLDER)

    def ids(self) -> list[str]:
        """The oldest first. Only the last can be live."""
        try:
            names = os.listdir(self.path)
        except FileNotFoundError:
            return []
        stems = (
            name.removesuffix(".jsonl")
            for name in names
            if name.endswith(".jsonl") and name[0] != "."
        )
        return sorted(stems, key=lambda stem: (bool(_ID.fullmatch(stem)), stem))

    def newest(self) -> Stored | None:
        ids = self.ids()
        return self.load(ids[-1]) if ids else None

    def newest_open(self) -> Stored | None:
        """A closed session's transcript is not read."""
        ids = self.ids()
        if not ids or self._meta_values(ids[-1]).get("state") in ("ended", "lapsed"):
            return None
        stored = self.load(ids[-1])
        return stored if stored.is_open else None

    def load(self, session_id: str) -> Stored:
        # The meta file is read first: it never counts turns that the transcript lacks yet.
        values, path = self._meta_values(session_id), self.transcript(session_id)
        turns, damaged = read_turns(path)
        updated = moment_of(turns[-1].time) if turns else None
        updated = updated or datetime.fromtimestamp(os.path.getmtime(path), UTC)
        stored = Stored(session_id, path, updated, turns, values=values)
        if damaged:
            more = f" (and {len(damaged) - 1} more)" if damaged[1:] else ""
            stored.notices.append(
                f"{path}:{damaged[0]}{more}: the line is cut off or is not a turn, and is passed "
                "over. Mend or delete it to end this notice."
            )
        self._read_meta(stored)
        return stored

    def begin(self, now: datetime) -> Stored:
        """A session that sorts last, even if the clock was set back. It is not on disk yet."""
        start = now.replace(tzinfo=None)
        for last in filter(_ID.fullmatch, self.ids()[-1:]):
            with suppress(ValueError, OverflowError):
                start = max(start, datetime.strptime(last[:-5], _ID_TIME) + timedelta(seconds=1))
        session_id = f"{start:{_ID_TIME}}-{os.urandom(2).hex()}"
        return Stored(session_id, self.transcript(session_id), now)

    def save(self, stored: Stored) -> None:
        values = stored.values | msgspec.to_builtins(stored.meta)
        if values != stored.values and stored.meta.format <= FORMAT:
            remove_leftovers(self.path)
            with atomic_write(self._meta_path(stored.id), durable=True) as file:
                file.write(json.dumps(values, ensure_ascii=False, indent=2).encode() + b"\n")
            stored.values = values

    def ledger(self) -> set[str]:
        """The keys of the notes that were ever saved, so that a forgotten one is not again."""
        return set(decode(read_file(os.path.join(self.path, LEDGER)) or b"", "utf-8").split())

    def enter(self, keys: Sequence[str]) -> None:
        append_lines(os.path.join(self.path, LEDGER), keys)

    def _read_meta(self, stored: Stored) -> None:
        path, version = self._meta_path(stored.id), stored.values.get("format")
        if isinstance(version, int) and version > FORMAT:
            stored.meta.format = version
            stored.notices.append(
                f"{path} is from a newer Theus, so its session is left as it is. "
                "Upgrade Theus to resume or summarise it."
            )
        elif meta := _meta(stored.values):
            stored.meta = meta
        else:
            from theus.memory.sessions.condensing import topic_for

            stored.meta.topic, stored.is_rebuilt = topic_for(stored.turns), True
            if summary_key(stored.id) in self.ledger():
                stored.meta.state = "ended"
            stored.notices.append(f"{path} is lost or damaged. The transcript stands in for it.")
        meta, count = stored.meta, len(stored.turns)
        meta.date = meta.date or (count and stored.turns[0].time) or stamp(stored.updated)
        if max(meta.condensed, meta.searched) > count:
            # The transcript has lost turns that these counts took in.
            meta.condensed, meta.searched = min(meta.condensed, count), 0

    def _meta_values(self, session_id: str) -> dict[str, Any]:
        return json_object(decode(read_file(self._meta_path(session_id)) or b"", "utf-8")) or {}

    def transcript(self, session_id: str) -> str:
        return os.path.join(self.path, f"{session_id}.jsonl")

    def _meta_path(self, session_id: str) -> str:
        return os.path.join(self.path, f"{session_id}.meta.json")


def _meta(values: dict[str, Any]) -> Meta | None:
    try:
        return msgspec.convert(values, Meta) if values else None
    except msgspec.ValidationError:
        return None
