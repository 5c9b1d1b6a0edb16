"""What remembering, recalling and forgetting give back."""

from collections.abc import Sequence

from msgspec import Struct

from theus.memory.anchors import CHANGED, ORPHANED
from theus.memory.notes import Note
from theus.model.graph import Node
from theus.model.results import AnchorState


class Memory(Struct, frozen=True):
    """A note as its file has it, as a node, and with what became of each subject."""

    note: Note
    node: Node
    anchors: Sequence[AnchorState] = ()

    @property
    def is_stale(self) -> bool:
        return self.node.state in (CHANGED, ORPHANED)


class Memories(Struct, frozen=True):
    results: list[Memory]
    notices: list[str]


class Remembered(Struct, frozen=True):
    """The note as it was saved."""

    note: Note
    notices: list[str]


class Forgotten(Struct, frozen=True):
    """`ids` also has those that only snapshots held."""

    ids: list[str]
    notes: list[Note]
    notices: list[str]
