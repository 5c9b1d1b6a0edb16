"""Rank nodes for a question: keywords and names, then votes along edges, then variety.

Invariant: scores and order are those of a fresh index, whatever updates led to this one.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from theus.model.graph import Edge, Node
from theus.search import weights
from theus.search.keywords import Keywords
from theus.search.names import score_names
from theus.search.signals import Scores, fuse
from theus.search.spread import spread
from theus.search.vocabulary import Reading, is_miss
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.store.reader import Reader
from theus.text.documents import node_key

_POOL = 400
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
        scores = fuse(self._index, question, keywords, named)
        edges = self._add_votes(scores)
        self._add_usage(scores, allowed)
        return self._varied(scores, edges, allowed, limit), keywords.words

    def node(self, document: int) -> Node:
        unit, position = self._index.address(document)
        return self._reader.nodes_of(unit)[position]

    def _add_votes(self, scores: Scores) -> dict[int, Edge]:
        relevance = scores.relevance()
        # A test or a page that matches well still votes for the code that it is about.
        strength = relevance * np.sqrt(scores.standing)
        seeds = self._index.best(strength, weights.SEEDS)
        if not seeds:
            return {}
        top = strength[seeds[0]]
        votes = spread(
            self._reader, [(self.node(each), (strength[each] / top) ** 2) for each in seeds]
        )
        part = scores.parts["graph"] = np.zeros(self._index.size)
        edges = {}
        documents = self._index.documents_of([node_key(node_id) for node_id in votes])
        for document, vote in zip(documents, votes.values(), strict=True):
            if document >= 0:
                fit = weights.UNMATCHED + min(1, relevance[document] / top)
                part[document] = weights.GRAPH * top * fit * vote.total / (1 + vote.total)
                edges[document] = vote.edge
        return edges

    def _add_usage(self, scores: Scores, allowed: Array) -> None:
        """Among the best matches, prefer those that more code depends on."""
        part = np.zeros(self._index.size)
        for document in self._index.best(
            scores.relevance() * scores.standing * allowed, weights.USAGE_POOL
        ):
            users = math.log(max(1, self._reader.in_degree(self.node(document).id)))
            part[document] = weights.USAGE * users / (users + 2)
        scores.parts["usage"] = part

    def _varied(
        self, scores: Scores, edges: dict[int, Edge], allowed: Array, limit: int
    ) -> list[Ranked]:
        """Each further result from one file, or under one name, counts for less."""
        index = self._index
        totals = scores.relevance() * scores.standing * allowed
        files: Counter[int] = Counter()
        namesakes: Counter[tuple[int, str]] = Counter()
        pool = []
        for document in index.best(totals, max(_POOL, limit)):
            unit = int(index.unit_of[document])
            name = unit, index.label(document)
            factor = weights.SAME_FILE ** (files[unit] + 4 * namesakes[name])
            files[unit] += 1
            namesakes[name] += 1
            pool.append((round(float(totals[document]) * factor, _DIGITS), document))
        pool.sort(key=lambda each: -each[0])
        ranked = []
        for score, document in pool[:limit]:
            parts = scores.explain(document) | {"repeat": score - float(totals[document])}
            parts = {
                name: round(part, _DIGITS)
                for name, part in parts.items()
                if abs(part) >= 10**-_DIGITS
            }
            ranked.append(Ranked(self.node(document), score, parts, edges.get(document)))
        return sorted(ranked, key=lambda each: (-each.score, each.node.id))
