"""Collect a package's material: the answers or the changes, and the code next to them.

Invariant: a file that has changed since it was indexed gives no piece, and a notice says so.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from msgspec.structs import replace

from theus.context.material import ANSWER, CALLEE, CALLER, CHANGED, TEST, Material, Piece
from theus.context.note_collector import NoteCollector
from theus.context.passages import PassageCollector
from theus.context.signals import CandidateFile
from theus.graph.excerpts import Excerpts
from theus.graph.walking import RUNNING, Step, Walker
from theus.impact.dependents import ReverseDependencies
from theus.impact.reach import spread
from theus.impact.selection import Suite
from theus.model.declarations import CLASS_KINDS
from theus.model.graph import Node, kind_of
from theus.model.ids import file_id
from theus.model.impact import DELETED, NAMED, Change, Diff
from theus.model.results import Hit
from theus.render.cards import name_of, subject_name
from theus.store.reader import Reader

# How many of the best pieces bring their neighbours, and how many each brings.
_SEEDS, _CALLEES, _CALLERS = 6, 8, 4
_TEST_DEPTH, _MOST_SITES, _DECLARATION = 3, 2, 30
# Each step down a list multiplies the weight by this.
_DECAY = 0.9
# What a neighbour's signature or call is worth, as a share of the code that it is next to: for a
# task, and for a bare name or a change, where how that code is used is half of the question.
_BESIDE_TASK, _BESIDE_NAME = 0.004, 0.1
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
        self._passages = PassageCollector(reader, self.texts_of)
        self._notes = NoteCollector(reader)
        self._gone: list[Node] = []
        self._sources: dict[str, list[str]] = {}

    def texts_of(self, path: str) -> list[str]:
        if path not in self._sources and self._is_wanted(path):
            file = self._hierarchy.node(file_id(path))
            self._sources[path] = [n.text for n in self._excerpts.source(file)] if file else []
        return self._sources.get(path, [])

    def add_ranked(
        self, files: list[CandidateFile], chances: Iterable[float], most: int, *, is_name: bool
    ) -> None:
        """The chunks that the ranker has weighed. The `most` likely symbols are the answers."""
        totals = self._passages.add_chunks(files, chances)
        best = sorted(totals, key=lambda node: -totals[node])[:most]
        for node in best:
            self._add(node, ANSWER, (totals[node] / totals[best[0]]) ** 0.5)
        for node in best[:_SEEDS]:
            self._add_neighbours(node, totals[node] * (_BESIDE_NAME if is_name else _BESIDE_TASK))

    def add_hits(self, hits: Sequence[Hit], *, is_ranked: bool) -> None:
        """If their chunks are ranked, hits add only notes, entities and the lines that match."""
        best = max((hit.score for hit in hits), default=0) or 1
        for rank, hit in enumerate(hits):
            node, weight = hit.node, max(hit.score / best, 0.1) / (1 + rank / 3)
            if node.type == "memory":
                self._notes.add_match(node, weight)
            elif node.type == "entity":
                self._add_entity(node, weight)
            elif node.id in self._pieces or not is_ranked:
                self._add(node, ANSWER, 0 if is_ranked else weight, (n.number for n in hit.lines))
                self._passages.add_body(node, 0 if is_ranked else weight)

    def add_diff(self, diff: Diff) -> None:
        changes = [change for change in diff.changes if self._is_wanted(change.node.path or "")]
        rdeps = ReverseDependencies(self._reader, self._text_of, guesses=False)
        self._passages.add_edits(diff, self._is_wanted)
        for rank, change in enumerate(changes):
            self._add_change(change, rank, 0.8 if rdeps.is_in_tests(change.node) else 1.2)
        for rank, test in enumerate(Suite(rdeps).select(changes, _TEST_DEPTH)[0]):
            reached, weight = test.reached, 0.5 / (1 + rank / 4)
            if self._add(reached.node, TEST, weight, reached.lines[:_MOST_SITES]):
                self._passages.add_lines(
                    reached.node, reached.lines[:_MOST_SITES], weight * _BESIDE_NAME
                )
                self._passages.add_body(reached.node, weight * _BESIDE_NAME / 2)
        users = [each for each in spread(rdeps, changes, 1) if each.depth]
        # A route has no code of its own, so its clients stand in its place.
        faces = [Change(each.node, NAMED) for each in users if each.node.type == "entity"]
        users += (each for each in spread(rdeps, faces, 1) if each.depth)
        for rank, user in enumerate(sorted(users, key=lambda each: rdeps.is_in_tests(each.node))):
            if self._add(user.node, CALLER, weight := 1 / (1 + rank / 8), user.lines):
                self._passages.add_lines(user.node, user.lines, weight * 2 * _BESIDE_NAME)
        for seed in [each for each in self._ranked() if each.role == CHANGED][:_SEEDS]:
            self._add_neighbours(seed.node, _BESIDE_NAME / 2)

    def finish(self, query: str, notices: Sequence[str]) -> Material:
        pieces = self._ranked()
        for piece in pieces:
            weight = piece.weight if piece.role in _LEADING_ROLES else piece.weight / 3
            self._notes.add_with(piece.node, weight)
            if piece.role in (ANSWER, CHANGED):
                for around in (*(each.id for each in piece.owners), file_id(piece.node.path or "")):
                    self._notes.add_about(around, piece.weight / 2)
        notices = [*notices, *self._excerpts.notices()]
        advice, passages = self._notes.advice(), self._passages
        return Material(
            query,
            pieces,
            advice,
            self._gone,
            self._sources,
            notices,
            passages.passages,
            passages.added,
        )

    def _ranked(self) -> list[Piece]:
        return sorted(
            self._pieces.values(), key=lambda each: (each.role not in _LEADING_ROLES, -each.weight)
        )

    def _add(
        self, node: Node, role: str, weight: float, focus: Iterable[int] = (), remark: str = ""
    ) -> bool:
        """Whether it has source to show."""
        is_code = node.type in ("file", "symbol") and node.is_code
        if not is_code or not (texts := self.texts_of(node.path or "")):
            return False
        last = min(node.end_line or len(texts), len(texts))
        lines = tuple(n for n in focus if (node.start_line or 1) <= n <= last)
        if not (known := self._pieces.get(node.id)):
            owners = takewhile(lambda owner: owner.path == node.path, self._hierarchy.owners(node))
            holds = node.type == "file" or node.kind in CLASS_KINDS
            is_outlined = holds and bool(self._hierarchy.members(node))
            self._pieces[node.id] = Piece(
                node, role, weight, lines, tuple(owners), is_outlined, remark
            )
        elif known.role != CHANGED:
            lines = tuple(dict.fromkeys(known.focus + lines))
            self._pieces[node.id] = replace(known, weight=max(known.weight, weight), focus=lines)
        return True

    def _add_change(self, change: Change, rank: int, weight: float) -> None:
        node, former = change.node, change.former
        if change.how == DELETED or node.type == "entity":
            self._notes.add_about(node.id, 1)
            if gone := node if change.how == DELETED else former:
                self._gone.append(gone)
                self._passages.add_remark(gone, f"deleted: {name_of(gone)}", rank)
            return
        remark = f"{change.how}: {name_of(node)}" + (
            f", was {subject_name(former.id)}" if former else ""
        )
        if self._add(node, CHANGED, weight, change.lines, remark):
            self._passages.add_remark(node, remark, rank)
            if not self._pieces[node.id].is_outlined:
                self._passages.add_body(node, weight * 4 * _BESIDE_NAME)

    def _add_entity(self, entity: Node, weight: float) -> None:
        """An entity is shown by the code that it runs, and that declares or uses it."""
        self._notes.add_about(entity.id, weight)
        # The best hit is about as likely as the best chunks. A lesser one falls off as they do.
        worth = weight**4
        for rank, handler in enumerate(self._hierarchy.targets(entity, "call")[:_CALLERS]):
            if self._add(handler, ANSWER, weight / (1 + rank)):
                self._passages.add_body(handler, worth / (1 + rank))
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
                if self._add(source, role, weight / (1 + rank), lines):
                    self._passages.add_lines(source, lines, worth / (1 + rank))
                    if source.type == "symbol":
                        self._passages.add_body(source, worth / (2 + 2 * rank))

    def _add_neighbours(self, node: Node, worth: float) -> None:
        """The signatures of what it calls, and the lines that call it. Each waits for its code."""
        if node.type != "symbol" or not (own := self._passages.signature(node)):
            return
        path, weight = node.path or "", self._pieces[node.id].weight / 2
        steps = self._walker.dependencies(node, guesses=False)
        # An override that may run instead says less than the method that is named.
        steps = [s for s in steps if not s.through or s.through.kind in CLASS_KINDS]
        for rank, step in enumerate(self._nearest(steps, node)[:_CALLEES]):
            if (
                self._add(step.node, CALLEE, weight * _DECAY**rank)
                and step.kind == "call"
                and step.edge.lines
            ):
                self._passages.add_lines(
                    step.node, (), worth * _DECAY**rank, (path, step.edge.lines[0])
                )
        steps = self._walker.dependents(node, guesses=False)
        faces = [step.node for step in steps if step.node.type == "entity"]
        steps += (s for face in faces for s in self._walker.dependents(face, guesses=False))
        for rank, step in enumerate(self._nearest(steps, node)[:_CALLERS]):
            share, lines = _DECAY**rank, step.edge.lines[:1]
            share *= 0.3 if self._hierarchy.is_in_test_file(step.node) else 1
            if self._add(step.node, CALLER, share * weight, lines) and lines:
                self._passages.add_lines(step.node, lines, share * worth, (path, own[-1]))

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
