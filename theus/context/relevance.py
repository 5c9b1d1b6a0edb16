"""Choose the notes that bear on a task.

Notes are weighed against each other, not against code: a question put in other words than the
repository's must still find its note, and one shared everyday word must not bring a note in.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence

from theus.notes.results import Memory
from theus.search.question import LONGEST_QUERY, STOP_WORDS
from theus.text.terms import stem, words

_EVERYDAY = """add again all also always am back change code don done each earlier file find fix
    get give go going good here just know let like ll look m make more most need never new now one
    only other out please re really remind said say see session show still sure take talk tell
    thing think try up use used user assistant ve very want way well work yes"""
_DECIDING = "agree agreed choice choose chose chosen decide decision opt pick settle"
# Each group is one subject, whichever word is used for it.
_ALIKE = """database db datastore, store storage save persist keep kept, delete remove erase purge,
    login signin auth authentication authenticate, error exception failure, config configuration
    setting, money price amount currency monetary, deploy deployment release ship rollout,
    limit cap maximum max quota, expire expiry expiration ttl lifetime, library dependency package,
    id identifier, retry reattempt, timezone utc, doc documentation, folder directory,
    customer client, image picture photo, fast speed slow performance, email mail"""
_IGNORED = {stem(word) for word in (*_EVERYDAY.split(), *_DECIDING.split())}
_ASKS_FOR_DECISION = {stem(word) for word in _DECIDING.split()}
_SUBJECT_OF = {
    stem(word): stem(group.split()[0]) for group in _ALIKE.split(",") for word in group.split()
}
_STATES_DECISION = re.compile(
    r"\b(decided|decision|chose|chosen|picked|agreed|settled on|go(ing)? with|switch(ed)? to"
    r"|(we|let's|we'll|we will) use)\b",
    re.IGNORECASE,
)
# A word that only resembles the question's counts for this much.
_RESEMBLANCE, _SHORTEST_PREFIX = 0.6, 5
_SHARE_OF_BEST, _USUAL_LENGTH = 0.4, 20
# One shared word is enough for a few notes, unless the task has more words than this.
_FEW, _LONGEST_QUESTION = 3, 12


def bearing_on(task: str, memories: Sequence[Memory]) -> list[Memory]:
    """The best first. Among equals the order of `memories` stays."""
    asked = _terms(task[:LONGEST_QUERY])
    held = [_terms(each.node.text or "") for each in memories]
    resembling = _resembling(asked, set().union(*held))
    matches = [
        {resembling[term]: _RESEMBLANCE for term in terms & resembling.keys()}
        | dict.fromkeys(terms & asked, 1.0)
        for terms in held
    ]
    spread = Counter(term for found in matches for term in found)
    scores = [
        sum(worth * math.log(1 + len(held) / spread[term]) for term, worth in sorted(found.items()))
        / max(1.0, len(terms) / _USUAL_LENGTH) ** 0.25
        for found, terms in zip(matches, held, strict=True)
    ]
    least = max(scores, default=0) * _SHARE_OF_BEST
    chosen: list[Memory] = []
    for index in sorted(range(len(held)), key=lambda at: -scores[at]):
        if not matches[index] or scores[index] < least:
            break
        is_sure = len(matches[index]) >= min(2, len(asked))
        if is_sure or (len(chosen) < _FEW and len(asked) <= _LONGEST_QUESTION):
            chosen.append(memories[index])
    if not chosen and _ASKS_FOR_DECISION.intersection(map(stem, words(task[:LONGEST_QUERY]))):
        # "Which queue did we pick?" may share no word with its answer.
        chosen = [each for each in memories if _is_decision(each)][:_FEW]
    return chosen


def _terms(text: str) -> set[str]:
    return {stem(word) for word in set(words(text)) - STOP_WORDS} - _IGNORED


def _resembling(asked: set[str], known: set[str]) -> dict[str, str]:
    """For a word of the notes, the word of the task that it may stand for."""
    subjects = {_SUBJECT_OF[term]: term for term in sorted(asked) if term in _SUBJECT_OF}
    starts: dict[str, list[str]] = {}
    for term in sorted(asked):
        if len(term) >= _SHORTEST_PREFIX:
            starts.setdefault(term[:_SHORTEST_PREFIX], []).append(term)
    found = {}
    for term in sorted(known - asked):
        near = starts.get(term[:_SHORTEST_PREFIX], ())
        longer = (each for each in near if each.startswith(term) or term.startswith(each))
        if match := subjects.get(_SUBJECT_OF.get(term, "")) or next(longer, None):
            found[term] = match
    return found


def _is_decision(memory: Memory) -> bool:
    note = memory.note
    is_stated = memory.node.extracted or _STATES_DECISION.search(note.text)
    return note.kind == "note" and bool(is_stated)
