"""Put together the map of a repository.

Invariant: a path filter hides things and changes no symbol's score.
"""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from theus.graph.notes import notes_about
from theus.model.graph import Node
from theus.model.ids import file_id
from theus.repomap.entries import EntryPoint, entry_points
from theus.repomap.importance import RankedSymbol, rank
from theus.repomap.parts import Part, parts_of, summary
from theus.repomap.repo_graph import RepoGraph
from theus.store.reader import Reader
from theus.workspace import OpenIndex

_SEEDS = 20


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


def map_of(index: OpenIndex, text: str, globs: Sequence[str], limit: int, private: bool) -> Map:
    repo = RepoGraph(index.reader, index.searcher.index)
    paths = index.paths_passing(globs, ["file"]).intersection(repo.files)
    notices = []
    seeds: dict[str, float] = {}
    if not paths:
        notices.append(
            "No indexed file passes --path. Try a wider one."
            if globs
            else "The index has no files. See 'theus status --skipped'."
        )
    elif text.strip():
        answer = index.searcher.search(text, limit=_SEEDS, depth=0, paths=globs, private=private)
        hits = [hit for hit in answer.results if hit.node.id in repo.nodes and hit.score > 0]
        seeds = {hit.node.id: 1 / place for place, hit in enumerate(hits, start=2)}
        notices += answer.notices
        if not seeds:
            notices.append("No code matches the question, so the map is not focused.")
    drawn = draw(index.reader, repo, paths, text, seeds, limit=limit, private=private)
    drawn.notices.extend(notices)
    return drawn


def draw(
    reader: Reader,
    repo: RepoGraph,
    paths: Collection[str],
    query: str,
    seeds: Mapping[str, float],
    *,
    limit: int,
    private: bool,
) -> Map:
    ranked, total = rank(repo, paths, seeds, limit)
    results = ranked[:limit]
    entries = entry_points(repo, paths)
    if seeds:
        near = {each.node.path for each in results[: len(seeds)]}
        entries = [entry for entry in entries if entry.node.path in near]
    shown = {each.node.id for each in results}
    shown |= {owner for each in results for owner in repo.owners(each.node.id)}
    owners = {each: repo.nodes[repo.parents[each]] for each in shown if each in repo.parents}
    shown |= {file_id(each.node.path or "") for each in results}
    heads = (head for head in reader.blocks().values() if head.startswith("memory:"))
    noted = {edge.target for head in heads for edge in reader.edges_from(head)} & shown
    notes = {each: notes_about(reader, each, private=private) for each in sorted(noted)}
    readmes = (node for path, node in repo.files.items() if path.lower().startswith("readme."))
    purpose = summary(next((node.doc for node in readmes), ""))
    parts = parts_of(repo, paths, ranked, purpose)
    return Map(query, purpose, parts, entries, results, total, owners, notes)
