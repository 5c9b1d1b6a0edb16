"""Rank nodes for a question: keywords and names, then votes along edges, then variety.

Invariant: scores and order are those of a fresh index, whatever updates led to this one.
"""

import math
from collections import Counter
from dataclasses import dataclass
from heapq import heappush, heappushpop

import numpy as np

from theus.model.graph import Edge, Node
from theus.search import weights
from theus.search.keywords import Keywords
from theus.search.names import score_names
from theus.search.signals import Scores
from theus.search.spread import spread
from theus.search.vocabulary import Reading, is_miss
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.store.reader import Reader
from theus.text.documents import node_key

_POOL = 600
_DIGITS = 4


@dataclass(frozen=True)
class Ranked:
    node: Node
    score: float
    parts: dict[str, float]
    via: Edge | None


class Ranker:
    def __init__(self, reader: Reader, index: SearchIndex) -> None:
        self._reader = reader
        self._index = index
        self._keywords = Keywords(index)

    def rank(
        self, reading: Reading, allowed: Array, limit: int
    ) -> tuple[list[Ranked], dict[str, float]]:
        """The best nodes, and how telling each word of the question is."""
        question = reading.question
        named = score_names(self._index, question.names, alone=question.is_name)
        if is_miss(self._index, reading) and named.max(initial=0) < weights.OTHER_SPELLING:
            return [], {}
        keywords = self._keywords.score(reading.concepts)
        scores = Scores(self._index, question, keywords, named)
        edges = self._add_votes(scores)
        self._add_usage(scores, allowed)
        return self._varied(scores, edges, allowed, limit), keywords.words

    def node(self, document: int) -> Node:
        unit, position = self._index.address(document)
        return self._reader.nodes_of(unit)[position]

    def _add_votes(self, scores: Scores) -> dict[int, Edge]:
        relevance = scores.relevance
        # A test or a page that matches well still votes for the code that it is about.
        strength = relevance * np.sqrt(scores.standing)
        seeds = self._index.best(strength, weights.SEEDS)
        if not seeds:
            return {}
        top = strength[seeds[0]]
        votes = spread(
            self._reader, [(self.node(each), (strength[each] / top) ** 2) for each in seeds]
        )
        edges = {}
        documents = self._index.documents_of([node_key(node_id) for node_id in votes])
        for document, vote in zip(documents, votes.values(), strict=True):
            if document >= 0:
                fit = weights.UNMATCHED + min(1, relevance[document] / top)
                scores.add(
                    "graph", document, weights.GRAPH * top * fit * vote.total / (1 + vote.total)
                )
                edges[document] = vote.edge
        return edges

    def _add_usage(self, scores: Scores, allowed: Array) -> None:
        """Among the best matches, prefer those that more code depends on."""
        totals = scores.relevance * scores.standing * allowed
        for document in self._index.best(totals, weights.USAGE_POOL):
            users = math.log(max(1, self._reader.in_degree(self.node(document).id)))
            scores.add("usage", document, weights.USAGE * users / (users + 2))

    def _varied(
        self, scores: Scores, edges: dict[int, Edge], allowed: Array, limit: int
    ) -> list[Ranked]:
        """Each further result from one file, or under one name, counts for less."""
        index = self._index
        totals = scores.relevance * scores.standing * allowed
        files: Counter[int] = Counter()
        namesakes: Counter[tuple[str, str]] = Counter()
        # A heap of the best so far, the weakest on top.
        kept: list[tuple[float, int, int]] = []
        for place, document in enumerate(index.best(totals, max(_POOL, limit))):
            total = float(totals[document])
            if len(kept) == limit and total <= kept[0][0]:
                break
            unit = int(index.unit_of[document])
            # Overloads, and copies such as `cart.js` beside `cart.ts`, are namesakes.
            name = _stem(index.label(int(index.firsts[unit]))), _stem(index.label(document))
            score = total * weights.SAME_FILE ** files[unit] * weights.NAMESAKE ** namesakes[name]
            files[unit] += 1
            namesakes[name] += 1
            push = heappush if len(kept) < limit else heappushpop
            push(kept, (score, -place, document))
        ranked = []
        for score, _, document in kept:
            parts = scores.explain(document) | {"repeat": score - float(totals[document])}
            parts = {
                name: round(part, _DIGITS)
                for name, part in parts.items()
                if abs(part) >= 10**-_DIGITS
            }
            ranked.append(
                Ranked(self.node(document), round(score, _DIGITS), parts, edges.get(document))
            )
        return sorted(ranked, key=lambda each: (-each.score, each.node.id))


def _stem(label: str) -> str:
    return label.partition(".")[0] or label
