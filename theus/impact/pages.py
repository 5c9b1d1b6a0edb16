"""The documents that a change may outdate.

Invariant: only what changed counts, with the routes and commands that run it, and not all that
depends on it.
"""

import re
from collections.abc import Iterator, Sequence

from theus.graph.entity_names import pattern_of
from theus.impact.dependents import ReverseDependencies
from theus.impact.edges import INSIDE
from theus.model.graph import Node
from theus.model.impact import DELETED, IMPORTS, Impacted


def pages_for(rdeps: ReverseDependencies, found: Sequence[Impacted]) -> list[Impacted]:
    """Each section once, with the first thing that it mentions."""
    pages: dict[str, Impacted] = {}
    for each in found:
        is_face = each.depth == 1 and (each.node.type == "entity" or each.reason == INSIDE)
        if (each.depth == 0 and each.reason != IMPORTS) or is_face:
            for page in _mentioning(rdeps, each):
                pages.setdefault(page.node.id, page)
    return list(pages.values())


def _mentioning(rdeps: ReverseDependencies, each: Impacted) -> Iterator[Impacted]:
    node, depth = each.node, each.depth + 1
    former = None if each.depth else each.through
    if gone := node if each.reason == DELETED else former:
        for page, lines in _still_naming(rdeps, gone, node):
            yield Impacted(page, depth, "still mentions", gone, lines=lines)
    for edge in rdeps.hierarchy.edges_to(node.id):
        if edge.kind == "mention" and (source := rdeps.hierarchy.node(edge.source)):
            yield Impacted(source, depth, "mentions", node, edge, edge.lines)


def _still_naming(
    rdeps: ReverseDependencies, gone: Node, now: Node
) -> Iterator[tuple[Node, tuple[int, ...]]]:
    """What is gone has no edges, so its name is looked for in code style."""
    if gone is not now and gone.label == now.label:
        return
    if gone.type == "entity":
        name = pattern_of(gone)
        words = re.sub(r"^\S+ |\{[^}]*\}", " ", gone.label) if gone.kind == "route" else gone.label
    elif gone.type == "file":
        name, words = re.escape(gone.path or ""), gone.label
    else:
        key = gone.id.partition("::")[2]
        name, words = rf"(?:[\w./]+(?:\.|::))?{re.escape(key)}(?:\([^`]*\))?", gone.label
    yield from rdeps.mentions.in_documents(words, re.compile(f"`{name}`"))
