"""What a conversation is made of."""

from msgspec import Struct

from theus.memory.notes import Note


class Turn(Struct, frozen=True):
    role: str
    content: str
    # ISO 8601, in UTC.
    time: str = ""


class History(Struct, frozen=True):
    """The live session: `summary` condenses `earlier`, and `turns` follow it, oldest first."""

    session: str
    topic: str
    summary: str
    earlier: list[Turn]
    turns: list[Turn]
    notices: list[str] = []


class Session(Struct, frozen=True):
    id: str
    topic: str
    # The times of its first turn and its last.
    date: str
    updated: str
    # live, ended or lapsed; unknown if a newer Theus wrote it.
    state: str
    turns: int
    # How many of the oldest turns `summary` stands for.
    condensed: int
    summary: str
    file: str


class Recorded(Struct, frozen=True):
    """What a write did. There is no session if there was none to end."""

    session: Session | None
    # Extracted facts, and the summaries of sessions that closed.
    notes: list[Note]
    notices: list[str]
    added: int = 0
    # Turns that the client had sent before.
    repeated: int = 0


class SessionList(Struct, frozen=True):
    results: list[Session]
    notices: list[str]


class Transcript(Struct, frozen=True):
    session: Session
    turns: list[Turn]
    notices: list[str]
