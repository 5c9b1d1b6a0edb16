"""Rank nodes for a question: keywords and names, then the graph and vectors, then variety.

Invariant: scores and order are those of a fresh index, whatever updates led to this one.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from heapq import heappush, heappushpop

from msgspec import Struct

from theus.model.graph import Edge, Node
from theus.search import weights
from theus.search.copies import Copies
from theus.search.entities import named_outright
from theus.search.keywords import Keywords
from theus.search.likeness import likeness
from theus.search.names import score_names
from theus.search.question import Question
from theus.search.signals import Scores, priors_of
from theus.search.spread import Vote, cast, used_by
from theus.search.vocabulary import ExpandedQuery, is_miss
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.store.reader import Reader
from theus.text.documents import node_key
from theus.text.terms import tokens

_POOL = 600
_DIGITS = 4
_CACHED_PRIORS = 4


class Ranked(Struct, frozen=True):
    node: Node
    score: float
    parts: dict[str, float]
    via: Edge | None


class Ranker:
    def __init__(self, reader: Reader, index: SearchIndex) -> None:
        self._reader = reader
        self._index = index
        self._keywords = Keywords(index)
        self._copies = Copies(index)
        priors = partial(priors_of, index, self._keywords.is_primary)
        self._priors = lru_cache(_CACHED_PRIORS)(priors)

    def rank(
        self, expanded: ExpandedQuery, allowed: Array, limit: int
    ) -> tuple[list[Ranked], dict[str, float], Scores | None]:
        """The best nodes, how telling each word of the question is, and all nodes' scores."""
        question = expanded.question
        is_primary = self._keywords.is_primary
        named = score_names(self._index, question.names, is_primary, alone=question.is_name)
        outright = named_outright(self._reader, self._index, question)
        is_named = outright or named.max(initial=0) >= weights.OTHER_SPELLING
        if not is_named and is_miss(self._index, expanded):
            return [], {}, None
        keywords = self._keywords.score(expanded.query_terms)
        priors = self._priors(question.roles)
        scores = Scores(self._index, question, keywords, named, is_primary, priors)
        self._lower_copies(scores, question, allowed)
        files = self._best_files(scores, allowed & is_primary)
        # A long report has words for every hub, so being used says less there.
        trust = weights.GRAPH_IN_REPORT if question.is_pasted else 1.0
        edges = self._add_votes(scores, files, trust)
        self._add_usage(scores, files, trust)
        cosines = likeness(self._index, question, files).items()
        scores.add_to_files("vectors", {block: weights.VECTORS * each for block, each in cosines})
        scores.put_first([document for document, _ in outright])
        edges |= {document: edge for document, edge in outright if edge}
        return self._varied(scores, edges, allowed, limit), keywords.words, scores

    def node(self, document: int) -> Node:
        block, position = self._index.address(document)
        return self._reader.nodes_of(block)[position]

    def _lower_copies(self, scores: Scores, question: Question, allowed: Array) -> None:
        asked = set(tokens(question.text.lower()))
        block_of = self._index.block_of
        for block in set(block_of[scores.best(allowed, _POOL)].tolist()):
            if (factor := self._copies.factor(block, asked)) != 1:
                scores.priors[slice(*block_of.searchsorted([block, block + 1]))] *= factor

    def _best_files(self, scores: Scores, allowed: Array) -> dict[int, list[int]]:
        """The blocks that get a closer look, each with its best documents, best first."""
        files: dict[int, list[int]] = {}
        best = scores.best(allowed, _POOL)
        for document, block in zip(best, self._index.block_of[best].tolist(), strict=True):
            if block in files or len(files) < weights.BEST_FILES:
                files.setdefault(block, []).append(document)
        return {block: documents[: weights.BEST_IN_FILE] for block, documents in files.items()}

    def _add_votes(
        self, scores: Scores, files: dict[int, list[int]], trust: float
    ) -> dict[int, Edge]:
        index = self._index
        voters = list(self._voters(scores))
        targets = list({edge.target for _, _, edges in voters for edge in edges})
        document_of = dict(
            zip(targets, index.documents_of(list(map(node_key, targets))), strict=True)
        )
        for_nodes: dict[int, Vote] = {}
        for_files: dict[int, Vote] = {}
        for seed, weight, edges in voters:
            used = {to: edge for edge in edges if (to := document_of[edge.target]) >= 0}
            cast(for_nodes, used, weight)
            blocks = {int(index.block_of[to]): edge for to, edge in used.items()}
            blocks.pop(int(index.block_of[seed]), None)
            cast(for_files, blocks, weight)
        reasons: dict[int, Edge] = {}
        amounts = {}
        for block, documents in files.items():
            if vote := for_files.get(block):
                amounts[block] = trust * weights.FILE_VOTES * _damped(vote.total)
                reasons |= dict.fromkeys(documents, vote.edge)
        scores.add_to_files("graph", amounts)
        for document, vote in for_nodes.items():
            scores.add("graph", document, trust * weights.VOTES * _damped(vote.total))
            reasons[document] = vote.edge
        return reasons

    def _voters(self, scores: Scores) -> Iterator[tuple[int, float, list[Edge]]]:
        """Main code votes, and apart from it tests, examples and docs, which it would outvote."""
        index, matched = self._index, scores.matched
        is_main = index.roles[index.block_of[matched]] == 0
        for voters, say in (is_main, 1.0), (~is_main, weights.SUPPORTING_VOTE):
            for seed in index.best(scores.own * voters, weights.SEEDS, matched):
                own = float(scores.own[matched.searchsorted(seed)])
                weight = say * min(own, weights.STRONGEST_VOTER) ** 2
                yield seed, weight, used_by(self._reader, self.node(seed))

    def _add_usage(self, scores: Scores, files: dict[int, list[int]], trust: float) -> None:
        """Among the best matches, prefer those that more code depends on."""
        for documents in files.values():
            for document in documents[: weights.USAGE_IN_FILE]:
                users = math.log(max(1, self._reader.in_degree(self.node(document).id)))
                scores.add("usage", document, trust * weights.USAGE * _damped(users / 2))

    def _varied(
        self, scores: Scores, edges: dict[int, Edge], allowed: Array, limit: int
    ) -> list[Ranked]:
        """Each further result from one file, or under one name, counts for less."""
        index = self._index
        files: Counter[int] = Counter()
        namesakes: Counter[tuple[str, str]] = Counter()
        # A heap of the best so far, the weakest on top.
        kept: list[tuple[float, int, int]] = []
        for place, document in enumerate(scores.best(allowed, max(_POOL, limit))):
            total = float(scores.total(document))
            if len(kept) == limit and total <= kept[0][0]:
                break
            block = int(index.block_of[document])
            # Overloads, and copies such as `cart.js` beside `cart.ts`, are namesakes.
            name = _stem(index.label(int(index.firsts[block]))), _stem(index.label(document))
            score = total * weights.SAME_FILE ** files[block] * weights.NAMESAKE ** namesakes[name]
            files[block] += 1
            namesakes[name] += 1
            push = heappush if len(kept) < limit else heappushpop
            push(kept, (score, -place, document))
        ranked = []
        explained = scores.explain([document for *_, document in kept])
        for (score, _, document), parts in zip(kept, explained, strict=True):
            parts["repeat"] = score - float(scores.total(document))
            parts = {
                name: round(part, _DIGITS)
                for name, part in parts.items()
                if abs(part) >= 10**-_DIGITS
            }
            ranked.append(
                Ranked(self.node(document), round(score, _DIGITS), parts, edges.get(document))
            )
        return sorted(ranked, key=lambda each: (-each.score, each.node.id))


def _damped(amount: float) -> float:
    return amount / (1 + amount)


def _stem(label: str) -> str:
    return label.partition(".")[0] or label
