"""Find where a repository is entered: its programs, commands, routes and most used interface.

Invariant: each entry point is in main code and states its evidence.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, zip_longest

from msgspec import Struct

from theus.graph.entity_names import path_of, reading_order
from theus.model.declarations import VARIABLE_KINDS
from theus.model.graph import Node
from theus.repomap.importance import substance
from theus.repomap.repo_graph import DOCS, EXAMPLES, MAIN, TESTS, RepoGraph
from theus.text.terminal import counted

_ENTRY_KINDS = ("route", "command", "service", "table")
_ASIDE = (TESTS, EXAMPLES, DOCS, "vendored")
_MOST_INTERFACES, _MOST_IN_A_FILE, _LEAST_ROUTES = 10, 3, 3
# What a file's use of a symbol says about the symbol being meant for users.
_EVIDENCE = {EXAMPLES: 2.0, DOCS: 2.0, TESTS: 1.0}


class EntryPoint(Struct, frozen=True):
    node: Node
    evidence: str


def entry_points(repo: RepoGraph, paths: Collection[str]) -> list[EntryPoint]:
    """The kinds of evidence take turns, so that a short list has some of each."""
    main = [n for n in repo.nodes.values() if n.path in paths and repo.role(n) == MAIN]
    kinds = _interface(repo, main), _programs(repo, main), *_declared(repo, paths)
    _, programs, routes, commands, services, tables = kinds
    turns = zip_longest(*kinds)
    if is_application(routes + tables):
        # Its routes and tables say what it is, and its scripts and helpers do not.
        rest = list(filter(None, chain.from_iterable(zip_longest(programs, services, commands))))
        turns = zip_longest(rest, *(routes[at::4] for at in range(4)), tables[::2], tables[1::2])
    found: dict[str, EntryPoint] = {}
    for entry in filter(None, chain.from_iterable(turns)):
        found.setdefault(entry.node.id, entry)
    return list(found.values())


def is_application(entries: Iterable[EntryPoint]) -> bool:
    return sum(each.node.kind == "route" for each in entries) >= _LEAST_ROUTES


def _programs(repo: RepoGraph, main: list[Node]) -> list[EntryPoint]:
    found: dict[str | None, EntryPoint] = {}
    for node in main:
        if node.type == "file":
            stem, dot, _ = node.label.partition(".")
            # A file that other code imports is a module, whatever its name.
            if any(repo.role(user) == MAIN for user in repo.users.get(node.id, ())):
                continue
            if stem.strip("_") == "main":
                found[node.path] = EntryPoint(node, "main file")
            elif f"/{node.path}".endswith(f"/bin/{node.label}") or (
                not dot and node.path == node.label
            ):
                found[node.path] = EntryPoint(node, "script")
        elif node.label in ("main", "Main") and (
            node.kind == "function" or (node.kind == "method" and "static" in node.signature)
        ):
            found[node.path] = EntryPoint(node, "main function")
    return sorted(found.values(), key=lambda e: ((e.node.path or "").count("/"), e.node.id))


def _declared(repo: RepoGraph, paths: Collection[str]) -> Iterator[list[EntryPoint]]:
    """The entities of each kind, the most used first."""
    wanted = {
        entity.id: entity
        for entity, owner in repo.declared
        if owner.path in paths and repo.role(owner) not in _ASIDE
    }
    for kind in _ENTRY_KINDS:
        nodes = sorted((node for node in wanted.values() if node.kind == kind), key=reading_order)
        nodes.sort(key=lambda node: -len(repo.users.get(node.id, ())))
        if kind == "route":
            nodes = _spread(nodes)
        yield [EntryPoint(node, _evidence(repo, node)) for node in nodes]


def _spread(routes: list[Node]) -> list[Node]:
    """Each resource has a route before any has two, and the short paths go first."""
    turns: Counter[str] = Counter()
    ranks = {}
    for route in sorted(routes, key=lambda each: path_of(each).count("/")):
        resource = path_of(route).partition("/{")[0]
        turns[resource] += 1
        ranks[route] = turns[resource]
    return sorted(routes, key=ranks.__getitem__)


def _evidence(repo: RepoGraph, entity: Node) -> str:
    runs = repo.runs.get(entity.id, [])
    if len(runs) == 1 and not entity.label.startswith(f"{runs[0].label} /"):
        return f"runs {runs[0].label}"
    users = repo.users.get(entity.id, [])
    if model := next((user for user in users if user.kind == "model"), None):
        return f"model {model.label}"
    count = sum(user.kind != "section" for user in users)
    return counted(count, "user") if count else "declared"


def _interface(repo: RepoGraph, main: list[Node]) -> list[EntryPoint]:
    """What examples, docs and tests reach for is what a user starts with."""
    found = []
    for node in main:
        if node.type != "symbol" or node.kind in (*VARIABLE_KINDS, "module"):
            continue
        users = {(user.path, repo.role(user)) for user in repo.users.get(node.id, ())}
        witnesses = [role for _, role in users if role in _EVIDENCE]
        parent = repo.nodes.get(repo.parents.get(node.id, ""))
        is_member = parent is not None and parent.kind != "module"
        # A member is a way in only if main code hardly uses it.
        if len(witnesses) < 2 or (is_member and (len(users) - len(witnesses)) * 3 > len(users)):
            continue
        weight = sum(_EVIDENCE[role] for role in witnesses) * substance(repo, node)
        roles = ", ".join(sorted(set(witnesses)))
        found.append((weight, EntryPoint(node, f"in {len(witnesses)} files of {roles}")))
    found.sort(key=lambda pair: (-pair[0], pair[1].node.id))
    per_file: Counter[str | None] = Counter()
    entries = []
    for _, entry in found:
        per_file[entry.node.path] += 1
        if per_file[entry.node.path] <= _MOST_IN_A_FILE:
            entries.append(entry)
    return entries[:_MOST_INTERFACES]
