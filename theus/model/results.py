"""What the commands return."""

from msgspec import Struct

from theus.model.graph import Edge, Node


class Skipped(Struct, frozen=True, order=True):
    """A path that was left out or parsed in part. A folder's path ends in `/`."""

    path: str
    reason: str


class Line(Struct, frozen=True):
    number: int
    text: str


class Hit(Struct, frozen=True):
    """A ranked node, with the lines that answer and its score by part."""

    node: Node
    score: float
    lines: list[Line]
    parts: dict[str, float]
    via: Edge | None = None
    # The notes about the node.
    notes: list[Node] = []


class AnchorState(Struct, frozen=True):
    """`subject` is the id in the note's file, and `current` the node that it now means."""

    subject: str
    state: str
    current: str | None


class NoteState(Struct, frozen=True):
    """`state` is the worst among the anchors, which are in the note's order."""

    state: str
    anchors: list[AnchorState]


class Subgraph(Struct, frozen=True):
    nodes: list[Node]
    edges: list[Edge]


class Answer(Struct, frozen=True):
    query: str
    results: list[Hit]
    subgraph: Subgraph
    notices: list[str]


class Status(Struct, frozen=True):
    """`changed` holds the paths that differ from the index."""

    root: str
    store: str
    stale: bool
    files: int
    nodes: int
    edges: int
    skipped: list[Skipped]
    indexed: bool
    changed: list[str]
    languages: dict[str, int]
    notices: list[str]


class IndexReport(Struct, frozen=True):
    """`failed` is the part of `skipped` that Theus should have read and could not."""

    root: str
    store: str
    files: int
    nodes: int
    edges: int
    parsed: int
    removed: int
    resolved: int
    skipped: list[Skipped]
    failed: list[Skipped]
    notices: list[str]
