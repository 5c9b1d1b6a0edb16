"""Find the lasting facts, decisions and preferences that a user states, in English.

Invariant: a sentence is kept only if its wording marks it as lasting and nothing in the turn casts
doubt on it, since a wrong note is worse than a missed one. Rules read only sentences of bounded
length, so time is linear in the turn.
"""

import re
from collections.abc import Sequence

from theus.memory.sessions import fact_doubts as doubts
from theus.memory.sessions import fact_wording as wording
from theus.memory.sessions.sentences import Sentence, sentences_of

_LONGEST_FACT = 360
_FEWEST_WORDS = 3
_NAME = re.compile(
    r'`[^`]+`|["“][^\s"”]+(?: [^\s"”]+){0,2}["”]'
    r"|(?<!\S)[\w~.-]*(?:[/_]|\.(?=\w))[\w/.*-]*[\w/]"
)
_DOUBTS = (doubts.QUESTION, doubts.UNSURE, doubts.PASSING, doubts.REPORTED, doubts.NARRATED)
_BOLD = re.compile(r"(?<!\S)\*\*(\w[^*]*)\*\*")
_CLAUSE_GAP = re.compile(r"(?:[,;]| [-–—]+| so| and) +|—")
_REQUEST = re.compile(
    r"(?i)(?:so |and )?(?:(?:can|could|would) (?:you|u)\b|please |pls |how (?:do|can|should) "
    r"|(?:fix|update|change|convert|rewrite|redo|switch|replace|move|remove) "
    r"(?:the|that|this|it|your)\b)"
)


def stated_facts(text: str) -> list[str]:
    """Each fact of one turn as a sentence in the user's words, with secrets masked."""
    facts = facts_among(sentences_of(text)).values()
    return list({fact.casefold().rstrip(".!"): fact for fact in facts}.values())


def facts_among(sentences: Sequence[Sentence]) -> dict[int, str]:
    """The fact of each sentence that states one, by its place in `sentences`."""
    facts: dict[int, str] = {}
    under_rules = False
    for place, sentence in enumerate(sentences):
        if sentence.pasted:
            continue
        text = sentence.text
        plain = _plain(text[:_LONGEST_FACT])
        taken_back = doubts.TAKEN_BACK.search(plain)
        if doubts.WHOLE_TURN_TAKEN_BACK.search(plain):
            facts.clear()
        elif taken_back or doubts.CORRECTION.match(plain):
            facts.pop(place - 1, None)
            # "No, wait." and "Scratch that." often come as a pair.
            if place and len(sentences[place - 1].text.split()) < _FEWEST_WORDS:
                facts.pop(place - 2, None)
        heads_rules = doubts.RULES_HEADING.search(plain) and not doubts.REPORTED.search(plain)
        if not heads_rules and doubts.FRAME.search(_plain(_without_filler(text[:_LONGEST_FACT]))):
            break
        under_rules = under_rules if sentence.listed else bool(heads_rules)
        if len(text) > _LONGEST_FACT:
            continue
        if taken_back:
            text = _after_retraction(text)
        if fact := _fact_in(text, is_rule=under_rules and sentence.listed):
            facts[place] = fact
    return facts


def _after_retraction(text: str) -> str:
    """What a sentence says after it has taken something back."""
    for gap in _CLAUSE_GAP.finditer(text):
        if not doubts.TAKEN_BACK.search(_plain(rest := text[gap.end() :])):
            return rest if doubts.TAKEN_BACK.search(_plain(text[: gap.start()])) else ""
    return ""


def _fact_in(said: str, *, is_rule: bool) -> str:
    said = _BOLD.sub(r"\1", said)
    if doubts.SARCASM.search(_plain(said)):
        return ""
    text = _without_filler(said)
    is_asked = bool(wording.ASKED_TO_KEEP.search(said[: len(said) - len(text)]))
    text = _without_request(text).rstrip(" ,;")
    plain = _plain(text)
    if _is_doubtful(plain) or not _stands_alone(plain):
        return ""
    if doubts.DEFINITE.match(plain) and text[1:].islower():
        return ""
    lasts = (
        is_rule
        or (is_asked and not doubts.FAULT.search(plain) and not re.match("when|the time", plain))
        or wording.STANDING.search(plain)
        or wording.DECIDED.match(plain)
        or (wording.PRACTISED.match(plain) and not doubts.FAULT.search(plain))
        or _describes_system(plain)
    )
    return text if lasts else ""


def _without_filler(text: str) -> str:
    filler = wording.FILLER.match(text)
    return text[filler.end() :] if filler else text


def _without_request(text: str) -> str:
    """The statement in "we use X, so can you fix the script?"."""
    for gap in _CLAUSE_GAP.finditer(text):
        head = text[: gap.start()]
        is_opening = re.match(r"(?i)when|from |going |in |for |every time", head)
        if not is_opening and _REQUEST.match(text, gap.end()):
            return head
    return text


def _plain(text: str) -> str:
    """The form that the patterns read."""
    text = _NAME.sub(lambda name: name[0] if name[0] == "/s" else "_name", text)
    return re.sub(r"['’*]", "", text).lower()


def _is_doubtful(plain: str) -> bool:
    return (
        len(plain.split()) < _FEWEST_WORDS
        or plain.endswith(":")
        or any(mark in plain for mark in '"“”')
        or any(doubt.search(plain) for doubt in _DOUBTS)
    )


def _stands_alone(plain: str) -> bool:
    first_clause = doubts.CLAUSE_BREAK.split(_without_opening(plain), maxsplit=1)[0]
    return (
        not doubts.POINTING.search(plain)
        and not doubts.PRONOUN.search(first_clause)
        and not all(map(doubts.NO_CONTENT.fullmatch, re.findall(r"\w+", plain)))
    )


def _without_opening(plain: str) -> str:
    return re.sub(r"^(?:from now on|going forward|in the future|\w+(?: \w+)?(?=:))[,:] ", "", plain)


def _describes_system(plain: str) -> bool:
    return bool(
        wording.DESCRIBED.match(plain)
        and not doubts.NOT_A_SUBJECT.match(plain)
        and not doubts.FAULT.search(plain)
    )
