"""The records of memory: a note, its anchors, and the file that holds it."""

from typing import Any, Literal

from msgspec import Struct

Scope = Literal["project", "team", "global", "vault"]
Kind = Literal["note", "instruction", "summary", "turn"]


class Anchor(Struct, frozen=True):
    # A node's id.
    subject: str
    # Opaque text that names its scheme.
    fingerprint: str
    # Keys that this release does not know.
    extra: dict[str, Any] = {}

    def __hash__(self) -> int:
        return hash((self.subject, self.fingerprint))


class NoteFile(Struct, frozen=True):
    path: str
    # A name with no machine path, the same in every checkout.
    place: str
    scope: Scope
    kind: Kind
    # Whether Theus may edit it.
    writable: bool = True
    # In a folder of clones, the one that it belongs to. Its anchors are written from there.
    clone: str = ""

    @property
    def private(self) -> bool:
        return self.scope != "team"


class Note(Struct, frozen=True):
    id: str
    text: str
    scope: Scope = "project"
    kind: Kind = "note"
    file: str = ""
    place: str = ""
    start_line: int = 1
    end_line: int = 1
    # ISO 8601. This and the provenance are empty in a note typed by hand.
    time: str = ""
    author: str = ""
    commit: str = ""
    program: str = ""
    pinned: bool = False
    anchors: tuple[Anchor, ...] = ()
    private: bool = True
    writable: bool = True
    # Keys that this release does not know.
    extra: dict[str, Any] = {}

    @property
    def is_rule(self) -> bool:
        return self.extra.get("rule") is True
