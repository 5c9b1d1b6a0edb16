"""Find where a repository is entered: its programs, commands, routes and most used interface.

Invariant: each entry point is in main code and states its evidence.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain, zip_longest

from msgspec import Struct

from theus.analysis.survey import DOCS, EXAMPLES, MAIN, TESTS, Survey
from theus.model.declarations import VARIABLE_KINDS
from theus.model.graph import Node
from theus.text.terminal import counted

_MOST_INTERFACES = 12
# What a file's use of a symbol says about the symbol being meant for users.
_WITNESSES = {EXAMPLES: 2.0, DOCS: 2.0, TESTS: 1.0}


class Entry(Struct, frozen=True):
    node: Node
    evidence: str


def entry_points(survey: Survey, paths: Collection[str]) -> list[Entry]:
    """The kinds of evidence take turns, so that a short list has some of each."""
    main = [n for n in survey.nodes.values() if n.path in paths and survey.role(n) == MAIN]
    kinds = _interface(survey, main), _programs(survey, main), _declared(survey, paths)
    found: dict[str, Entry] = {}
    for entry in filter(None, chain.from_iterable(zip_longest(*kinds))):
        found.setdefault(entry.node.id, entry)
    return list(found.values())


def _programs(survey: Survey, main: list[Node]) -> list[Entry]:
    found: dict[str | None, Entry] = {}
    for node in main:
        if node.type == "file":
            stem, dot, _ = node.label.partition(".")
            if stem.strip("_") == "main":
                found[node.path] = Entry(node, "main file")
            elif not dot or f"/{node.path}".endswith(f"/bin/{node.label}"):
                found[node.path] = Entry(node, "script")
        elif node.label in ("main", "Main") and (
            node.kind == "function" or (node.kind == "method" and "static" in node.signature)
        ):
            found[node.path] = Entry(node, "main function")
    return sorted(found.values(), key=lambda e: ((e.node.path or "").count("/"), e.node.id))


def _declared(survey: Survey, paths: Collection[str]) -> Iterator[Entry]:
    for entity, owner in survey.declared:
        is_entry = entity.kind in ("command", "route", "service")
        if is_entry and owner.path in paths and survey.role(owner) in (MAIN, "config"):
            yield Entry(owner, f"{entity.kind} {entity.label}")


def _interface(survey: Survey, main: list[Node]) -> list[Entry]:
    """What examples, docs and tests reach for is what a user starts with."""
    witnesses: defaultdict[str, set[str]] = defaultdict(set)
    for node in main:
        if node.type == "symbol" and node.kind not in (*VARIABLE_KINDS, "module"):
            parent = survey.nodes.get(survey.parents.get(node.id, ""))
            if parent is None or parent.kind == "module":
                users = survey.users.get(node.id, ())
                paths = {user.path or "" for user in users}
                witnesses[node.id] = {p for p in paths if survey.roles.get(p) in _WITNESSES}
    weights = {
        symbol: sum(_WITNESSES[survey.roles[path]] for path in paths)
        for symbol, paths in witnesses.items()
        if len(paths) > 1
    }
    best = sorted(weights, key=lambda symbol: (-weights[symbol], symbol))[:_MOST_INTERFACES]
    return [
        Entry(survey.nodes[each], f"used by {counted(len(witnesses[each]), 'outside file')}")
        for each in best
        if weights[each] * 10 >= weights[best[0]]
    ]
