"""Make an anchor, and judge which of some nodes it now means.

Invariant: when in doubt an anchor means none. It records how like its subject other code already
was, so that a twin left behind by a deletion is not taken for the subject under a new name.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from theus.memory.fingerprints import (
    SAME,
    SCHEME,
    SKETCH_SIZE,
    Fingerprint,
    fingerprint,
    likeness,
    short_hash,
)
from theus.memory.notes import Anchor
from theus.model.graph import Node
from theus.model.ids import without_ordinals
from theus.model.results import AnchorState

FRESH, MOVED, CHANGED, ORPHANED = STATES = "fresh", "moved", "changed", "orphaned"
# The scheme of a subject that is all in its id, such as an entity.
BY_ID = "id"

# The likeness that edited code needs to be followed: under its own name, and under another.
_LIKE_NAMESAKE, _LIKE_RENAMED = 24, 27
# By how much it must beat every other candidate, past or present.
_MARGIN = 7
# With fewer different words, a text is followed only if it is unchanged. If it also has fewer
# tokens it is trivial, and must have kept its name too.
_TELLING_WORDS, _TELLING_TOKENS = 6, 12
_MOST_TWINS, _TWIN_DIGITS, _SLOT_DIGITS = 12, 4, 8
_FORM = re.compile(
    rf"{SCHEME}:(\w{{12}}):([\w.]{{{SKETCH_SIZE}}}):(\w\w)" + r":(\d{1,9})" * 6 + r":(\w*)" * 3,
    re.ASCII,
)


class Candidate(NamedTuple):
    node: Node
    likeness: int


class Subject(NamedTuple):
    """An anchor, decoded: the subject and its surroundings as they were."""

    id: str
    fingerprint: Fingerprint
    # The likeness of the closest other node, and of the closest one of the same name.
    rival: int
    namesake: int
    # The likeness of the closest node that is not among the `twins`.
    rest: int
    # How many nodes had this id but for a `~2`, itself included.
    overloads: int
    # Hashes of the ids of the nodes that were most like it, and of those that were the same.
    twins: frozenset[str]
    copies: frozenset[str]
    # A hash of where it stood in its file, or "".
    slot: str

    @property
    def label(self) -> str:
        """A symbol's name, or the last part of one that has dots."""
        return without_ordinals(self.id).rpartition("::")[2].rpartition(".")[2]

    def is_named(self, label: str) -> bool:
        return without_ordinals(self.id).endswith((f":{label}", f".{label}", f"/{label}"))


def anchor_for(
    node: Node, text: str, others: Iterable[tuple[Node, Fingerprint]] = (), slot: str = ""
) -> Anchor:
    """`text` is the whole of the node's file, and `others` are the nodes that may resemble it.

    With an index at hand, call `theus.notes.anchoring.anchor_in`, which finds the `others`.
    Without them a note can pass to a twin of its subject once the subject is deleted.
    """
    if node.type not in ("symbol", "file"):
        return Anchor(node.id, BY_ID)
    own, plain = fingerprint_of(node, text.split("\n")), without_ordinals(node.id)
    rivals = [
        Candidate(other, likeness(own, theirs))
        for other, theirs in others
        if other.id != node.id and other.type == node.type
    ]
    rivals.sort(key=lambda each: (-each.likeness, each.node.id))
    twins = [each for each in rivals[:_MOST_TWINS] if each.likeness > _LIKE_RENAMED - _MARGIN]
    counts = (
        _closest(rivals),
        _closest(each for each in rivals if each.node.label == node.label),
        _closest(rivals[len(twins) :]),
        1 + sum(without_ordinals(each.node.id) == plain for each in rivals),
    )
    copies = sum(each.likeness == SAME for each in twins)
    marks = [
        "".join(_mark(each.node) for each in part) for part in (twins[:copies], twins[copies:])
    ]
    return Anchor(node.id, ":".join(map(str, (SCHEME, *own, *counts, *marks, slot))))


def slot_of(nodes: Sequence[Node], position: int) -> str:
    """Where a symbol stands among its file's nodes: a rename keeps that, and a deletion ends it.

    Numbered namesakes take each other's ids when one goes, so they mark no place.
    """
    node, end = nodes[position], nodes[position].end_line or 0
    later = (nodes[at] for at in range(position + 1, len(nodes)))
    after = next((each.id for each in later if (each.start_line or 0) > end), "")
    around = [node.id.removesuffix(node.label), nodes[position - 1].id, after]
    is_steady = position and all(without_ordinals(each) == each for each in (node.id, *around))
    return short_hash("\n".join(around), _SLOT_DIGITS) if is_steady else ""


