"""Fit a conversation into its share of a package.

Invariant: it fits whether or not anything was condensed before, and secrets are masked.
"""

import re
from collections.abc import Sequence

from msgspec import Struct

from theus.memory.sessions.records import History, Turn
from theus.memory.sessions.spoken_secrets import masked
from theus.render.base import Format
from theus.render.fitting import CUT_MARK, fits, most_that_fit, opening
from theus.text.tokens import estimate_tokens

HISTORY = "history"
_TITLE = "The conversation so far"
_RELEVANT, _SUMMARY = "Said earlier, and related to the task", "Summary of earlier turns"
# What is kept for the turns that are not shown.
_PAST_SHARE = 0.35
# In tokens: less than this says nothing.
_LEAST_CLIP, _LEAST_SUMMARY = 40, 12
# In characters: such as "1." or "e.g.", which may stand anywhere.
_SHORT_SENTENCE = 12
# In turns: older ones are sampled, and their facts are notes by now.
_MOST_SEARCHED = 400
_SENTENCES = re.compile(r".+?(?:[.!?]\s+|\n+|\Z)", re.DOTALL)


class Thread(Struct, frozen=True):
    """`shown` turns are in `text`, and `clipped` of them only in part."""

    text: str = ""
    shown: int = 0
    clipped: int = 0
    total: int = 0


def last_question(history: History) -> str:
    """The user's last turn, masked."""
    turns = reversed([*history.earlier, *history.turns])
    return next((masked(turn.content.strip()) for turn in turns if turn.role == "user"), "")


def thread_of(history: History, task: str, style: Format, room: int) -> Thread:
    """A `task` that is not the last question closes the thread, as the user's next turn."""
    turns = [turn for turn in history.turns if turn.content.strip()]
    if task and not _is_last_question(task, history):
        turns.append(Turn("user", task))
    room -= estimate_tokens(style.section(HISTORY, _TITLE, "\n\n"))
    recent, clipped = _recent(turns, style, room)
    past = ""
    if history.earlier or history.summary or clipped or len(recent) < len(turns):
        fewer = _recent(turns, style, room - int(room * _PAST_SHARE))
        recent, clipped = fewer if fewer[0] else (recent, clipped)
        unshown, shown = turns[: len(turns) - len(recent)], "".join(recent)
        left = room - estimate_tokens(shown)
        past = _past(history, unshown, clipped, task, style, left, shown)
    text = style.section(HISTORY, _TITLE, past + "".join(recent))
    return Thread(text, len(recent), len(clipped), len(history.earlier) + len(turns))


def _is_last_question(task: str, history: History) -> bool:
    return last_question(history).split() in (task.split(), masked(task).split())


def _recent(turns: Sequence[Turn], style: Format, room: int) -> tuple[list[str], list[Turn]]:
    """The newest turns that fit, oldest first, and which of them are clipped."""
    blocks: list[str] = []
    clipped: list[Turn] = []
    left = room
    for turn in reversed(turns):
        text = masked(turn.content.strip())
        block = _turn(turn.role, text, style)
        # One huge turn leaves room for those before it.
        is_last_chance = len(blocks) == len(turns) - 1
        most = left if is_last_chance else min(left, max(room // 2, _LEAST_CLIP))
        if not fits(block, most):
            is_huge = not fits(block, room // 2)
            if blocks and (not is_huge or most < _LEAST_CLIP):
                break
            if not (block := _ends(turn.role, text, style, most)):
                break
            clipped.append(turn)
        blocks.append(block)
        left -= estimate_tokens(block)
    return blocks[::-1], clipped[::-1]


def _turn(role: str, text: str, style: Format) -> str:
    # A transcript can be edited, so even a role is not trusted to be a word.
    role = re.sub(r"[^\w-]+", "_", role)[:20] or "unknown"
    return style.labelled("turn", role, text, role=role)


def _ends(role: str, text: str, style: Format, room: int) -> str:
    """A long turn says what it is about at its start, and often asks at its end."""

    def kept(size: int) -> str:
        start, end = text[: 2 * size].rstrip(), text[-size:].lstrip()
        return _turn(role, f"{start} {CUT_MARK} {end}", style)

    size = most_that_fit(len(text) // 3, kept, room)
    return kept(size) if size else ""


def _past(
    history: History,
    unshown: list[Turn],
    clipped: list[Turn],
    task: str,
    style: Format,
    room: int,
    shown: str,
) -> str:
    from theus.memory.sessions.condensing import sample
    from theus.memory.sessions.summaries import relevant_sentences, summarise

    said = [*history.earlier, *unshown, *clipped]
    said[:-_MOST_SEARCHED] = sample(said[:-_MOST_SEARCHED])
    speakers = {turn.role.capitalize() for turn in said}
    frame = estimate_tokens(style.labelled("earlier", _RELEVANT, CUT_MARK)) + 2
    tokens = min(room - frame, max(room // 2, _LEAST_CLIP))
    related = relevant_sentences(said, task, tokens) if task and tokens > 0 else ""
    related = _unsaid(related, shown, speakers)
    second = _within(related, "earlier", _RELEVANT, style, room)
    room -= estimate_tokens(second)
    summary, tokens = masked(history.summary).strip(), room - frame
    if not summary or unshown or not fits(summary, tokens):
        # The stored summary may be a model's, so it is kept while it leaves room for later turns.
        kept = summary if fits(summary, tokens * 2 // 3) else ""
        uncovered = unshown if kept else [*history.earlier, *unshown]
        tokens -= estimate_tokens(kept) + 2
        more = summarise(sample(uncovered), tokens) if tokens >= _LEAST_SUMMARY else ""
        summary = f"{kept}\n{more}".strip() or summary
    summary = _unsaid(summary, related, speakers)
    return _within(summary, "summary", _SUMMARY, style, room) + second


def _unsaid(text: str, shown: str, speakers: set[str]) -> str:
    """`text` without the sentences that are in `shown`. The others keep their speaker."""
    kept, speaker = [], ""
    for sentence in _SENTENCES.findall(text):
        name, _, rest = sentence.partition(": ")
        if name in speakers and rest:
            speaker, sentence = f"{name}: ", rest
        if len(words := sentence.strip().rstrip(".")) < _SHORT_SENTENCE or words not in shown:
            kept.append(speaker + sentence)
            speaker = ""
    return "".join(kept).strip()


def _within(text: str, tag: str, label: str, style: Format, room: int) -> str:
    def framed(text: str) -> str:
        return style.labelled(tag, label, text)

    return framed(text if fits(framed(text), room) else opening(text, framed, room))
