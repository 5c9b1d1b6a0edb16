"""The entities that a question names outright, which come ahead of any ranking.

Invariant: words alone never put an entity first. It takes a URL, a short id, or a whole name.
"""

import re
from itertools import pairwise

from theus.graph.entity_names import by_short_id, path_of, reading_order, routes_in, routes_named
from theus.model.graph import Edge, Node
from theus.search.question import Question
from theus.store.lookup import labelled, named
from theus.store.postings.index import SearchIndex
from theus.store.reader import Reader
from theus.text.documents import node_key
from theus.text.roles import Role
from theus.text.urls import has_literal

_KINDS = ("table", "model", "command", "service")
_MOST_RUN = 2


def named_outright(
    reader: Reader, index: SearchIndex, question: Question
) -> list[tuple[int, Edge | None]]:
    """The document of each entity, then those of what it runs, with the edges to them."""
    found: dict[str, Edge | None] = {}
    for entity in [] if question.is_pasted else _entities(reader, index, question.text):
        found[entity.id] = None
        runs = [edge for edge in reader.edges_from(entity.id) if edge.is_call]
        found |= {edge.target: edge for edge in runs[:_MOST_RUN] if edge.target not in found}
    documents = index.documents_of(list(map(node_key, found))) if found else []
    return [pair for pair in zip(documents, found.values(), strict=True) if pair[0] >= 0]


def _entities(reader: Reader, index: SearchIndex, text: str) -> list[Node]:
    # A route that takes any URL would take a file's absolute path too.
    routes = [
        r
        for r in routes_named(reader, text)
        if has_literal(path_of(r)) or text in (r.label, path_of(r))
    ]
    if found := by_short_id(reader, text) or routes:
        return sorted(found, key=reading_order)
    if len(text.split()) <= 3 and (found := named(reader, index, text)):
        is_plain = all(node.type == "entity" and node.kind != "package" for node in found)
        if is_plain and (found := _in_main_code(index, found)):
            return found
    found = routes_in(reader, text)
    for pair in pairwise(re.findall(r"[\w-]+", text)):
        for kind, label in (pair, pair[::-1]):
            if kind in _KINDS:
                found += (node for node in labelled(reader, index, label) if node.kind == kind)
    return _in_main_code(index, found)


def _in_main_code(index: SearchIndex, nodes: list[Node]) -> list[Node]:
    """Less what only tests and examples declare."""
    documents = index.documents_of([node_key(node.id) for node in nodes]) if nodes else []
    roles = (index.roles[index.block_of[document]] for document in documents)
    aside = Role.TEST | Role.EXAMPLE | Role.VENDORED | Role.DOC
    return [node for node, role in zip(nodes, roles, strict=True) if not role & aside]
