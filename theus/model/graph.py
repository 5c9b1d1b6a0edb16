"""Nodes and edges, in the shape that `graph.json` and every JSON answer give them."""

from msgspec import Struct

NODE_TYPES = ("file", "symbol", "entity", "memory")
KINDS = {
    "file": ("source", "test", "doc", "config", "notes"),
    "symbol": (
        *("function", "method", "class", "interface", "struct", "enum", "type"),
        *("constant", "variable", "field", "module", "macro", "section"),
    ),
    "entity": ("route", "table", "column", "model", "env", "package", "command", "service"),
    "memory": ("note", "instruction", "summary"),
}
TYPES_AND_KINDS = (*NODE_TYPES, *(kind for kinds in KINDS.values() for kind in kinds))

# How the doc of a column starts, where a model has it under another name.
FIELD_MARK = "In code: "

EXACT, INFERRED, GUESS = "exact", "inferred", "guess"
_HANDLED = ("entity:route:", "entity:command:")
_STRENGTH = {None: 0, GUESS: 1, INFERRED: 2, EXACT: 3}

# An edge's confidence, and its lines in any order.
Evidence = tuple[str | None, list[int]]


class Node(Struct, frozen=True, omit_defaults=True, gc=False):
    """A file, symbol, entity or note. An entity that no file declares has no path or lines."""

    id: str
    type: str
    kind: str
    label: str
    path: str | None
    start_line: int | None
    end_line: int | None
    language: str | None
    signature: str
    doc: str
    # A note's alone.
    text: str | None = None
    state: str | None = None
    scope: str | None = None
    pinned: bool = False
    time: str | None = None
    # Whether Theus took it from a conversation, rather than being told to remember it.
    extracted: bool = False
    # Whether it holds however its code changes.
    rule: bool = False
    # Of a turn of a conversation, which a recall may find and no graph holds.
    speaker: str | None = None

    @property
    def is_code(self) -> bool:
        """Whether it comes from the repository's files, and not from notes."""
        return self.type != "memory" and self.kind != "notes"


class Edge(Struct, frozen=True, omit_defaults=True, gc=False):
    """Only a `references` edge has a kind and a confidence. Lines are in the source's file."""

    source: str
    target: str
    type: str
    kind: str | None = None
    lines: tuple[int, ...] = ()
    confidence: str | None = None

    @property
    def is_call(self) -> bool:
        """A `call` is one that the code makes on a line. What an entity runs is a `use` on none."""
        is_handled = self.kind == "use" and not self.lines and self.source.startswith(_HANDLED)
        return self.kind == "call" or is_handled


def kind_of(edge: Edge) -> str:
    """What a walk takes the edge for."""
    return "call" if edge.is_call else edge.kind or edge.type


def combined(known: Evidence, more: Evidence) -> Evidence:
    """The evidence for an edge that is found twice. The lines of `known` are added to in place.

    A guess adds no lines to an edge that is surer.
    """
    if (known[0] == GUESS) != (more[0] == GUESS):
        return more if known[0] == GUESS else known
    known[1].extend(more[1])
    return (more[0], known[1]) if _STRENGTH[more[0]] > _STRENGTH[known[0]] else known
