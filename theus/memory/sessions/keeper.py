"""Add turns to a project's sessions, condense them and close them.

Invariant: turns reach the disk before the work that they cause, and that work can be done again
after a kill. All of it is finished offline under the lock. Only then, with no lock held, may the
user's command improve on a summary.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Literal

from theus.config.folders import make_private_folder
from theus.config.limits import MAX_TURN, check_length
from theus.config.settings import SessionSettings
from theus.errors import TheusError
from theus.memory.disk import record_root
from theus.memory.note_store import NoteStore
from theus.memory.notes import Note
from theus.memory.places import main_root
from theus.memory.sessions import condensing, saving
from theus.memory.sessions.folder import SessionFolder, Stored, sessions_locked
from theus.memory.sessions.messages import encodable, role_named
from theus.memory.sessions.records import Recorded, Session, Turn
from theus.memory.sessions.resending import new_turns
from theus.memory.sessions.spoken_secrets import masked
from theus.memory.sessions.transcript import append_turns
from theus.memory.times import moment_of, stamp
from theus.text.terminal import counted

_LOG_TOKENS, _TOPIC_TOKENS = 300, 60
_BLANK_LINES = re.compile(r"\A\s*\n")


class Keeper:
    """Serves one command, and gathers its notes and notices.

    One that does not `wait` leaves the user's summary command to the next that does.
    """

    def __init__(
        self, note_store: NoteStore, settings: SessionSettings, program: str, *, waits: bool = True
    ) -> None:
        self._waits = waits
        self._note_store, self._settings, self._program = note_store, settings, program
        self._folder = SessionFolder(note_store.folder)
        self._notes: list[Note] = []
        self._notices: list[str] = []
        # The sessions whose summary was just written, each with the tokens that it may take.
        self._summarised: list[tuple[Stored, int]] = []

    def add(
        self, turns: Sequence[Turn], bound: int, *, topic: str | None, resent: bool
    ) -> Recorded:
        now = datetime.now(UTC)
        fresh = sent = self._checked(turns, now)
        with self._writing():
            stored = last = self._noticed(self._folder.newest())
            if last and resent:
                fresh = new_turns(self._conversation(last), sent)
            if stored is None or not self._is_live(stored):
                if last and last.is_open:
                    self._or_later(lambda: self._close(last, "lapsed"))
                stored = self._folder.begin(now)
                if last and _spoken(sent) - _spoken(fresh) >= 2:
                    stored.meta.continues = last.id
                else:
                    fresh = sent
            if fresh:
                self._append(stored, fresh)
            if stored.turns:
                self._name(stored, topic, len(fresh))
                self._folder.save(stored)
                self._or_later(lambda: self._condense(stored, bound))
        shown = stored if stored.turns else last
        return self._recorded(shown, len(fresh), len(sent) - len(fresh))

    def end(self) -> Recorded:
        if not self._folder.ids():
            return self._recorded(None)
        with self._writing():
            stored = self._noticed(self._folder.newest())
            if stored and stored.is_open:
                self._close(stored, "ended" if self._is_live(stored) else "lapsed")
            else:
                stored = None
        return self._recorded(stored)

    def settle(self, ids: Sequence[str]) -> Recorded:
        """Close those of these sessions that have lapsed, and mend their meta files."""
        with self._writing():
            newest = self._folder.ids()[-1:]
            for stored in map(self._folder.load, ids):
                self._noticed(stored)
                if stored.is_open and not ([stored.id] == newest and self._is_live(stored)):
                    self._close(stored, "lapsed")
                self._folder.save(stored)
        return self._recorded(None)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with sessions_locked():
            yield
        if self._settings.summary_command and self._waits:
            for stored, tokens in self._summarised:
                self._improve(stored, tokens)

    def _checked(self, turns: Sequence[Turn], now: datetime) -> list[Turn]:
        checked = []
        for turn in turns:
            moment = moment_of(turn.time) if turn.time else now
            if moment is None:
                raise TheusError(f"{turn.time!r} is not a time. Give ISO 8601, or none for now.")
            role = role_named(turn.role)
            check_length(turn.content, MAX_TURN, "A turn", "Nothing was added. Shorten it.")
            if content := _BLANK_LINES.sub("", encodable(turn.content)).rstrip():
                checked.append(Turn(role, content, stamp(moment)))
        if not checked:
            raise TheusError("The turn is empty, so nothing was added. Give it some text.")
        if empty := len(turns) - len(checked):
            self._notices.append(f"Left out {counted(empty, 'empty message')}.")
        return checked

    def _conversation(self, stored: Stored) -> list[Turn]:
        turns, others = stored.turns, set(self._folder.ids()) - {stored.id}
        while stored.meta.continues in others:
            stored = self._folder.load(stored.meta.continues)
            others.remove(stored.id)
            turns = stored.turns + turns
        return turns

    def _append(self, stored: Stored, turns: Sequence[Turn]) -> None:
        if not stored.values:
            record_root(self._note_store.folder, main_root(self._note_store.root))
            make_private_folder(self._folder.path)
            stored.meta.date = stored.meta.date or turns[0].time
            # A reader that finds the transcript finds this too.
            self._folder.save(stored)
        append_turns(stored.path, turns)
        stored.turns += turns
        stored.updated = moment_of(turns[-1].time) or stored.updated

    def _name(self, stored: Stored, topic: str | None, added: int) -> None:
        meta = stored.meta
        if topic and (words := " ".join(masked(encodable(topic)).split())):
            meta.topic, meta.named = condensing.shortened(words, _TOPIC_TOKENS), True
        elif not meta.named and len(stored.turns) - added < condensing.TOPIC_TURNS:
            meta.topic = condensing.topic_for(stored.turns)

    def _condense(self, stored: Stored, bound: int) -> None:
        meta = stored.meta
        recent = stored.turns[meta.condensed :]
        if not condensing.is_over(meta.summary, recent, bound):
            return
        self._save_facts(stored)
        count = len(stored.turns) - condensing.kept_count(recent, bound)
        if count:
            self._summarise(stored, count, int(bound * condensing.SUMMARY_SHARE))
        self._folder.save(stored)

    def _close(self, stored: Stored, state: Literal["ended", "lapsed"]) -> None:
        self._save_facts(stored)
        self._summarise(stored, len(stored.turns), _LOG_TOKENS)
        if note := saving.log_summary(self._note_store, self._folder, stored, self._program):
            self._notes.append(note)
        stored.meta.state = state
        stored.meta.provisional = bool(self._settings.summary_command) and not self._waits
        self._folder.save(stored)

    def _or_later(self, work: Callable[[], None]) -> None:
        """A note file that cannot be written must not cost a turn."""
        try:
            work()
        except TheusError as error:
            self._summarised.clear()
            self._notices.append(f"The turn is kept, but notes wait to be saved: {error}")

    def _save_facts(self, stored: Stored) -> None:
        self._notes.extend(saving.save_facts(self._note_store, self._folder, stored, self._program))

    def _summarise(self, stored: Stored, count: int, tokens: int) -> None:
        stored.meta.summary = condensing.summary_for(stored.turns[:count], tokens)
        stored.meta.condensed = count
        if count and tokens:
            self._summarised.append((stored, tokens))

    def _improve(self, stored: Stored, tokens: int) -> None:
        from theus.memory.sessions.command import written_summary

        command, timeout = self._settings.summary_command, self._settings.summary_timeout
        turns = condensing.sample(stored.turns[: stored.meta.condensed])
        try:
            summary = condensing.shortened(written_summary(command, turns, timeout), tokens)
        except TheusError as error:
            self._notices.append(
                f"The summary command {command[0]} {error}, so the extractive summary stands."
            )
            return
        try:
            self._adopt(stored, summary)
        except TheusError as error:
            self._notices.append(f"The extractive summary stands in the log. {error}")

    def _adopt(self, stored: Stored, summary: str) -> None:
        with sessions_locked():
            current = self._folder.load(stored.id)
            meta = current.meta
            if (meta.state, meta.condensed) != (stored.meta.state, stored.meta.condensed):
                # Another writer has summarised more turns meanwhile.
                return
            meta.summary = stored.meta.summary = summary
            self._folder.save(current)
            if old := saving.logged_entry(self._note_store, current):
                new = saving.write_entry(self._note_store, current, self._program, replaces=old.id)
                self._notes = [new if note.id == old.id else note for note in self._notes]

    def _is_live(self, stored: Stored) -> bool:
        return stored.is_live(self._settings.resume_hours)

    def _noticed(self, stored: Stored | None) -> Stored | None:
        self._notices += stored.notices if stored else []
        if stored and stored.meta.provisional and self._waits:
            stored.meta.provisional = False
            self._folder.save(stored)
            self._summarised.append((stored, _LOG_TOKENS))
        return stored

    def _recorded(self, stored: Stored | None, added: int = 0, repeated: int = 0) -> Recorded:
        session: Session | None = stored.described(live=self._is_live(stored)) if stored else None
        notices = list(dict.fromkeys(self._notices + self._note_store.notices))
        return Recorded(session, self._notes, notices, added, repeated)


def _spoken(turns: Sequence[Turn]) -> int:
    return sum(turn.role != "system" for turn in turns)
