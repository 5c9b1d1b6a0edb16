"""Decide which turns give way to a summary, and write it.

Invariant: the work is bounded however long the session is, and what comes out is masked.
"""

from collections.abc import Sequence

from theus.memory.sessions.records import Turn
from theus.memory.sessions.summaries import summarise, topic_of
from theus.text.secrets import mask_secrets
from theus.text.tokens import estimate_tokens

# Of the bound. The rest is left free, so that the next turn need not condense again.
SUMMARY_SHARE, _RECENT_SHARE = 0.3, 0.45
# What a role's label and the markup around a turn may take.
_TURN_TOKENS = 6
_FIRST, _BETWEEN, _LAST = 20, 140, 80
TOPIC_TURNS = 6


def is_over(summary: str, recent: Sequence[Turn], bound: int) -> bool:
    return _fitting(recent, bound - estimate_tokens(summary)) < len(recent)


def kept_count(recent: Sequence[Turn], bound: int) -> int:
    """The last turn always stays: it is what the next answer is about."""
    return max(1, _fitting(recent, int(bound * _RECENT_SHARE)))


def sample(turns: Sequence[Turn]) -> list[Turn]:
    """All of a short session. Of a long one, both ends and a spread of the user's turns."""
    if len(turns) <= _FIRST + _BETWEEN + _LAST:
        return list(turns)
    middle = turns[_FIRST:-_LAST]
    middle = [turn for turn in middle if turn.role == "user"] or middle
    return [*turns[:_FIRST], *middle[:: -(-len(middle) // _BETWEEN)], *turns[-_LAST:]]


def summary_for(turns: Sequence[Turn], tokens: int) -> str:
    return mask_secrets(summarise(sample(turns), tokens)).strip()


def topic_for(turns: Sequence[Turn]) -> str:
    return mask_secrets(topic_of(list(turns[:TOPIC_TURNS]))) if turns else ""


def shortened(text: str, tokens: int) -> str:
    """`text`, or as many of its first words as fit."""
    if estimate_tokens(text) <= tokens:
        return text
    while text and estimate_tokens(f"{text} …") > tokens:
        start = text[: len(text) * 9 // 10]
        text = (start.rpartition(" ")[0] or start).rstrip()
    return text and f"{text} …"


def _fitting(turns: Sequence[Turn], tokens: int) -> int:
    for count, turn in enumerate(reversed(turns)):
        # No token is this long, so a huge turn is not weighed to its end.
        tokens -= estimate_tokens(turn.content[: 32 * max(tokens, 1)]) + _TURN_TOKENS
        if tokens < 0:
            return count
    return len(turns)
