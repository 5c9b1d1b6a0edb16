"""Give each command its entity.

Invariant: commands of different owners never share an entity. Where they share a name, the
foremost keeps it, and the ids of the rest start with their owner's. Labels stay the bare name.
"""

from collections import defaultdict
from typing import NamedTuple

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile
from theus.entities.facts import At

_KIND = "command"
# Who keeps a name that several claim, foremost first.
OF_PROGRAM, OF_TOOL, OF_SUBFOLDER = range(3)


class Claim(NamedTuple):
    """`owner` is the program or the tool, `typed` the whole command, and `code` what it runs."""

    file: FactFile
    at: At
    owner: str
    rank: int
    name: str
    typed: str
    doc: str
    code: list[tuple[FactFile, int]]


def settle(graph: EntityGraph, claims: list[Claim]) -> list[str]:
    """Declares the claims, and returns the entity of each."""
    owners: dict[str, dict[str, tuple[bool, int]]] = defaultdict(dict)
    for claim in claims:
        rivals = owners[graph.identity(claim.file, _KIND, claim.name)]
        rivals.setdefault(claim.owner, (claim.file.is_test, claim.rank))
    keepers = {identity: _foremost(rivals) for identity, rivals in owners.items()}
    entities = []
    for file, at, owner, _, name, typed, doc, code in claims:
        keeps = owner in (name, keepers[graph.identity(file, _KIND, name)])
        key = name if keeps else f"{owner} {name}"
        entities.append(graph.declare(file, at, _KIND, key, f"{_KIND} {typed}", doc, name))
        for home, ref in code:
            graph.serve(home, entities[-1], ref)
    return entities


def _foremost(ranks: dict[str, tuple[bool, int]]) -> str | None:
    best = min(ranks.values())
    first, *others = (owner for owner, rank in ranks.items() if rank == best)
    return None if others else first
