"""The entities that differ between a revision and the work tree.

Invariant: a route's name may come from any file, so the revision's entities are linked as the
index links them, from the stored facts with those of the changed files put back.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from msgspec import msgpack

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile
from theus.entities.linking import link
from theus.graph.entity_links import STORED_KINDS
from theus.graph.entity_names import method_of
from theus.impact.versions import Version
from theus.indexing.records import LinkInput
from theus.model.declarations import FUNCTION_KINDS
from theus.model.entity_facts import ResolvedFacts
from theus.model.graph import Edge, Node
from theus.model.ids import file_id
from theus.model.impact import ADDED, DELETED, EDITED, RENAMED, Change
from theus.resolve.changes import changed_keys
from theus.resolve.resolver import Resolver
from theus.resolve.vfs import listing_keys
from theus.source.revisions import ChangedFile
from theus.store.entity_facts import EntityFactTable
from theus.store.facts import FactTable
from theus.store.files import FileTable
from theus.store.reader import Reader

_Compared = tuple[ChangedFile, Version, Version]


def entity_changes(
    reader: Reader, compared: Sequence[_Compared], text_of: Callable[[str], str | None]
) -> list[Change]:
    """`compared` holds each changed file with its old and new version."""
    stored = EntityFactTable(reader.connection).all()
    now = {path: (language, data) for path, language, data in stored}
    then = _former_facts(reader, compared, now, text_of)
    if then == now and now.keys().isdisjoint(file.path for file, _, _ in compared):
        return []
    new_graph = _linked(now)
    old_graph = new_graph if then == now else _linked(then)
    old = _Side(old_graph, [version for _, version, _ in compared])
    new = _Side(new_graph, [version for _, _, version in compared])

    def is_coincidence(change: Change) -> bool:
        """Tests that each build an application share names such as `GET /`, and nothing else."""
        file = reader.node(file_id(change.node.path or ""))
        is_shared = max(old.places[change.node.id], new.places[change.node.id]) > 1
        return change.how == EDITED and is_shared and file is not None and file.kind == "test"

    return [change for change in _differences(old, new) if not is_coincidence(change)]


class _Side:
    """The entities of one state of the repository."""

    def __init__(self, graph: EntityGraph, versions: Sequence[Version]) -> None:
        self.entities = graph.declared
        self.uses: dict[str, list[Edge]] = defaultdict(list)
        self.runs: dict[str, set[str]] = defaultdict(set)
        self.places = Counter(
            edge.target
            for edges in graph.edges.values()
            for edge in edges
            if edge.type == "defines"
        )
        # The code that declares each entity, as far as it is in changed files.
        self.code: dict[str, dict[tuple[str, int], str]] = defaultdict(dict)
        texts = {
            version.nodes[0].path: {n.number: n.text for lines in version.code for n in lines}
            for version in versions
        }
        symbols = {version.nodes[0].path: version.nodes[1:] for version in versions}
        for path, edges in sorted(graph.edges.items()):
            for edge in edges:
                if edge.type != "defines":
                    self.uses[edge.target].append(edge)
                    if edge.kind == "call":
                        self.runs[edge.source].add(edge.target)
                elif lines := texts.get(path):
                    node, first = self.entities[edge.target], edge.lines[0]
                    is_shown = (node.path, node.start_line) == (path, first)
                    span = range(first, (node.end_line or first if is_shown else first) + 1)
                    own = {n: lines[n] for n in span if n in lines}
                    if node.kind in STORED_KINDS:
                        own = _without_behaviour(own, span, symbols[path])
                    self.code[node.id] |= {(path, n): text for n, text in own.items()}

    def text(self, entity: str) -> list[str]:
        return [text.strip() for text in self.code[entity].values()]

    def likeness(self, entity: str) -> tuple[str, ...]:
        """What a new name leaves as it was: the handler, else the code, else the place."""
        node = self.entities[entity]
        method = method_of(node) if node.kind == "route" else ""
        rest = sorted(self.runs[entity]) or self.text(entity)[1:]
        place = [f"{node.path}:{node.start_line}" if node.kind == "route" else entity]
        return node.kind, method, *(rest or place)


def _without_behaviour(lines: dict[int, str], span: range, symbols: list[Node]) -> dict[int, str]:
    """A model's methods are no part of what is stored, except where they declare a column."""
    in_methods = {
        number
        for node in symbols
        if node.kind in FUNCTION_KINDS and (start := node.start_line or 0) in span[1:]
        for number in range(start, (node.end_line or start) + 1)
    }
    return {n: text for n, text in lines.items() if n not in in_methods or "column" in text.lower()}


