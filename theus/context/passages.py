"""Collect the passages that a budget is spent on, each under its signatures."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from theus.context.chunks import Chunk, chunks_of
from theus.context.edits import edits_between
from theus.context.material import Passage
from theus.context.signals import CandidateFile
from theus.model.graph import Node
from theus.model.ids import file_id
from theus.model.impact import Diff
from theus.render.signatures import Signatures
from theus.store.reader import Reader

# A chunk that is less likely than this, beside the likeliest, is not worth a model's attention.
_LEAST_CHANCE = 1e-4
# What a change is worth for each line: its symbols' names first, then its edits to code, to tests,
# and to prose or a file that is gone.
_NAMING, _EDITS, _LESSER_EDIT = 10.0, {"source": 1.0, "config": 0.5, "test": 0.3}, 0.01


class PassageCollector:
    def __init__(self, reader: Reader, texts_of: Callable[[str], list[str]]) -> None:
        self._reader, self._texts_of = reader, texts_of
        self._outline = cache(self._read_outline)
        self._chunks = cache(self._read_chunks)
        self.passages: list[Passage] = []
        self.added: dict[str, frozenset[int]] = {}

    def add_chunks(self, files: list[CandidateFile], chances: Iterable[float]) -> dict[Node, float]:
        """Returns the chance of each symbol."""
        chunks = [(file, chunk) for file in files for chunk in file.chunks]
        least = _LEAST_CHANCE * max(chances := list(chances))
        totals: dict[Node, float] = defaultdict(float)
        for (file, chunk), chance in zip(chunks, chances, strict=True):
            if chance >= least:
                nodes, heads = file.match.nodes, file.signatures.over(chunk.symbol)
                self.passages.append(Passage(nodes[chunk.symbol], chance, chunk.lines, heads))
                totals[nodes[max(chunk.members, key=file.match.parts["total"].__getitem__)]] += (
                    chance
                )
        return totals

    def add_body(self, node: Node, worth: float) -> None:
        """All of the node, chunk by chunk, which share the `worth`."""
        if not worth or not self._texts_of(path := node.path or ""):
            return
        (nodes, signatures), span = self._outline(path), _span(node)
        own = [each for each in self._chunks(path) if any(n in span for n in each.lines)]
        size = sum(len(chunk.lines) for chunk in own)
        for chunk in own:
            share = worth * len(chunk.lines) / size / (4 if chunk.is_prose else 1)
            heads = signatures.over(chunk.symbol)
            self.passages.append(Passage(nodes[chunk.symbol], share, chunk.lines, heads))

    def add_lines(
        self, node: Node, lines: Sequence[int], worth: float, after: tuple[str, int] | None = None
    ) -> None:
        """Lines of the node under its signature. Without `after`, never the signature alone."""
        texts, heads = self._texts_of(node.path or ""), self.signature(node)
        lines = [number for number in lines if any(texts[number - 1 : number])]
        if lines or (heads and after):
            self.passages.append(Passage(node, worth, lines, heads, after))

    def add_remark(self, node: Node, remark: str, rank: int) -> None:
        # In a large change, a name is worth ever less than an edit.
        self.passages.append(Passage(node, _NAMING / (1 + rank / 4) ** 2, remark=remark))

    def add_edits(self, diff: Diff, is_wanted: Callable[[str], bool]) -> None:
        gone = {each.node.path: each.node for each in diff.changes if each.node.type == "file"}
        for path, (old, new) in diff.texts.items():
            texts = self._texts_of(path)
            file = self._reader.node(file_id(path)) or gone.get(path)
            if not is_wanted(path) or file is None or (new and not texts):
                continue
            edits = list(edits_between(old, texts))
            self.added[path] = frozenset(number for edit in edits for number in edit.added)
            is_lesser = not new or path in diff.cosmetic
            worth = _LESSER_EDIT if is_lesser else _EDITS.get(file.kind, _LESSER_EDIT)
            for edit in edits:
                # Where nothing was added, the lines on both sides show the place.
                lines = [
                    n
                    for n in edit.added or (edit.at - 1, edit.at)
                    if 0 < n <= len(texts) and texts[n - 1]
                ]
                if edit.removed or (edit.added and lines):
                    node, heads = self._place(file, lines)
                    size, removed = (
                        len(lines) + len(edit.removed),
                        {edit.at: edit.removed} if edit.removed else {},
                    )
                    self.passages.append(
                        Passage(node, worth * size, lines, heads, is_edit=True, removed=removed)
                    )

    def signature(self, node: Node) -> Sequence[int]:
        """With those around it."""
        if not self._texts_of(node.path or ""):
            return ()
        nodes, signatures = self._outline(node.path or "")
        return signatures.over(nodes.index(node))

    def _place(self, file: Node, lines: list[int]) -> tuple[Node, Sequence[int]]:
        if not lines:
            return file, ()
        nodes, signatures = self._outline(file.path or "")
        first, last = (signatures.symbol_at(number) for number in (lines[0], lines[-1]))
        return nodes[first], sorted({*signatures.over(first), *signatures.over(last)})

    def _read_outline(self, path: str) -> tuple[list[Node], Signatures]:
        nodes = self._reader.nodes_of(self._reader.block_of(file_id(path)) or 0)
        return nodes, Signatures(nodes, self._texts_of(path))

    def _read_chunks(self, path: str) -> list[Chunk]:
        nodes, signatures = self._outline(path)
        return chunks_of(nodes, self._texts_of(path), signatures)


def _span(node: Node) -> range:
    return range(node.start_line or 1, (node.end_line or 0) + 1)
