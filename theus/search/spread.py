"""Let the best matches vote for the nodes that they use, and for those nodes' files.

Invariant: a guessed edge carries no vote, and a vote is shared among a node's edges, so a node that
uses much says little about each.
"""

import math

from msgspec import Struct

from theus.model.graph import GUESS, Edge, Node
from theus.search.declared import ID_STARTS
from theus.store.reader import Reader


class Vote(Struct):
    """The sum of the votes for one node, and the edge of the strongest."""

    total: float
    strongest: float
    edge: Edge


def used_by(reader: Reader, node: Node) -> list[Edge]:
    """One edge for each node that `node` surely uses, or that a note is about."""
    edges = {edge.target: edge for edge in reader.edges_from(node.id) if _carries(edge)}
    edges.pop(node.id, None)
    return list(edges.values())


def cast(votes: dict[int, Vote], choices: dict[int, Edge], weight: float) -> None:
    """Share one voter's `weight` among its `choices`."""
    for choice, edge in choices.items():
        amount = weight / math.sqrt(len(choices))
        vote = votes.setdefault(choice, Vote(0, amount, edge))
        vote.total += amount
        if amount > vote.strongest:
            vote.strongest, vote.edge = amount, edge


def _carries(edge: Edge) -> bool:
    if edge.type != "references":
        return edge.type == "derived-from"
    is_restating = edge.kind == "mention" or edge.target.startswith(ID_STARTS)
    return edge.confidence != GUESS and not is_restating
