"""Condense turns by choosing among their own sentences.

Invariant: the same turns give the same text, masked and within its tokens. The text is one line
that starts with a role and holds no comment mark, so that it can stand as a Markdown note.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from theus.memory.sessions.facts import facts_among
from theus.memory.sessions.records import Turn
from theus.memory.sessions.sentences import sentences_of
from theus.text import terms
from theus.text.tokens import estimate_tokens

_LONGEST_PIECE = 280
_LONGEST_TOPIC = 72
# The search for a sentence that still fits stops after so many that do not.
_MOST_MISFITS = 40
_SAME_WORDS = 0.8
_COMMON = """
    a about actually again all also am an and any anything are as at be been but by can could d did
    do does doing for from get go got had has have he here how i if in into is it its just let like
    ll m me more my need now of on one or our out please re s say said see she should so some t tell
    than that the their them then there these they thing this those to up us use ve want was we were
    what when where which who why will with would you your
"""
_CHATTER = """
    afternoon alright around awesome bye cheers cool evening fine glad good great happy hello help
    hey hi hmm know lol look lot makes morning much nice no ok okay perfect question quick right
    sense sorry sounds sure thank thanks thx today very welcome works yeah yep yes yo
"""
_STOP_WORDS = frozenset(_COMMON.split())
_CHATTER_STEMS = frozenset(map(terms.stem, _CHATTER.split()))
_OUTCOME = re.compile(
    r"\b(?:fixed|added|removed|renamed|changed|moved|implemented|merged|reverted|resolved|decided"
    r"|cause[ds]?|because|turn(?:s|ed) out|pass(?:es|ing)|fail(?:s|ed)|the (?:bug|fix|problem))\b"
    r"|决定|修复|原因|必须|決定|修正",
    re.I,
)
_CODE_NAME = re.compile(r"`|[a-z][A-Z]|\w_\w|\w\(\)|\w\w[./][a-z]{2}")


@dataclass(frozen=True, slots=True)
class _Piece:
    place: int
    role: str
    text: str
    stems: frozenset[str]
    worth: float


def summarise(turns: Sequence[Turn], tokens: int) -> str:
    """What matters most in `turns`, in the order said. Empty only if nothing can fit."""
    pieces = _pieces(turns)
    # Chatter and plain pasted lines are not worth even spare room.
    pieces = [each for each in pieces if each.stems - _CHATTER_STEMS and each.worth >= 0] or pieces
    if not pieces:
        return _clip("(no text)", tokens) if turns else ""
    rarity = _rarity(pieces)
    highest = math.log(1 + len(pieces))

    def score(piece: _Piece) -> float:
        telling = sorted((rarity[stem] for stem in piece.stems), reverse=True)[:6]
        return piece.worth + sum(telling) / (3 * highest) + 0.5 * piece.place / pieces[-1].place

    return _fitted(sorted(pieces, key=score, reverse=True), tokens)


def relevant_sentences(turns: Sequence[Turn], text: str, tokens: int) -> str:
    """The sentences of `turns` that bear on `text`, in the order said."""
    wanted = _stems(text) - _CHATTER_STEMS
    pieces = _pieces(turns) if wanted else []
    rarity = _rarity(pieces)
    scored = [
        (math.fsum(rarity[stem] for stem in shared) * (1 + piece.worth / 8), piece)
        for piece in pieces
        if (shared := piece.stems & wanted)
    ]
    scored.sort(key=lambda pair: (-pair[0], -pair[1].place))
    return _fitted([piece for score, piece in scored if score >= scored[0][0] / 4], tokens)


def topic_of(turns: Sequence[Turn]) -> str:
    """A short line from the first thing of substance that the user said."""
    fallback = ""
    for turn in sorted(turns, key=lambda turn: turn.role != "user"):
        for sentence in sorted(sentences_of(turn.content), key=lambda sentence: sentence.pasted):
            head, *rest = _cut(sentence.text[: 2 * _LONGEST_TOPIC], _LONGEST_TOPIC)
            line = _inert(head) + ("…" if rest else "")
            if _stems(head) - _CHATTER_STEMS:
                return line
            fallback = fallback or line
    return fallback


def _pieces(turns: Sequence[Turn]) -> list[_Piece]:
    pieces: list[_Piece] = []
    for turn in turns:
        role = " ".join(terms.tokens(turn.role))[:24].capitalize() or "Unknown"
        by_user = turn.role == "user"
        sentences = sentences_of(turn.content)
        stated = facts_among(sentences) if by_user else {}
        for number, sentence in enumerate(sentences):
            for text in _cut(sentence.text, _LONGEST_PIECE):
                worth = (
                    5.0 * (number in stated)
                    + 1.0 * by_user
                    + (1.0 if by_user else -1.0) * text.endswith(("?", "？"))
                    + 2.0 * bool(_OUTCOME.search(text))
                    + 1.0 * bool(_CODE_NAME.search(text))
                    + 0.5 * (number == 0)
                )
                worth = worth / 4 - 0.7 if sentence.pasted else worth
                pieces.append(_Piece(len(pieces) + 1, role, _inert(text), _stems(text), worth))
    return pieces


def _cut(text: str, longest: int) -> list[str]:
    """`text` in parts, cut at a space or a comma where there is one."""
    parts = []
    start = 0
    while len(text) - start > longest:
        gap = max(text.rfind(mark, start + longest // 2, start + longest) for mark in " ，、")
        end = gap + 1 if gap > 0 else start + longest
        parts.append(text[start:end].strip())
        start = end
    return [*parts, text[start:]]


def _inert(text: str) -> str:
    return text.replace("<!--", "<! --").replace("-->", "-- >")


def _stems(text: str) -> frozenset[str]:
    return frozenset(terms.stem(word) for word in terms.words(text) if word not in _STOP_WORDS)


def _rarity(pieces: Sequence[_Piece]) -> dict[str, float]:
    counts = Counter(stem for piece in pieces for stem in piece.stems)
    return {stem: math.log(1 + len(pieces) / count) for stem, count in counts.items()}


def _fitted(ranked: Sequence[_Piece], tokens: int) -> str:
    """As many of the best pieces as fit."""
    chosen: list[_Piece] = []
    spent = misfits = 0
    for piece in ranked:
        if any(_repeats(piece, other) for other in chosen):
            continue
        cost = estimate_tokens(_joined([piece]))
        if spent + cost <= tokens:
            chosen.append(piece)
            spent += cost
        elif not chosen:
            return _clip(_joined([piece]), tokens)
        elif (misfits := misfits + 1) > _MOST_MISFITS:
            break
    # Costs add up by line, and these share one, so the whole is measured too.
    while chosen and estimate_tokens(_joined(chosen)) > tokens:
        chosen.pop()
    return _joined(chosen)


def _repeats(one: _Piece, other: _Piece) -> bool:
    shared = len(one.stems & other.stems)
    return shared >= _SAME_WORDS * (len(one.stems) + len(other.stems) - shared)


def _joined(pieces: Iterable[_Piece]) -> str:
    parts = []
    role = ""
    for piece in sorted(pieces, key=lambda piece: piece.place):
        stop = "." if piece.text[-1:].isalnum() else ""
        parts.append(("" if piece.role == role else f"{piece.role}: ") + piece.text + stop)
        role = piece.role
    return " ".join(parts)


def _clip(text: str, tokens: int) -> str:
    if estimate_tokens(text) <= tokens:
        return text
    heads = (text[:end].rstrip() + "…" for end in range(len(text) - 1, -1, -1))
    return next((head for head in heads if estimate_tokens(head) <= tokens), "")
