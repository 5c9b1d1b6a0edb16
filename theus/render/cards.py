"""What is said about a node, before a format is chosen. Text in here is still untrusted."""

from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from msgspec import Struct

from theus.model.graph import Edge, Node, kind_of
from theus.model.ids import symbol_prefix
from theus.model.results import Line

# How many characters of a note are shown, as the budget allows.
NOTE_WIDTHS = (160, 600, 4000)
# An edge's kind or type, as read from its source and from its target.
_VERBS = {
    "call": ("calls", "called by"),
    "inherit": ("extends", "extended by"),
    "override": ("overrides", "overridden by"),
    "type": ("uses", "used by"),
    "use": ("uses", "used by"),
    "mention": ("mentions", "mentioned by"),
    "imports": ("imports", "imported by"),
    "defines": ("defines", "defined by"),
    "contains": ("contains", "in"),
    "derived-from": ("about", "noted in"),
}
_ORIGINS = {"team": "from the repository", "global": "global", "vault": "from your folders"}
_STATES = {
    "moved": "moved with its code",
    "changed": "stale: its code has changed",
    "orphaned": "stale: orphaned, its code is gone",
}


class Links(Struct, frozen=True):
    """The nodes that a card's node stands in one relation to, and how many more there are."""

    verb: str
    nodes: Sequence[Node]
    more: int = 0


class NoteCard(Struct, frozen=True):
    """`text` is as much of the note as is shown, and `about` names its subjects."""

    node: Node
    text: str
    about: Sequence[str] = ()
    why: str = ""


class Card(Struct, frozen=True):
    node: Node
    signature: str = ""
    doc: str = ""
    lines: Sequence[Line] = ()
    links: Sequence[Links] = ()
    # Why it is shown, such as the parts of its score.
    why: str = ""
    notes: Sequence[NoteCard] = ()
    more_notes: int = 0


class Row(Struct, frozen=True):
    """`marks` say how the node is linked, and `code` is lines of source behind their places."""

    node: Node
    marks: Sequence[str] = ()
    code: Sequence[tuple[str, str]] = ()


class FolderCard(Struct, frozen=True):
    """A part of a repository. Main code has no `role`."""

    path: str
    role: str
    files: int
    lines: int
    about: str = ""
    uses: Sequence[str] = ()
    more_uses: int = 0


class FileSnippet(Struct, frozen=True):
    """The chosen `numbers` among all of a file's `texts`. `node` is any node of the file."""

    node: Node
    texts: list[str]
    changed: frozenset[int] = frozenset()
    numbers: frozenset[int] = frozenset()
    remarks: tuple[str, ...] = ()
    # Lines that a change took out, by the number of the line that they stood before.
    removed: Mapping[int, Sequence[str]] = {}
    # A longer line is clipped.
    width: int = 400


def note_cards(notes: Sequence[Node], most: int, width: int) -> tuple[list[NoteCard], int]:
    """The notes to show beside a node, and how many more it has."""
    cards = [NoteCard(note, clipped(note.text or "", width)) for note in notes[:most]]
    return cards, len(notes) - len(cards)


def note_id_of(node: Node) -> str:
    """What `forget` and `memory show` take."""
    return unquote(node.id.removeprefix("memory:"))


def marks_of(node: Node) -> list[str]:
    """What a reader must know to weigh a note: who could have written it, and if it holds."""
    marks = (
        _ORIGINS.get(node.scope or ""),
        f"said by the {node.speaker}" if node.speaker else None,
        "pinned" if node.pinned else None,
        "rule" if node.rule else None,
        "extracted" if node.extracted else None,
        _STATES.get(node.state or ""),
        (node.time or "")[:10],
    )
    return [mark for mark in marks if mark]


def name_of(node: Node) -> str:
    """A symbol's qualified name, which commands take back; else the label."""
    if node.type != "symbol" or node.kind == "section" or node.path is None:
        return node.label
    return node.id.removeprefix(symbol_prefix(node.path)).replace("%25", "%")


def place_of(node: Node) -> str:
    """`path:line`, or "" for what no file declares."""
    if node.path is None:
        return ""
    return f"{node.path}:{node.start_line}" if node.start_line else node.path


def subject_name(node_id: str) -> str:
    """The NAME of a note's subject, which may be gone from the index."""
    name = node_id.removeprefix("symbol:").removeprefix("file:").removeprefix("folder:")
    return name.replace("%25", "%")


def verb_of(edge: Edge, *, backward: bool = False) -> str:
    return _VERBS[kind_of(edge)][backward]


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
