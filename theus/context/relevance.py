"""Choose, among the ranked notes, those that bear enough on a task to take up its budget."""

import re
from collections.abc import Sequence

from theus.notes.results import Memory
from theus.search.note_ranking import NoteMatch
from theus.search.question import LONGEST_QUERY

_ASKS_FOR_DECISION = re.compile(
    r"\b(agree|choice|choos|chose|decid|decision|opt(ed)?\b|pick|settle)", re.IGNORECASE
)
_STATES_DECISION = re.compile(
    r"\b(decided|decision|chose|chosen|picked|agreed|settled on|go(ing)? with|switch(ed)? to"
    r"|(we|let's|we'll|we will) use)\b",
    re.IGNORECASE,
)
_SHARE_OF_BEST = 0.4
# One shared word is enough for a few notes, unless the task has more words than this.
_FEW, _LONGEST_QUESTION = 3, 12
# And so is such a likeness in meaning. From the second on, it is enough for any number.
_NEAR, _SURE = 0.25, 0.45


def bearing_on(task: str, matches: Sequence[NoteMatch], memories: Sequence[Memory]) -> list[Memory]:
    """The best first."""
    by_id = {each.node.id: each for each in memories}
    telling = [m for m in matches if m.entry.head in by_id and (m.shared or m.cosine >= _NEAR)]
    chosen: list[Memory] = []
    for match in telling:
        if match.score < _SHARE_OF_BEST * telling[0].score:
            break
        is_sure = match.shared >= max(min(2, match.asked), 1) or match.cosine >= _SURE
        is_likely = match.asked <= _LONGEST_QUESTION or match.cosine >= _NEAR
        if is_sure or (is_likely and len(chosen) < _FEW):
            chosen.append(by_id[match.entry.head])
    if not chosen and _ASKS_FOR_DECISION.search(task[:LONGEST_QUERY]):
        # "Which queue did we pick?" may share no word with its answer.
        chosen = [each for each in memories if _is_decision(each)][:_FEW]
    return chosen


def _is_decision(memory: Memory) -> bool:
    note = memory.note
    is_stated = memory.node.extracted or _STATES_DECISION.search(note.text)
    return note.kind == "note" and bool(is_stated)
