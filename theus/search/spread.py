"""Let the best matches vote for the nodes that they use and that use them.

Invariant: a guessed edge carries no vote, and a vote is shared among a node's edges, so a hub
neither gives nor gathers much.
"""

import math
from dataclasses import dataclass

from theus.model.graph import GUESS, Edge, Node
from theus.search import weights
from theus.store.reader import Reader

# A node with more incoming edges than this is a hub, and its users are not followed.
HUB = 24


@dataclass
class Vote:
    """The sum of the votes for one node, and the edge of the strongest."""

    total: float
    strongest: float
    edge: Edge


def spread(reader: Reader, seeds: list[tuple[Node, float]]) -> dict[str, Vote]:
    """Votes by node id. `seeds` come best first, each with its weight."""
    votes: dict[str, Vote] = {}
    for seed, weight in seeds:
        used = {edge.target: edge for edge in reader.edges_from(seed.id) if _carries(edge)}
        users = {edge.source: edge for edge in _incoming(reader, seed.id) if _carries(edge)}
        for neighbours, share in (used, 1.0), (users, weights.VOTE_FOR_USERS):
            neighbours.pop(seed.id, None)
            for node_id, edge in neighbours.items():
                amount = weight * share / math.sqrt(len(neighbours))
                vote = votes.setdefault(node_id, Vote(0, amount, edge))
                vote.total += amount
                if amount > vote.strongest:
                    vote.strongest, vote.edge = amount, edge
    for node_id, vote in votes.items():
        vote.total /= math.sqrt(max(1, reader.in_degree(node_id) / 2))
    return votes


def _incoming(reader: Reader, node_id: str) -> list[Edge]:
    return reader.edges_to(node_id) if reader.in_degree(node_id) <= HUB else []


def _carries(edge: Edge) -> bool:
    return edge.type in ("references", "derived-from") and edge.confidence != GUESS
