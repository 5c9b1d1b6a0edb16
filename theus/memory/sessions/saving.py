"""Turn a session into notes: the facts that the user stated, and its entry in the log.

Invariant: each is saved once. The note is written first and the ledger second, so after a kill
either the note or the ledger says that it is done, and the ledger outlives a forgotten note.
"""

from collections.abc import Iterator

from theus.memory.note_store import NoteStore
from theus.memory.notes import Note
from theus.memory.parsing import hashed_id
from theus.memory.sessions.facts import stated_facts
from theus.memory.sessions.folder import SessionFolder, Stored, summary_key


def save_facts(
    note_store: NoteStore, folder: SessionFolder, stored: Stored, program: str
) -> Iterator[Note]:
    said = (turn.content for turn in stored.turns[stored.meta.searched :] if turn.role == "user")
    facts = [fact for text in said for fact in stated_facts(text.replace("\0", " "))]
    if facts:
        done, noted = folder.ledger(), {_fact_key(note.text) for note in note_store.notes()}
        extra = {"extracted": True, "session": stored.id}
        fresh: dict[str, str] = {}
        for fact in facts:
            if (key := _fact_key(fact)) not in done:
                fresh.setdefault(key, fact)
        if unnoted := [fact for key, fact in fresh.items() if key not in noted]:
            yield from note_store.add_facts(unnoted, program=program, extra=extra)
        if fresh:
            folder.enter(list(fresh))
    stored.meta.searched = len(stored.turns)


def log_summary(
    note_store: NoteStore, folder: SessionFolder, stored: Stored, program: str
) -> Note | None:
    """The new entry, unless it was forgotten or there is nothing to say."""
    key, note = summary_key(stored.id), None
    is_entered = key in folder.ledger()
    if old := logged_entry(note_store, stored):
        # A writer was killed while it closed the session, which may have gone on since.
        note = write_entry(note_store, stored, program, replaces=old.id)
    elif not is_entered and (stored.meta.summary or stored.meta.topic):
        note = write_entry(note_store, stored, program)
    if not is_entered:
        folder.enter([key])
    return note


def logged_entry(note_store: NoteStore, stored: Stored) -> Note | None:
    entries = (note for note in note_store.notes() if note.kind == "summary")
    return next((note for note in entries if note.extra.get("session") == stored.id), None)


def write_entry(
    note_store: NoteStore, stored: Stored, program: str, replaces: str | None = None
) -> Note:
    meta = stored.meta
    title = f"Session of {meta.date[:10]}" + (f": {meta.topic}" if meta.topic else "")
    return note_store.add(
        f"{title}\n{meta.summary}".replace("\0", " "),
        kind="summary",
        program=program,
        replaces=replaces,
        extra={"session": stored.id},
    )


def _fact_key(text: str) -> str:
    return "fact:" + hashed_id("fact", text.casefold().rstrip(".!。 "))