def fingerprint_of(node: Node, lines: Sequence[str], former: str = "") -> Fingerprint:
    """`former` is a name that the symbol may have had."""
    if node.type == "file":
        return fingerprint(text_in(node, lines))
    return fingerprint(text_in(node, lines), node.label, [former] if former else ())


def text_in(node: Node, lines: Sequence[str]) -> str:
    return "\n".join(lines[(node.start_line or 1) - 1 : node.end_line])


def subject_of(anchor: Anchor) -> Subject | None:
    """None if the anchor has no fingerprint of this scheme."""
    if not (found := _FORM.fullmatch(anchor.fingerprint)):
        return None
    words, tokens, rival, namesake, rest, overloads = map(int, found.groups()[3:9])
    own = Fingerprint(found[1], found[2], found[3], words, tokens)
    copies, near = (frozenset(re.findall("." * _TWIN_DIGITS, found[at])) for at in (10, 11))
    twins = copies | near
    return Subject(anchor.subject, own, rival, namesake, rest, overloads, twins, copies, found[12])


def in_place(subject: Subject, overloads: Sequence[Candidate]) -> Candidate | None:
    """The subject among the nodes that have its id, but for a `~2`."""
    if not overloads:
        return None
    if len(overloads) == subject.overloads == 1 and overloads[0].node.id == subject.id:
        return overloads[0]
    best = max(each.likeness for each in overloads)
    for each in overloads if len(overloads) == subject.overloads else ():
        # The same place among as many namesakes, and none of them fits better.
        if each.node.id == subject.id and each.likeness == best >= _LIKE_NAMESAKE:
            return each
    return _clear_winner(subject, overloads)


def renamed(subject: Subject, in_slot: Candidate) -> Candidate | None:
    """The same text in the same place is the subject, however trivial or often copied."""
    is_new = _mark(in_slot.node) not in subject.twins
    return in_slot if is_new and in_slot.likeness == SAME else None


def elsewhere(subject: Subject, candidates: Sequence[Candidate]) -> Candidate | None:
    """The one candidate that is surely the subject, moved or renamed and perhaps edited."""
    found = _clear_winner(subject, candidates)
    if found and _mark(found.node) not in subject.twins:
        return found
    others = [each for each in candidates if _mark(each.node) not in subject.twins]
    # A twin that is no longer where it was may be the one that has turned up.
    doubtful = subject.copies if _closest(others) == SAME else subject.twins
    if not subject.twins or not doubtful <= {_mark(each.node) for each in candidates}:
        return None
    return _clear_winner(subject._replace(rival=subject.rest, namesake=subject.rest), others)


def _clear_winner(subject: Subject, candidates: Sequence[Candidate]) -> Candidate | None:
    if subject.fingerprint.words < _TELLING_WORDS:
        candidates = [each for each in candidates if each.likeness == SAME]
        if subject.fingerprint.tokens < _TELLING_TOKENS:
            candidates = [each for each in candidates if subject.is_named(each.node.label)]
    if not candidates:
        return None
    best, *rest = sorted(candidates, key=lambda each: -each.likeness)
    keeps_name = subject.is_named(best.node.label)
    rival = max(subject.namesake if keeps_name else subject.rival, _closest(rest))
    if best.likeness == SAME:
        return best if rival < SAME else None
    needed = max(_LIKE_NAMESAKE if keeps_name else _LIKE_RENAMED, rival + _MARGIN)
    return best if best.likeness >= needed else None


def _closest(candidates: Iterable[Candidate]) -> int:
    return max((each.likeness for each in candidates), default=0)


def _mark(node: Node) -> str:
    return short_hash(node.id, _TWIN_DIGITS)


def state_of(subject: Subject, found: Candidate | None) -> str:
    if found is None:
        return ORPHANED
    if found.likeness < SAME:
        return CHANGED
    return FRESH if without_ordinals(found.node.id) == without_ordinals(subject.id) else MOVED


def worst(states: Iterable[str]) -> str:
    """A note's state, given those of its anchors."""
    return max(states, key=STATES.index, default=FRESH)


def despite_edits(found: AnchorState) -> AnchorState:
    """The state of a rule's anchor, which only a move or a loss of its subject changes."""
    if found.state != CHANGED:
        return found
    is_in_place = without_ordinals(found.current or "") == without_ordinals(found.subject)
    return AnchorState(found.subject, FRESH if is_in_place else MOVED, found.current)
