"""Rank symbols by how much depends on them, or by how near they are to a question's hits.

Invariant: tests never add to the importance of main code, and ties are broken by id.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

import numpy as np
from msgspec import Struct

from theus.analysis.survey import DOCS, MAIN, Survey
from theus.model.declarations import FUNCTION_KINDS, VARIABLE_KINDS
from theus.model.graph import Node

_UTILITY = re.compile(r"(^|/|_)(utils?|utilities|helpers?|compat|internal|macros)[/.]", re.I)
_SAME_FILE = 0.25
# From this many lines on, a symbol is not damped for being small.
_SUBSTANTIAL = 400
_RESTART, _BACKWARD, _ROUNDS = 0.4, 0.5, 20


class Ranked(Struct, frozen=True, gc=False):
    """`dependents` counts the distinct symbols and files that use the node or its members."""

    node: Node
    score: float
    dependents: int
    role: str


def rank(survey: Survey, paths: Collection[str], seeds: Mapping[str, float]) -> list[Ranked]:
    """The symbols in `paths`, main code first. With `seeds`, only those that a walk reaches."""
    symbols = [
        node
        for node in survey.nodes.values()
        if node.type == "symbol" and node.kind != "section" and node.path in paths
        if not _is_local(survey, node)
    ]
    dependents, lines = _dependents(survey), _lines(survey)
    nearness = _walk(survey, seeds) if seeds else {}
    ranked = []
    for node in symbols:
        users = dependents.get(node.id, {})
        weight = _substance(node, lines[node.id] + lines_of(node))
        if not seeds:
            score = (_reach(node, users.values()) + 0.1) * weight
        elif not (score := nearness.get(node.id, 0.0) * math.sqrt(weight)):
            continue
        ranked.append(Ranked(node, float(f"{score:.5g}"), len(users), survey.role(node)))
    return sorted(ranked, key=lambda each: (each.role != MAIN, -each.score, each.node.id))


def lines_of(node: Node) -> int:
    return (node.end_line or 0) - (node.start_line or 1) + 1


def _is_local(survey: Survey, node: Node) -> bool:
    parent = survey.parents.get(node.id)
    return parent is not None and survey.nodes[parent].kind in FUNCTION_KINDS


def _dependents(survey: Survey) -> dict[str, dict[str, str | None]]:
    """For each symbol, the path of each of its dependents. A use of a member counts for owners."""
    found: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
    for target, users in survey.users.items():
        role = survey.role(survey.nodes[target])
        counted = {MAIN, role} - {DOCS}
        paths = {user.id: user.path for user in users if survey.role(user) in counted}
        if not paths:
            continue
        for symbol in (target, *survey.owners(target)):
            found[symbol].update(
                (user, path)
                for user, path in paths.items()
                if user != symbol and survey.parents.get(user) != symbol
            )
    return found


def _lines(survey: Survey) -> Counter[str]:
    """The lines of each symbol's members that are written outside it."""
    lines: Counter[str] = Counter()
    for member_id, parent_id in survey.parents.items():
        member, parent = survey.nodes[member_id], survey.nodes[parent_id]
        if not encloses(parent, member):
            lines[parent_id] += lines_of(member)
    return lines


def encloses(outer: Node, inner: Node) -> bool:
    line = inner.start_line or 0
    return outer.path == inner.path and (outer.start_line or 0) <= line <= (outer.end_line or 0)


def _reach(node: Node, user_paths: Collection[str | None]) -> float:
    """Many files count for more than many uses in one, and a hub does not drown the rest."""
    if not user_paths:
        return 0.0
    by_file = Counter(user_paths).items()
    total = sum(math.sqrt(n) * (_SAME_FILE if path == node.path else 1) for path, n in by_file)
    return math.pow(total, 0.7)


def _substance(node: Node, lines: int) -> float:
    """Near 0 for a trivial utility, and 1 for a large public definition."""
    weight = math.pow(min(lines + 2, _SUBSTANTIAL) / _SUBSTANTIAL, 0.45)
    if node.kind in VARIABLE_KINDS or node.kind == "module":
        weight *= 0.5
    if node.label.startswith(("_", "#")) or node.signature.startswith("private "):
        weight *= 0.5
    return weight * 0.5 if _UTILITY.search(node.path or "") else weight


def _walk(survey: Survey, seeds: Mapping[str, float]) -> dict[str, float]:
    """Personalised PageRank, with hubs damped. Only a seed leads out of supporting code."""
    ids = list(survey.nodes)
    number = {node_id: at for at, node_id in enumerate(ids)}
    is_open = np.array(
        [survey.role(node) == MAIN or node.id in seeds for node in survey.nodes.values()]
    )
    pairs = [(number[u.id], number[used]) for used, users in survey.users.items() for u in users]
    pairs += ((number[member], number[parent]) for member, parent in survey.parents.items())
    # A file that is a hit leads to what it defines.
    seed_paths = {survey.nodes[each].path: each for each in seeds if each.startswith("file:")}
    pairs += (
        (number[seed_paths[node.path]], number[node.id])
        for node in survey.nodes.values()
        if node.path in seed_paths and node.type == "symbol" and node.id not in survey.parents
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