def _differences(old: _Side, new: _Side) -> Iterator[Change]:
    gone: dict[tuple[str, ...], list[str]] = defaultdict(list)
    come: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for side, other, alike in ((old, new, gone), (new, old, come)):
        for entity in sorted(side.entities.keys() - other.entities.keys()):
            alike[side.likeness(entity)].append(entity)
    for entity, node in sorted(new.entities.items()):
        if entity not in old.entities:
            key = new.likeness(entity)
            if len(gone[key]) == len(come[key]) == 1:
                former = old.entities[gone.pop(key)[0]]
                yield Change(node, RENAMED, former, former_uses=tuple(old.uses[former.id]))
            else:
                yield Change(node, ADDED)
        elif old.text(entity) != new.text(entity) or old.runs[entity] != new.runs[entity]:
            had = set(old.text(entity))
            fresh = (at for at, text in new.code[entity].items() if text.strip() not in had)
            yield Change(node, EDITED, lines=tuple(n for path, n in fresh if path == node.path))
    for entity in sorted(entity for entities in gone.values() for entity in entities):
        yield Change(old.entities[entity], DELETED, former_uses=tuple(old.uses[entity]))


def _linked(resolved_facts: Mapping[str, tuple[str | None, bytes]]) -> EntityGraph:
    decode = msgpack.Decoder(ResolvedFacts).decode
    return link(
        FactFile(path, language, decode(data)) for path, (language, data) in resolved_facts.items()
    )


def _former_facts(
    reader: Reader,
    compared: Sequence[_Compared],
    now: Mapping[str, tuple[str | None, bytes]],
    text_of: Callable[[str], str | None],
) -> dict[str, tuple[str | None, bytes]]:
    before, then = _Before(reader, compared, text_of), dict(now)
    languages = {path: language for path, (language, _) in now.items()}
    due = before.affected(compared) & now.keys()
    for file, old, _ in compared:
        then.pop(file.path, None)
        languages[file.path] = old.nodes[0].language
        due.discard(file.path)
        if file.existed and old.facts.bodies:
            due.add(file.path)
    resolver = Resolver(before)
    for path in sorted(due):
        try:
            resolved_facts = resolver.resolve(path, before.bodies(path)).resolved_facts
        except sqlite3.Error:
            raise
        except Exception:  # noqa: BLE001 - as in an index, such a file has no entities
            resolved_facts, resolver = b"", Resolver(before)
        if resolved_facts:
            then[path] = languages[path], resolved_facts
    return then


class _Before:
    """The resolver's `Repository`, as it was at the revision."""

    def __init__(
        self, reader: Reader, compared: Sequence[_Compared], text_of: Callable[[str], str | None]
    ) -> None:
        self._facts, self._text_of = FactTable(reader.connection), text_of
        self._blocks = FileTable(reader.connection).blocks()
        self._changed = {file.path for file, _, _ in compared}
        self._old = {file.path: (file.old, old.facts) for file, old, _ in compared if file.existed}
        self._paths = dict.fromkeys(sorted(self._blocks.keys() - self._changed | self._old.keys()))
        self._declaring: dict[int, list[str]] = defaultdict(list)
        for path, (_, facts) in self._old.items():
            for key in facts.declared:
                self._declaring[key].append(path)

    def affected(self, compared: Sequence[_Compared]) -> set[str]:
        """The files that asked a question whose answer was another."""
        keys: set[int] = set()
        if self._paths.keys() != self._blocks.keys():
            keys = listing_keys(self._blocks.keys(), self._paths.keys())
        for file, old, new in compared:
            had = old.facts.declarations if file.existed else None
            keys |= changed_keys(file.path, new.facts.declarations if file.exists else None, had)
        return self._facts.affected_by(keys)

    def paths(self) -> Collection[str]:
        return self._paths.keys()

    def declarations(self, path: str) -> bytes:
        if path in self._old:
            return self._old[path][1].declarations
        return self._facts.declarations(self._blocks[path])

    def declaring(self, key: int) -> Sequence[str]:
        unchanged = set(self._facts.declaring(key)) - self._changed
        return sorted(unchanged.union(self._declaring.get(key, ())))

    def text(self, path: str) -> str | None:
        if path in self._old:
            return self._old[path][0]
        return self._text_of(path) if path in self._paths else None

    def bodies(self, path: str) -> bytes:
        if path in self._old:
            return self._old[path][1].bodies
        return msgpack.decode(self._facts.bodies(self._blocks[path]), type=LinkInput).references
