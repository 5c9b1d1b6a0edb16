"""Tell a question that leans on the turns before it, and what those were about. English only."""

import re

from theus.memory.sessions.records import History
from theus.memory.sessions.spoken_secrets import masked
from theus.search.question import STOP_WORDS
from theus.text.terms import words

_CONTINUES = re.compile(r"\W*(and|also|but|so|then|now|ok(ay)?|same|what about|how about)\b", re.I)
_REFERS = re.compile(
    r"\b(it|its|them|they|their|those|these|there|this|the same|the above)\b"
    # Not the "that" of "the code that parses".
    r"|\b(is|was|are|does|do|did|can|will|would|of|for|about|to|in|on|with|from|like|fix|change"
    r"|(call|use|test|cover|break|need)s?) that\b|\bthat\W*$",
    re.I,
)
_NAME = re.compile(r"`([\w.:/#-]{3,80})(?:\(\))?`")
# With more telling words than this, a question that refers back, or one that only continues, has
# a topic of its own.
_REFERRING, _CONTINUING = 7, 2
_MOST_TURNS, _MOST_NAMES, _LONGEST_TURN = 6, 4, 2000


def topic_before(text: str, history: History) -> str:
    """The user's turn that set the topic, and the names in the last answer. "" if it is new."""
    if not _is_follow_up(text):
        return ""
    said: list[str] = []
    names: list[str] = []
    for turn in reversed([*history.earlier, *history.turns]):
        content = masked(turn.content.strip()[:_LONGEST_TURN])
        if turn.role == "assistant" and not said and not names:
            names = list(dict.fromkeys(_NAME.findall(content)))[:_MOST_NAMES]
        elif turn.role == "user" and content.split() != masked(text).split():
            said.append(content)
            if not _is_follow_up(content) or len(said) == _MOST_TURNS:
                break
    # Follow-ups in between asked for something else about it, such as its tests.
    return " ".join([*said[-1:], *(f"`{name}`" for name in names)])


def _is_follow_up(text: str) -> bool:
    telling = len(set(words(text)) - STOP_WORDS)
    if _REFERS.search(text):
        return telling <= _REFERRING
    return telling <= (_CONTINUING if _CONTINUES.match(text) else 0)
