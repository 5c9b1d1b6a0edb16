"""The graph without private notes and their files.

Invariant: every answer is the one that a store without them would give.
"""

from collections import Counter
from functools import cached_property

from theus.model.graph import Edge, Node
from theus.store.notes import NoteTable
from theus.store.reader import Reader


class PublicReader(Reader):
    def __init__(self, whole: Reader) -> None:
        super().__init__(whole.connection)
        self._whole = whole
        private = NoteTable(whole.connection).private_blocks()
        self.hidden_blocks, self._hidden = frozenset(private), frozenset(private.values())

    def blocks(self) -> dict[int, str]:
        return {block: head for block, head in super().blocks().items() if head not in self._hidden}

    def block_of(self, node_id: str) -> int | None:
        return None if node_id in self._hidden else super().block_of(node_id)

    def blocks_in(self, group: str) -> list[int]:
        return [block for block in super().blocks_in(group) if block not in self.hidden_blocks]

    def nodes_of(self, block: int) -> list[Node]:
        return [] if block in self.hidden_blocks else super().nodes_of(block)

    def node(self, node_id: str) -> Node | None:
        return None if node_id in self._hidden else super().node(node_id)

    def edges_from(self, node_id: str) -> list[Edge]:
        return self._shown(super().edges_from(node_id))

    def edges_to(self, node_id: str, limit: int | None = None, sources: str = "") -> list[Edge]:
        enough = None if limit is None else limit + self._hidden_uses[node_id]
        return self._shown(super().edges_to(node_id, enough, sources))[:limit]

    def in_degree(self, node_id: str) -> int:
        if node_id in self._hidden:
            return 0
        return super().in_degree(node_id) - self._hidden_uses[node_id]

    def degree(self, node_id: str) -> int:
        return self.in_degree(node_id) + len(self.edges_from(node_id))

    @cached_property
    def _hidden_uses(self) -> Counter[str]:
        edges = (edge for source in self._hidden for edge in self._whole.edges_from(source))
        return Counter(edge.target for edge in edges)

    def _shown(self, edges: list[Edge]) -> list[Edge]:
        hidden = self._hidden
        return [edge for edge in edges if edge.source not in hidden and edge.target not in hidden]
