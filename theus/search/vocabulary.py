"""Match a question's words to the repository's: as typed, respelled, or abbreviated in names.

Invariant: a word that the repository has is never respelled.
"""

import re

from msgspec import Struct

from theus.search.question import STOP_WORDS, Question, Word, following, parse
from theus.search.spelling import respell
from theus.store.postings.index import Matches, SearchIndex
from theus.text.documents import NAME
from theus.text.terms import is_unspaced, split, squash, stem, term, tokens

_MOST_RESPELLED = 8
_SHORTEST_ABBREVIATION = 3
_LONGEST_ABBREVIATION = 8
_LONG_WORD = 12
# In a smaller index, a missing word says little about whether the subject is there.
_TELLING_SIZE = 500


class QueryTerm(Struct, frozen=True):
    """A word of the question and where it stands. `short` are names that abbreviate it."""

    word: Word
    matches: Matches
    short: dict[str, Matches]

    @property
    def is_known(self) -> bool:
        return len(self.matches.documents) > 0

    @property
    def is_found(self) -> bool:
        """Known, or surely abbreviated: `config` is `configuration`, `post` not `postgres`."""
        shortest = 4 if len(self.word.text) >= _LONG_WORD else 5
        return self.is_known or any(len(start) >= shortest for start in self.short)


class ExpandedQuery(Struct, frozen=True):
    question: Question
    query_terms: list[QueryTerm]
    # From what was typed to what it was taken for.
    respelled: dict[str, str]

    @property
    def unknown(self) -> list[str]:
        absent = (each.word for each in self.query_terms if not each.is_found)
        return [word.text for word in absent if not word.whole and not is_unspaced(word.text)]


def expand(index: SearchIndex, text: str, topic: str = "") -> ExpandedQuery:
    """`topic` is what was asked before, if `text` follows it up."""
    question = parse(text)
    query_terms = _query_terms(index, question)
    respelled = {} if question.is_pasted else _respellings(index, question, query_terms)
    if respelled:
        text = " ".join(_respell_piece(piece, respelled) for piece in question.text.split())
        question = parse(text)
        query_terms = _query_terms(index, question)
    if topic:
        question = following(question, expand(index, topic).question)
        query_terms = _query_terms(index, question)
    return ExpandedQuery(question, query_terms, respelled)


def is_miss(index: SearchIndex, expanded: ExpandedQuery) -> bool:
    """Whether so much of the question is absent that matches of the rest would be noise."""
    unknown = len(expanded.unknown)
    known = sum(each.is_found and not each.word.whole for each in expanded.query_terms)
    if not known:
        return not any(each.is_known for each in expanded.query_terms)
    if expanded.question.is_name:
        return unknown >= known
    return not expanded.question.is_pasted and index.size >= _TELLING_SIZE and unknown >= 2 * known


def _query_terms(index: SearchIndex, question: Question) -> list[QueryTerm]:
    abbreviate = not question.is_pasted and (len(question.words) == 1 or not question.is_name)
    return [
        QueryTerm(
            word, index.matches(term(word.text)), _abbreviations(index, word) if abbreviate else {}
        )
        for word in question.words
    ]


def _abbreviations(index: SearchIndex, word: Word) -> dict[str, Matches]:
    found = {}
    lengths = range(_SHORTEST_ABBREVIATION, min(len(word.text) - 2, _LONGEST_ABBREVIATION) + 1)
    for start in [] if word.whole else [word.text[:length] for length in lengths]:
        if start not in STOP_WORDS and stem(start) != stem(word.text):
            matches = index.matches(term(start), NAME)
            if len(matches.documents):
                found[start] = matches
    return found


def _respellings(
    index: SearchIndex, question: Question, query_terms: list[QueryTerm]
) -> dict[str, str]:
    absent = {stem(each.word.text) for each in query_terms if not each.is_known}
    suspects = [
        token
        for token in dict.fromkeys(tokens(question.text))
        if not is_unspaced(token) and stem(squash(token)) in absent
    ]
    respelled = {}
    for token in suspects[:_MOST_RESPELLED]:
        parts = split(token)
        meant = respell(index, token)
        if not meant and len(parts) > 1:
            for part in parts[:_MOST_RESPELLED]:
                meant += (stem(part) in absent and respell(index, part)) or [part]
            meant += parts[_MOST_RESPELLED:]
        if meant and meant != parts:
            respelled[token] = "_".join(meant)
    return respelled


def _respell_piece(piece: str, respelled: dict[str, str]) -> str:
    return re.sub(r"\w+", lambda found: respelled.get(found[0], found[0]), piece)
