"""Gather what the explorer shows: the whole graph, and the part that each file belongs to.

Invariant: without `private`, nothing here comes from a private note.
"""

from msgspec import Struct

from theus.graph.entity_links import STORED_KINDS, stand_ins
from theus.graph.hierarchy import SymbolHierarchy
from theus.graph.notes import note_states
from theus.model.graph import Node
from theus.model.ids import memory_id
from theus.model.results import NoteState
from theus.repomap.maps import draw
from theus.repomap.parts import Part
from theus.repomap.repo_graph import TESTS, RepoGraph
from theus.store import scans
from theus.store.postings.index import SearchIndex
from theus.store.reader import Reader
from theus.store.scans import Link

# As many as a map ranks by default, so that both put the parts in the same order.
_RANKED = 2000


class Atlas(Struct, frozen=True):
    """`roles` is by path, and `states` by a note's node id.

    `tests` are the files and symbols of tests. `stand_ins` are what code names to mean a table.
    """

    purpose: str
    parts: list[Part]
    roles: dict[str, str]
    nodes: dict[str, Node]
    links: list[Link]
    states: dict[str, NoteState]
    private: bool
    notices: list[str] = []
    tests: set[str] = set()
    stand_ins: dict[str, list[str]] = {}


def atlas_of(reader: Reader, index: SearchIndex, *, private: bool) -> Atlas:
    repo = RepoGraph(reader, index)
    outline = draw(reader, repo, set(repo.files), "", {}, limit=_RANKED, private=private)
    nodes, links = dict(repo.nodes), list(scans.links(reader))
    states = {}
    every_state = {memory_id(key): state for key, state in note_states(reader).items()}
    for head in sorted(set(reader.blocks().values()) - nodes.keys()):
        if (node := reader.node(head)) is None:
            continue
        nodes[head] = node
        if node.type == "memory":
            edges = reader.edges_to(head) + reader.edges_from(head)
            links += (Link(edge.source, edge.target, edge.type) for edge in edges)
            states[head] = every_state[head]
    links = [link for link in links if link.source in nodes and link.target in nodes]
    atlas = Atlas(outline.purpose, outline.parts, repo.roles, nodes, links, states, private)
    hierarchy = SymbolHierarchy(reader)
    for node in repo.nodes.values():
        if node.type != "entity" and repo.role(node) == TESTS:
            atlas.tests.add(node.id)
        elif node.kind in STORED_KINDS and node.type == "entity":
            atlas.stand_ins[node.id] = [each.id for each, _ in stand_ins(hierarchy, node)]
    return atlas
