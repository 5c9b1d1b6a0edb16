"""Collect the notes that go with a package's code, and how much each is wanted.

Invariant: the reader decides whether private notes are seen.
"""

from collections.abc import Sequence

from theus.context.material import Advice
from theus.graph.notes import notes_about, notes_with
from theus.model.graph import Node
from theus.render.cards import NoteCard, subject_name
from theus.store.reader import Reader


class NoteCollector:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._weights: dict[Node, float] = {}
        self._beside_code: set[Node] = set()

    def add_match(self, note: Node, weight: float) -> None:
        """A note that the search found by its words."""
        self._weights[note] = weight

    def add_about(self, node_id: str, weight: float) -> None:
        self._keep(notes_about(self._reader, node_id, private=True), weight)

    def add_with(self, node: Node, weight: float) -> None:
        """The node's notes, and those of its routes and other entities."""
        self._keep(notes_with(self._reader, node), weight)

    def advice(self) -> list[Advice]:
        """The most wanted first."""
        ranked = sorted(self._weights.items(), key=lambda each: -each[1])
        return [Advice(self._card(n), weight, n in self._beside_code) for n, weight in ranked]

    def _keep(self, notes: Sequence[Node], weight: float) -> None:
        for rank, note in enumerate(notes):
            self._weights[note] = max(self._weights.get(note, 0), weight / (1 + rank / 2))
            self._beside_code.add(note)

    def _card(self, note: Node) -> NoteCard:
        about = (e.target for e in self._reader.edges_from(note.id) if e.type == "derived-from")
        return NoteCard(note, note.text or "", tuple(map(subject_name, about)))
