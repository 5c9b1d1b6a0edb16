"""What a context package can be made of, before there is a budget.

Invariant: a node is one piece, and each line number is that of the file in `sources`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from theus.model.graph import Node
from theus.render.cards import NoteCard, name_of

ANSWER, CHANGED = "answer", "changed"
CALLER, CALLEE, TEST = "caller", "callee", "test"


class Piece(Struct, frozen=True):
    """A symbol or a file, and why it is wanted. `weight` is 1 for the best answer."""

    node: Node
    role: str
    weight: float
    # The lines that answer, that changed, or that make the call.
    focus: tuple[int, ...] = ()
    # The symbols around it.
    owners: tuple[Node, ...] = ()
    # Whether it has members, which are pieces of their own if they matter.
    is_outlined: bool = False
    # What the code does not show, such as how it changed.
    remark: str = ""


class Passage(Struct, frozen=True):
    """Lines of `node`'s file that are shown together or not at all, under the signatures `heads`.

    `worth` is the chance that a task needs them. That of a change is set by rule, on that scale.
    """

    node: Node
    worth: float
    lines: Sequence[int] = ()
    heads: Sequence[int] = ()
    # The path and line that must be shown first: a neighbour says nothing without them.
    after: tuple[str, int] | None = None
    remark: str = ""
    # Whether a change added or removed it. See `FileSnippet.removed`.
    is_edit: bool = False
    removed: Mapping[int, Sequence[str]] = {}

    @property
    def path(self) -> str:
        return self.node.path or ""

    @property
    def name(self) -> str:
        return name_of(self.node) if self.node.type == "symbol" else ""


class Advice(Struct, frozen=True):
    note: NoteCard
    weight: float
    # Whether it is about a piece, and not only a match of the words.
    is_beside_code: bool = True


class Material(Struct, frozen=True):
    """`gone` is what a change deleted. `sources` holds the lines of each piece's file."""

    query: str
    pieces: list[Piece]
    advice: list[Advice]
    gone: list[Node]
    sources: dict[str, list[str]]
    notices: list[str]
    # What a budget is spent on, and the lines of each file that a change added.
    passages: list[Passage] = []
    added: dict[str, frozenset[int]] = {}


def material_data(material: Material) -> dict[str, Any]:
    return {
        "query": material.query,
        "results": [_piece_data(piece, material) for piece in material.pieces],
        "notes": [
            msgspec.to_builtins(each.note.node) | {"about": each.note.about}
            for each in material.advice
        ],
        "deleted": material.gone,
        "removed": [
            {"path": each.path, "before_line": line, "lines": texts}
            for each in material.passages
            for line, texts in each.removed.items()
        ],
        "notices": material.notices,
    }


def _piece_data(piece: Piece, material: Material) -> dict[str, Any]:
    node = piece.node
    texts = material.sources[node.path or ""]
    data: dict[str, Any] = msgspec.to_builtins(node)
    data |= {"role": piece.role, "score": round(piece.weight, 4), "remark": piece.remark}
    data["lines"] = [{"number": n, "text": texts[n - 1]} for n in piece.focus]
    if piece.role in (ANSWER, CHANGED, TEST) and not piece.is_outlined:
        data["source"] = "\n".join(texts[(node.start_line or 1) - 1 : node.end_line])
    return data
