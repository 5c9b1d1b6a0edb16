"""Answer a query: ranked nodes, the lines that answer, and the graph around them.

Invariant: a Searcher sees one snapshot of the store, and one query leaves no trace on the next.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from theus.errors import TheusError
from theus.graph.entity_names import reading_order
from theus.graph.notes import notes_with
from theus.model.graph import KINDS, Node
from theus.model.results import Answer, Hit, Line
from theus.search.files import FileRanking
from theus.search.filters import allowed
from theus.search.lines import answering_lines
from theus.search.question import LONGEST_QUERY
from theus.search.ranking import Ranked, Ranker
from theus.search.subgraph import around
from theus.search.vocabulary import ExpandedQuery, expand
from theus.store.notes import NoteEntry, NoteTable
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.store.public import PublicReader
from theus.store.reader import Reader

if TYPE_CHECKING:
    from theus.search.note_ranking import NoteMatch
    from theus.search.note_search import NoteSearch

_OF_NOTES = frozenset({"memory", *KINDS["memory"]})
_CACHED_FILES = 256
_MOST_WORDS_TOLD = 8


class Searcher:
    """`text_of` gives a file's text by its path, or None if it cannot be read."""

    def __init__(
        self,
        reader: Reader,
        text_of: Callable[[str], str | None],
        notes: Callable[[], "NoteSearch"],
    ) -> None:
        self._notes = notes
        self.index = SearchIndex(reader.connection, reader.hidden_blocks)
        self._reader, self._text_of = reader, text_of
        self._ranker = Ranker(reader, self.index)
        self._lines_of = lru_cache(_CACHED_FILES)(lambda path: (text_of(path) or "").split("\n"))

    def search(
        self,
        text: str,
        *,
        limit: int = 10,
        depth: int = 1,
        types: Sequence[str] = (),
        paths: Sequence[str] = (),
        languages: Sequence[str] = (),
        private: bool = True,
    ) -> Answer:
        """`types` holds node types and kinds. Empty text with a filter lists what passes it.

        Without `private`, the answer is that of an index that has no private notes.
        """
        if not private:
            return self._public.search(
                text, limit=limit, depth=depth, types=types, paths=paths, languages=languages
            )
        if limit < 1 or depth < 0:
            raise TheusError(f"limit is {limit} and depth {depth}. Make them at least 1 and 0.")
        passing = allowed(self.index, types, paths, languages)
        hits: list[Hit] = []
        notices: list[str] = []
        if not passing.any():
            notices += [_none_passes(types, bool(paths or languages))] if self.index.size else []
        elif text.strip() and types and _OF_NOTES.issuperset(types):
            hits, notices = self._note_hits(text, passing, limit)
        elif text.strip():
            expanded = expand(self.index, text)
            ranked, words, _ = self._ranker.rank(expanded, passing, limit)
            hits = self._hits(ranked, words)
            notices = _notices(expanded)
        elif types or paths or languages:
            hits = [Hit(node, 0.0, [], {}) for node in self._listed(passing, limit)]
            if (count := np.count_nonzero(passing)) > limit:
                notices = [f"Showing {limit} of {count} nodes. Raise --limit for more."]
        shown = {hit.node.id for hit in hits}
        hits = [replace(hit, notes=notes_with(self._reader, hit.node, shown)) for hit in hits]
        return Answer(text, hits, around(self._reader, hits, depth), notices)

    def search_files(
        self, text: str, topic: str, limit: int, paths: Sequence[str], private: bool
    ) -> tuple[list[Hit], FileRanking | None, list[str]]:
        """The best nodes, the scores of every file unless nothing matches, and notices.

        `topic` is what was asked before, if `text` follows it up.
        """
        if not private:
            return self._public.search_files(text, topic, limit, paths, True)
        passing = allowed(self.index, (), paths, ())
        if not passing.any():
            return [], None, [_none_passes((), True)] if self.index.size else []
        expanded = expand(self.index, text, topic)
        ranked, words, scores = self._ranker.rank(expanded, passing, limit)
        if scores is None:
            return [], None, _notices(expanded)
        files = FileRanking(self._reader, self.index, scores, passing, expanded.question, words)
        return self._hits(ranked, words), files, _notices(expanded)

    def note_entries(self, private: bool) -> list[NoteEntry]:
        is_public = not private or bool(self._reader.hidden_blocks)
        return NoteTable(self._reader.connection).entries(private=not is_public)

    def rank_notes(
        self, text: str, entries: Sequence[NoteEntry], turn_of: Callable[[NoteEntry], str] = str
    ) -> "tuple[list[NoteMatch], list[str]]":
        """The matches, and notices. `turn_of` gives the text of an entry that is no node."""

        def text_of(entry: NoteEntry) -> str:
            node = None if entry.kind == "turn" else self._reader.node(entry.head)
            return (node.text or "") if node else turn_of(entry)

        return self._notes().rank(self.index, text, entries, text_of)

    def _note_hits(self, text: str, passing: Array, limit: int) -> tuple[list[Hit], list[str]]:
        matches, notices = self.rank_notes(text, self.note_entries(True))
        heads, blocks = (
            self._reader.blocks(),
            self.index.block_numbers[self.index.block_of[passing]],
        )
        wanted, hits = {heads[block] for block in blocks.tolist()}, list[Hit]()
        for match in islice((each for each in matches if each.entry.head in wanted), limit):
            parts = {"keywords": round(match.keywords, 4), "meaning": round(match.meaning, 4)}
            if node := self._reader.node(match.entry.head):
                hits.append(
                    Hit(node, round(match.score, 4), [], {k: v for k, v in parts.items() if v})
                )
        return hits, notices

    def _hits(self, ranked: list[Ranked], words: dict[str, float]) -> list[Hit]:
        return [
            Hit(each.node, each.score, self._lines(each.node, words), each.parts, each.via)
            for each in ranked
        ]

    @cached_property
    def _public(self) -> "Searcher":
        reader = PublicReader(self._reader)
        return Searcher(reader, self._text_of, self._notes) if reader.hidden_blocks else self

    def _lines(self, node: Node, words: dict[str, float]) -> list[Line]:
        if node.path is None or node.start_line is None or not node.is_code or node.kind == "env":
            return []
        return answering_lines(node, self._lines_of(node.path), words)

    def _listed(self, passing: Array, limit: int) -> list[Node]:
        """Entities by kind and name, then the rest by path and in source order."""
        index, heads = self.index, self._reader.blocks()
        blocks = list(set(index.block_of[passing].tolist()))
        blocks.sort(key=lambda block: heads[index.block_numbers[block]])
        entities = [
            block for block in blocks if heads[index.block_numbers[block]].startswith("entity:")
        ]
        listed = sorted(
            (self._ranker.node(int(index.firsts[block])) for block in entities), key=reading_order
        )
        blocks, limit, listed = blocks[len(entities) :], max(limit - len(listed), 0), listed[:limit]
        ends = np.append(index.firsts[1:], index.size)
        documents: list[int] = []
        for block in blocks:
            if len(documents) >= limit:
                break
            first = index.firsts[block]
            documents += (first + np.flatnonzero(passing[first : ends[block]])).tolist()
        return listed + [self._ranker.node(document) for document in documents[:limit]]


def _none_passes(types: Sequence[str], is_narrowed: bool) -> str:
    if is_narrowed or len(types) != 1 or types[0] not in ("route", "table", "model", "command"):
        return "Nothing in the index passes the filters."
    return (
        f"The index has no {types[0]}s. Those of a framework that Theus does not read, or that a"
        " helper function declares, are not seen."
    )


def _notices(expanded: ExpandedQuery) -> list[str]:
    notices = [f'Read "{typed}" as "{meant}".' for typed, meant in expanded.respelled.items()]
    if expanded.question.is_cut:
        notices.append(
            f"The query is long: its first and last {LONGEST_QUERY // 2} characters were read."
        )
    if expanded.unknown and not expanded.question.is_pasted:
        notices.append(f"Not in the index: {', '.join(expanded.unknown[:_MOST_WORDS_TOLD])}.")
    return notices
