"""Collect a package's material: the answers or the changes, and the code next to them.

Invariant: a file that has changed since it was indexed gives no piece, and a notice says so.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from msgspec.structs import replace

from theus.context.material import ANSWER, CALLEE, CALLER, CHANGED, MEMBER, TEST, Material, Piece
from theus.context.note_collector import NoteCollector
from theus.graph.excerpts import Excerpts
from theus.graph.walking import RUNNING, Step, Walker
from theus.impact.dependents import ReverseDependencies
from theus.impact.reach import spread
from theus.impact.selection import Suite
from theus.model.declarations import CLASS_KINDS, VARIABLE_KINDS
from theus.model.graph import Node, kind_of
from theus.model.ids import file_id
from theus.model.impact import DELETED, NAMED, Change
from theus.model.results import Hit
from theus.render.cards import name_of, subject_name
from theus.store.reader import Reader

# How many of the best pieces bring their members and neighbours, and how many each brings.
_SEEDS, _MEMBERS, _CALLEES, _CALLERS = 12, 60, 8, 4
_TEST_DEPTH, _MOST_SITES, _DECLARATION = 3, 2, 30
# Each step down a list multiplies the weight by this.
_DECAY = 0.9
_LEADING_ROLES = (CHANGED, ANSWER, TEST)


class Gatherer:
    """Only files that `is_wanted` accepts, by their path, give pieces."""

    def __init__(
        self, reader: Reader, text_of: Callable[[str], str | None], is_wanted: Callable[[str], bool]
    ) -> None:
        self._reader, self._text_of, self._is_wanted = reader, text_of, is_wanted
        self._walker = Walker(reader)
        self._hierarchy = self._walker.hierarchy
        self._excerpts = Excerpts(self._hierarchy.node, text_of)
        self._pieces: dict[str, Piece] = {}
        self._notes = NoteCollector(reader)
        self._gone: list[Node] = []
        self._sources: dict[str, list[str]] = {}

    def add_hits(self, hits: Sequence[Hit]) -> None:
        best = max((hit.score for hit in hits), default=0) or 1
        for rank, hit in enumerate(hits):
            node, weight = hit.node, max(hit.score / best, 0.1) / (1 + rank / 3)
            if node.type == "memory":
                self._notes.add_match(node, weight)
            elif node.type == "entity":
                self._add_entity(node, weight)
            elif node.is_code:
                self._add(node, ANSWER, weight, (line.number for line in hit.lines))

    def add_changes(self, changes: Sequence[Change]) -> None:
        changes = [change for change in changes if self._is_wanted(change.node.path or "")]
        rdeps = ReverseDependencies(self._reader, self._text_of, guesses=False)
        for change in changes:
            node = change.node
            if change.how == DELETED:
                self._gone.append(node)
                self._notes.add_about(node.id, 1)
                continue
            if node.type == "entity":
                self._notes.add_about(node.id, 1)
                if change.former:
                    self._gone.append(change.former)
                continue
            remark = f"{change.how}: {name_of(node)}"
            if former := change.former:
                remark += f", was {subject_name(former.id)}"
            self._add(node, CHANGED, 0.8 if rdeps.is_in_tests(node) else 1.2, change.lines, remark)
        for rank, test in enumerate(Suite(rdeps).select(changes, _TEST_DEPTH)):
            reached = test.reached
            self._add(reached.node, TEST, 0.5 / (1 + rank / 4), reached.lines[:_MOST_SITES])
        users = [each for each in spread(rdeps, changes, 1) if each.depth]
        # A route has no code of its own, so its clients stand in its place.
        faces = [Change(each.node, NAMED) for each in users if each.node.type == "entity"]
        users += (each for each in spread(rdeps, faces, 1) if each.depth)
        for rank, user in enumerate(sorted(users, key=lambda each: rdeps.is_in_tests(each.node))):
            self._add(user.node, CALLER, 1 / (1 + rank / 8), user.lines)

    def finish(self, query: str, notices: Sequence[str]) -> Material:
        seeds = [piece for piece in self._ranked() if piece.role in (ANSWER, CHANGED)]
        for rank, seed in enumerate(seeds):
            self._add_members(seed, _MEMBERS if rank < _SEEDS else _CALLERS)
        for seed in seeds[:_SEEDS]:
            self._add_neighbours(seed)
        pieces = self._ranked()
        for piece in pieces:
            weight = piece.weight if piece.role in _LEADING_ROLES else piece.weight / 3
            self._notes.add_with(piece.node, weight)
        for seed in seeds[:_SEEDS]:
            for around in (*(each.id for each in seed.owners), file_id(seed.node.path or "")):
                self._notes.add_about(around, seed.weight / 2)
        notices = [*notices, *self._excerpts.notices()]
        return Material(query, pieces, self._notes.advice(), self._gone, self._sources, notices)

    def _ranked(self) -> list[Piece]:
        return sorted(
            self._pieces.values(), key=lambda each: (each.role not in _LEADING_ROLES, -each.weight)
        )

    def _add(
        self, node: Node, role: str, weight: float, focus: Iterable[int] = (), remark: str = ""
    ) -> None:
        if node.type not in ("file", "symbol") or not (texts := self._source(node)):
            return
        last = min(node.end_line or len(texts), len(texts))
        lines = tuple(n for n in focus if (node.start_line or 1) <= n <= last)
        if not (known := self._pieces.get(node.id)):
            owners = takewhile(lambda owner: owner.path == node.path, self._hierarchy.owners(node))
            self._pieces[node.id] = Piece(node, role, weight, lines, tuple(owners), remark=remark)
        elif known.role != CHANGED:
            # What is wanted for two reasons is wanted more.
            weight = max(known.weight, weight) + min(known.weight, weight) / 4
            lines = tuple(dict.fromkeys(known.focus + lines))
            self._pieces[node.id] = replace(known, weight=min(weight, 1), focus=lines)

    def _source(self, node: Node) -> list[str]:
        path = node.path
        if path is None or not node.is_code or not self._is_wanted(path):
            return []
        if path not in self._sources:
            file = self._hierarchy.file_of(node)
            self._sources[path] = [n.text for n in self._excerpts.source(file)] if file else []
        return self._sources[path]

    def _add_entity(self, entity: Node, weight: float) -> None:
        """An entity is shown by the code that it runs, and that declares or uses it."""
        self._notes.add_about(entity.id, weight)
        for rank, handler in enumerate(self._hierarchy.targets(entity, "call")[:_CALLERS]):
            self._add(handler, ANSWER, weight / (1 + rank))
        # Of an environment variable, only the name is ever shown.
        unwanted = ("mention", "defines") if entity.kind == "env" else ("mention",)
        edges = [
            edge for edge in self._hierarchy.edges_to(entity.id) if kind_of(edge) not in unwanted
        ]
        edges.sort(key=lambda edge: edge.type != "defines")
        for rank, edge in enumerate(edges[:_CALLERS]):
            if source := self._hierarchy.node(edge.source):
                role = CALLER if edge.type == "imports" else ANSWER
                lines: Sequence[int] = edge.lines[:_MOST_SITES]
                if edge.type == "defines" and source.type == "file" and source.path == entity.path:
                    first = entity.start_line or 1
                    lines = range(first, (entity.end_line or first) + 1)[:_DECLARATION]
                self._add(source, role, weight / (1 + rank), lines)

    def _add_members(self, seed: Piece, most: int) -> None:
        """Those that answer come first, then constructors, then the most used."""
        node = seed.node
        if node.type != "file" and node.kind not in CLASS_KINDS:
            return
        members = [each for each in self._hierarchy.members(node) if each.type == "symbol"]
        if not members:
            return
        # A line inside a member is shown as that member's, under its signature.
        own = tuple(n for n in seed.focus if not any(_holds(m, node, n) for m in members))
        focus = seed.focus if seed.role == CHANGED else own
        self._pieces[node.id] = replace(self._pieces[node.id], is_outlined=True, focus=focus)
        if seed.role == CHANGED and node.type == "file":
            return
        built = self._hierarchy.own_constructors(node)

        def matters(member: Node) -> tuple[float, bool, bool, bool, int]:
            known = self._pieces.get(member.id)
            answers = any(_holds(member, node, n) for n in seed.focus)
            is_variable = member.kind in VARIABLE_KINDS
            weight = known.weight if known and known.role in _LEADING_ROLES else 0
            return weight, answers, member in built, not is_variable, self._reader.degree(member.id)

        # A file's other symbols have less to do with an answer than a class's.
        pace = 2 if node.type == "file" else 6
        for rank, member in enumerate(sorted(members, key=matters, reverse=True)[:most]):
            share = 0.4 if member.kind in VARIABLE_KINDS else 0.8
            weight = seed.weight * share / (1 + rank / pace)
            self._add(member, MEMBER, weight)
            for number in (n for n in seed.focus if _holds(member, node, n)):
                self._add(self._innermost(member, number), MEMBER, weight, [number])

    def _innermost(self, node: Node, number: int) -> Node:
        members = self._hierarchy.members(node) if node.kind in CLASS_KINDS else []
        inner = next((each for each in members if _holds(each, node, number)), None)
        return self._innermost(inner, number) if inner else node

    def _add_neighbours(self, seed: Piece) -> None:
        node, weight = seed.node, seed.weight / 2
        if node.type != "symbol":
            return
        steps = self._walker.dependencies(node, guesses=False)
        # An override that may run instead says less than the method that is named.
        steps = [s for s in steps if not s.through or s.through.kind in CLASS_KINDS]
        for rank, step in enumerate(self._nearest(steps, node)[:_CALLEES]):
            self._add(step.node, CALLEE, weight * _DECAY**rank)
        steps = self._walker.dependents(node, guesses=False)
        faces = [step.node for step in steps if step.node.type == "entity"]
        steps += (s for face in faces for s in self._walker.dependents(face, guesses=False))
        for rank, step in enumerate(self._nearest(steps, node)[:_CALLERS]):
            share = 0.3 if self._hierarchy.is_in_test_file(step.node) else 1
            self._add(step.node, CALLER, share * weight * _DECAY**rank, step.edge.lines[:1])

    def _nearest(self, steps: Iterable[Step], subject: Node) -> list[Step]:
        """One step to each neighbour: main code before tests, and calls before other uses."""
        kinds = (*RUNNING, "inherit", "type")
        wanted = [
            s for s in steps if s.kind in kinds and s.node.type != "entity" and s.node != subject
        ]
        wanted.sort(
            key=lambda s: (
                self._hierarchy.is_in_test_file(s.node),
                s.kind not in ("call", "inherit"),
            )
        )
        first: dict[str, Step] = {}
        for step in wanted:
            first.setdefault(step.node.id, step)
        return list(first.values())


def _holds(member: Node, owner: Node, number: int) -> bool:
    """Whether a line of the owner's file is within the member."""
    first, last = member.start_line or 0, member.end_line or 0
    return member.path == owner.path and first <= number <= last
