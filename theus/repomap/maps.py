"""Put together the map of a repository.

Invariant: a path filter hides things and changes no symbol's score.
"""

from collections.abc import Collection, Mapping

from msgspec import Struct

from theus.graph.notes import notes_about
from theus.model.graph import Node
from theus.model.ids import file_id
from theus.repomap.entries import EntryPoint, entry_points
from theus.repomap.importance import RankedSymbol, rank
from theus.repomap.parts import Part, parts_of, summary
from theus.repomap.repo_graph import RepoGraph
from theus.store.reader import Reader


class Map(Struct, frozen=True):
    """`results` are the best of `symbols` ranked ones. `owners` and `notes` are by a node's id."""

    query: str
    purpose: str
    parts: list[Part]
    entry_points: list[EntryPoint]
    results: list[RankedSymbol]
    symbols: int
    owners: dict[str, Node]
    notes: dict[str, list[Node]]
    notices: list[str] = []


def draw(
    reader: Reader,
    survey: RepoGraph,
    paths: Collection[str],
    query: str,
    seeds: Mapping[str, float],
    *,
    limit: int,
    private: bool,
) -> Map:
    ranked, total = rank(survey, paths, seeds, limit)
    results = ranked[:limit]
    entries = entry_points(survey, paths)
    if seeds:
        near = {each.node.path for each in results[: len(seeds)]}
        entries = [entry for entry in entries if entry.node.path in near]
    shown = {each.node.id for each in results}
    shown |= {owner for each in results for owner in survey.owners(each.node.id)}
    owners = {each: survey.nodes[survey.parents[each]] for each in shown if each in survey.parents}
    shown |= {file_id(each.node.path or "") for each in results}
    heads = (head for head in reader.blocks().values() if head.startswith("memory:"))
    noted = {edge.target for head in heads for edge in reader.edges_from(head)} & shown
    notes = {each: notes_about(reader, each, private=private) for each in sorted(noted)}
    readmes = (node for path, node in survey.files.items() if path.lower().startswith("readme."))
    purpose = summary(next((node.doc for node in readmes), ""))
    parts = parts_of(survey, paths, ranked, purpose)
    return Map(query, purpose, parts, entries, results, total, owners, notes)
