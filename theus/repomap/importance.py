"""Rank symbols by how much depends on them, or by how near they are to a question's hits.

Invariant: tests never add to the importance of main code, and ties are broken by id.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

import numpy as np
from msgspec import Struct

from theus.model.declarations import FUNCTION_KINDS, VARIABLE_KINDS
from theus.model.graph import Node
from theus.repomap.repo_graph import DOCS, EXAMPLES, MAIN, RepoGraph, lines_of

_UTILITY = re.compile(r"(^|/|_)(utils?|utilities|helpers?|compat|internal|macros)[/.]", re.I)
_RESTRICTED = re.compile(r"(private|internal) |\w+\((crate|super)\) ")
_SAME_FILE, _DETAIL, _ASIDE = 0.25, 0.6, 0.15
# Each further symbol of a file counts for less, so that one file does not fill the map.
_CROWDING = 0.2
# From this many lines on, a symbol is not damped for being small.
_SUBSTANTIAL = 1000
_RESTART, _BACKWARD, _ROUNDS = 0.4, 0.5, 20


class RankedSymbol(Struct, frozen=True, gc=False):
    """`dependents` counts the distinct symbols and files that use the node or its members."""

    node: Node
    score: float
    dependents: int
    role: str


def rank(
    repo: RepoGraph, paths: Collection[str], seeds: Mapping[str, float], enough: int
) -> tuple[list[RankedSymbol], int]:
    """The symbols in `paths`, main code first, and how many there are.

    With `seeds`, only those that a walk reaches. Supporting code is not ranked if main code is
    `enough`.
    """
    nearness = _walk(repo, seeds) if seeds else {}
    symbols = [
        node
        for node in repo.nodes.values()
        if node.type == "symbol" and node.kind != "section" and node.path in paths
        if (not seeds or node.id in nearness) and not _is_local(repo, node)
    ]
    total = len(symbols)
    if len(main := [node for node in symbols if repo.role(node) == MAIN]) >= enough:
        symbols = main
    dependents = _dependents(repo, {repo.role(node) for node in symbols})
    scores, served = {}, _served(repo)
    for node in symbols:
        weight = substance(repo, node)
        if seeds:
            scores[node.id] = nearness[node.id] * math.sqrt(weight)
        else:
            scores[node.id] = (_reach(repo, node, dependents[node.id].values()) + 0.3) * weight
            scores[node.id] *= _ASIDE if served and node.id not in served else 1
    ranked = []
    places: Counter[str | None] = Counter()
    for node in sorted(symbols, key=lambda node: (-scores[node.id], node.id)):
        places[node.path] += 1
        score = scores[node.id] / places[node.path] ** _CROWDING
        users = len(dependents[node.id])
        ranked.append(RankedSymbol(node, float(f"{score:.5g}"), users, repo.role(node)))
    return sorted(ranked, key=lambda each: (each.role != MAIN, -each.score, each.node.id)), total


def _served(repo: RepoGraph) -> set[str]:
    """In an application, the models and the code that leads to a table or a model."""
    stored = [e for e, owner in repo.declared if e.kind in ("table", "model")]
    if not any(e.kind == "route" and repo.role(owner) == MAIN for e, owner in repo.declared):
        return set()
    pending = [*stored, *(owner for e, owner in repo.declared if e.kind == "model")]
    found = {node.id for node in pending}
    for node in pending:
        for user in repo.users.get(node.id, ()):
            # Past a route are its clients, and so all of the user interface.
            if user.id not in found and user.kind != "route" and user.type != "file":
                found.add(user.id)
                pending.append(user)
    return found | {owner for each in found for owner in repo.owners(each)}


def _is_local(repo: RepoGraph, node: Node) -> bool:
    parent = repo.parents.get(node.id)
    return parent is not None and repo.nodes[parent].kind in FUNCTION_KINDS


def _dependents(repo: RepoGraph, roles: Collection[str]) -> defaultdict[str, dict[str, str | None]]:
    """For each symbol, the path of each of its dependents. A use of a member counts for owners."""
    found: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
    for target, users in repo.users.items():
        if (role := repo.role(repo.nodes[target])) not in roles:
            continue
        counted = (MAIN, EXAMPLES, DOCS, role)
        paths = {user.id: user.path for user in users if repo.role(user) in counted}
        if not paths:
            continue
        for symbol in (target, *repo.owners(target)):
            found[symbol].update(
                (user, path)
                for user, path in paths.items()
                if user != symbol and repo.parents.get(user) != symbol
            )
    return found


def _reach(repo: RepoGraph, node: Node, user_paths: Collection[str | None]) -> float:
    """Many files count for more than many uses in one, and a hub does not drown the rest."""
    if not user_paths:
        return 0.0
    total = 0.0
    for path, count in Counter(user_paths).items():
        uses = 1 if repo.roles.get(path or "") == DOCS else math.sqrt(count)
        total += uses * (_SAME_FILE if path == node.path else 1)
    return math.pow(total, 0.6)


def substance(repo: RepoGraph, node: Node) -> float:
    """Near 0 for a trivial utility, and 1 for a large, public and documented definition."""
    is_value = node.kind in VARIABLE_KINDS or node.kind == "module"
    lines = 1 if is_value else lines_of(node) + repo.lines_apart[node.id]
    weight = math.pow(min(lines + 2, _SUBSTANTIAL) / _SUBSTANTIAL, 0.45)
    signs_of_detail = (
        node.label.startswith(("_", "#")) or _RESTRICTED.match(node.signature),
        _UTILITY.search(node.path or ""),
        not node.doc,
    )
    return weight * math.pow(_DETAIL, sum(map(bool, signs_of_detail)))


def _walk(repo: RepoGraph, seeds: Mapping[str, float]) -> dict[str, float]:
    """Personalised PageRank, with hubs damped. Only a seed leads out of supporting code."""
    ids = list(repo.nodes)
    number = {node_id: at for at, node_id in enumerate(ids)}
    is_open = np.array(
        [repo.role(node) == MAIN or node.id in seeds for node in repo.nodes.values()]
    )
    pairs = [(number[u.id], number[used]) for used, users in repo.users.items() for u in users]
    pairs += ((number[member], number[parent]) for member, parent in repo.parents.items())
    # A file that is a hit leads to what it defines.
    seed_paths = {repo.nodes[each].path: each for each in seeds if each.startswith("file:")}
    pairs += (
        (number[seed_paths[node.path]], number[node.id])
        for node in repo.nodes.values()
        if node.path in seed_paths and node.type == "symbol" and node.id not in repo.parents
    )
    edges = np.array(pairs, np.intp).reshape(-1, 2)
    edges = edges[is_open[edges].all(axis=1)]
    sources, targets = np.concatenate([edges, edges[:, ::-1]]).T
    weights = np.repeat([1.0, _BACKWARD], len(edges))
    degrees = np.bincount(sources, weights, len(ids))
    shares = weights / degrees[sources]
    start = np.zeros(len(ids))
    start[[number[each] for each in seeds]] = list(seeds.values())
    start /= start.sum()
    mass = start
    for _ in range(_ROUNDS):
        moved = np.bincount(targets, mass[sources] * shares, len(ids))
        mass = _RESTART * start + (1 - _RESTART) * moved
    mass = 100 * mass / (1 + degrees) ** 0.25
    return {ids[at]: float(mass[at]) for at in np.flatnonzero(mass).tolist()}
