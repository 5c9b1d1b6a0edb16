"""Rank notes and turns for a question: by BM25, and by meaning if there is a model.

Invariant: they are weighed against each other and never against code, so a question that is put in
other words than the repository's still finds its note.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from theus.search.question import Question, Word
from theus.search.synonyms import synonyms_of
from theus.store.notes import NoteEntry
from theus.store.postings.segment import Array
from theus.text.bm25 import TermBags
from theus.text.terms import start_term, starts_of, stem, term, words

_EVERYDAY = """add again all also always am back change code don done each earlier file find fix
    get give go going good here just know let like ll look m make more most need never new now one
    only other out please re really remind said say see session show still sure take talk tell
    thing think try up use used user assistant ve very want way well work yes
    agree agreed choice choose chose chosen decide decision opt pick settle"""
_EVERYDAY_STEMS = frozenset(map(stem, _EVERYDAY.split()))
# Notes are short, so neither a repeat nor their length says much.
_SATURATION, _LENGTH = 0.9, 0.3
# What an everyday word counts for, and a synonym, abbreviation or respelling.
_OF_EVERYDAY, _OF_RESEMBLANCE = 0.4, 0.6
# The share that a match gains of the better one beside it: an answer follows its question.
_OF_NEIGHBOUR = 0.25
# Beside the cosine: the share of the question that is matched, and the log of a short length.
_OF_KEYWORDS, _OF_BREVITY = 0.9, 0.05
# Below this cosine, a note is found only by its words.
_LEAST_COSINE = 0.18
# A summary repeats questions, and what was said in passing is worth less than what was noted.
_OF_KIND = {"summary": 0.6, "turn": 0.85}


class NoteMatch(NamedTuple):
    entry: NoteEntry
    score: float
    # The parts of the score.
    keywords: float
    meaning: float
    cosine: float
    # How many of the question's telling words it has, of how many.
    shared: int
    asked: int


def rank_notes(
    question: Question,
    respelled: Mapping[str, str],
    entries: Sequence[NoteEntry],
    cosines_of: Callable[[], Array | None],
) -> list[NoteMatch]:
    """Those that match at all, best first. `entries` are in the order in which they stand."""
    if not entries:
        return []
    bags = TermBags(b"".join([entry.terms for entry in entries]))
    lengths = np.maximum(bags.lengths, 1) / max(bags.lengths.mean(), 1)
    keywords, shared, asked = _by_words(question, respelled, bags, lengths)
    places = np.array([hash(entry.place) for entry in entries])
    is_beside = places[1:] == places[:-1]
    before, after = np.append(0, keywords[:-1] * is_beside), np.append(keywords[1:] * is_beside, 0)
    keywords += (keywords > 0) * _OF_NEIGHBOUR * np.maximum(before, after)
    factors = np.array([_OF_KIND.get(entry.kind, 1.0) for entry in entries])
    if (cosines := cosines_of()) is None:
        cosines = meaning = np.zeros(len(entries))
    else:
        meaning = np.maximum(cosines + _OF_BREVITY * np.log(np.minimum(lengths, 2)), 0) * factors
    keywords *= _OF_KEYWORDS * factors
    scores = keywords + meaning
    found = np.flatnonzero((keywords > 0) | (cosines >= _LEAST_COSINE))
    found = found[np.argsort(-scores[found], kind="stable")]
    columns = (each[found].tolist() for each in (scores, keywords, meaning, cosines, shared))
    rows = zip(found.tolist(), *columns, strict=True)
    return [NoteMatch(entries[at], a, b, c, d, e, asked) for at, a, b, c, d, e in rows]


def _by_words(
    question: Question, respelled: Mapping[str, str], bags: TermBags, lengths: Array
) -> tuple[Array, Array, int]:
    """BM25 as a share of the whole question's worth, and the counts of telling words."""
    meant = {stem(word): words(new) for old, new in respelled.items() for word in words(old)}
    alike = {word: _resembling(word, meant) for word in question.words}
    holders = bags.holders({term(word.text) for word in alike}.union(*alike.values()))
    norms = _SATURATION * (1 - _LENGTH + _LENGTH * lengths)
    scores, shared = np.zeros(bags.size), np.zeros(bags.size, int)
    whole, asked = 0.0, 0

    def bm25(terms: set[int]) -> tuple[float, Array]:
        found = [holders[each] for each in terms if each in holders]
        counts = np.bincount(np.concatenate([np.empty(0, int), *found]), minlength=bags.size)
        holding = int(np.count_nonzero(counts))
        rarity = math.log(1 + (bags.size - holding + 0.5) / (holding + 0.5))
        return rarity, rarity * counts / (counts + norms)

    for word, others in alike.items():
        rarity, own = bm25({term(word.text)})
        own = np.maximum(own, _OF_RESEMBLANCE * bm25(others | {term(word.text)})[1])
        is_telling = stem(word.text) not in _EVERYDAY_STEMS
        weight = word.weight * (1 if is_telling else _OF_EVERYDAY)
        scores += weight * own
        if not word.whole:
            whole += weight * rarity
            shared += is_telling & (own > 0)
            asked += is_telling
    return scores / (whole or 1), shared, asked


def _resembling(word: Word, meant: Mapping[str, list[str]]) -> set[int]:
    if word.whole:
        return set()
    own = stem(word.text)
    others = (*synonyms_of(word.text), *starts_of(word.text), *meant.get(own, ()))
    return {start_term(own), *map(term, others)}
