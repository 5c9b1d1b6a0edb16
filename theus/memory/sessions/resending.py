"""Tell which messages of a list a session already has.

Invariant: words that were said before are not enough, since people repeat themselves. A turn
counts as resent only as part of a run that starts the conversation or ends it so far.
"""

from collections.abc import Sequence

from theus.memory.sessions.records import Turn

_Said = list[tuple[str, str]]


def new_turns(known: Sequence[Turn], sent: Sequence[Turn]) -> list[Turn]:
    # A client sends its system prompt each time, whatever else it leaves out.
    prompts = {turn.content for turn in known if turn.role == "system"}
    old, new = _said(known), _said(sent)
    resent = max(_from_start(old, new), _from_end(old, new))
    fresh = []
    for turn in sent:
        if turn.role != "system" and resent:
            resent -= 1
        elif turn.role != "system" or turn.content not in prompts:
            fresh.append(turn)
    return fresh


def _said(turns: Sequence[Turn]) -> _Said:
    return [(turn.role, turn.content.strip()) for turn in turns if turn.role != "system"]


def _from_start(old: _Said, new: _Said) -> int:
    """The whole conversation again. It may lack turns, such as an answer that was asked anew."""
    if old[:1] != new[:1]:
        return 0
    remaining = iter(old)
    count = next((count for count, said in enumerate(new) if said not in remaining), len(new))
    return count if count >= min(2, len(old)) else 0


def _from_end(old: _Said, new: _Said) -> int:
    """A window that slides over the conversation."""
    for count in range(min(len(old), len(new)), 0, -1):
        if old[-count] == new[0] and old[-1] == new[count - 1] and old[-count:] == new[:count]:
            # One exchange alone may well have happened twice.
            return 0 if count == len(new) <= 2 else count
    return 0
