"""Make an anchor, and judge which of some nodes it now means.

Invariant: when in doubt an anchor means none. It records how like its subject other code already
was, so that a twin left behind by a deletion is not taken for the subject under a new name.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from theus.memory.fingerprints import SAME, SCHEME, SKETCH_SIZE, Fingerprint, fingerprint, likeness
from theus.memory.notes import Anchor
from theus.model.graph import Node
from theus.model.ids import without_ordinals

FRESH, MOVED, CHANGED, ORPHANED = STATES = "fresh", "moved", "changed", "orphaned"
# The scheme of a subject that is all in its id, such as an entity.
BY_ID = "id"

# The likeness that edited code needs to be followed: under its own name, and under another.
LIKE_NAMESAKE, _LIKE_RENAMED = 24, 28
# By how much it must beat every other candidate, past or present.
_MARGIN = 7
# With fewer different words a text is trivial: only its name tells it from others.
_TELLING_WORDS = 6
_FORM = re.compile(
    rf"{SCHEME}:([0-9a-f]{{12}}):([\w.]{{{SKETCH_SIZE}}}):" + ",".join([r"(\d{1,9})"] * 4), re.ASCII
)


class Candidate(NamedTuple):
    node: Node
    likeness: int


class Subject(NamedTuple):
    """An anchor, decoded: the subject and its surroundings as they were."""

    id: str
    print: Fingerprint
    # The likeness of the closest other node, and of the closest one of the same name.
    rival: int
    namesake: int
    # How many nodes had this id but for a `~2`, itself included.
    overloads: int

    @property
    def label(self) -> str:
        """A symbol's name, or the last part of one that has dots."""
        return without_ordinals(self.id).rpartition("::")[2].rpartition(".")[2]

    def is_named(self, label: str) -> bool:
        return without_ordinals(self.id).endswith((f":{label}", f".{label}", f"/{label}"))


def anchor_for(node: Node, text: str, others: Iterable[tuple[Node, Fingerprint]] = ()) -> Anchor:
    """`text` is the whole of the node's file, and `others` are the nodes that may resemble it.

    With an index at hand, call `theus.analysis.anchoring.anchor_in`, which finds the `others`.
    Without them a note can pass to a twin of its subject once the subject is deleted.
    """
    if node.type not in ("symbol", "file"):
        return Anchor(node.id, BY_ID)
    own, plain = print_of(node, text.split("\n")), without_ordinals(node.id)
    rival = namesake = 0
    overloads = 1
    for other, theirs in others:
        if other.id != node.id and other.type == node.type:
            alike = likeness(own, theirs)
            rival = max(rival, alike)
            namesake = max(namesake, alike if other.label == node.label else 0)
            overloads += without_ordinals(other.id) == plain
    counts = f"{own.words},{rival},{namesake},{overloads}"
    return Anchor(node.id, f"{SCHEME}:{own.digest}:{own.sketch}:{counts}")


def print_of(node: Node, lines: Sequence[str], former: str = "") -> Fingerprint:
    """`former` is a name that the symbol may have had."""
    if node.type == "file":
        return fingerprint("\n".join(lines))
    text = "\n".join(lines[(node.start_line or 1) - 1 : node.end_line])
    return fingerprint(text, node.label, [former] if former else ())


def subject_of(anchor: Anchor) -> Subject | None:
    """None if the anchor has no fingerprint of this scheme."""
    if not (found := _FORM.fullmatch(anchor.fingerprint)):
        return None
    words, *counts = map(int, found.groups()[2:])
    return Subject(anchor.subject, Fingerprint(found[1], words, found[2]), *counts)


def in_place(subject: Subject, overloads: Sequence[Candidate]) -> Candidate | None:
    """The subject among the nodes that have its id, but for a `~2`."""
    if not overloads:
        return None
    if len(overloads) == subject.overloads == 1 and overloads[0].node.id == subject.id:
        return overloads[0]
    best = max(each.likeness for each in overloads)
    for each in overloads if len(overloads) == subject.overloads else ():
        # The same place among as many namesakes, and none of them fits better.
        if each.node.id == subject.id and each.likeness == best >= LIKE_NAMESAKE:
            return each
    return elsewhere(subject, overloads)


def elsewhere(subject: Subject, candidates: Sequence[Candidate]) -> Candidate | None:
    """The one candidate that is surely the subject, moved or renamed and perhaps edited."""
    if subject.print.words < _TELLING_WORDS:
        candidates = [
            each
            for each in candidates
            if each.likeness == SAME and subject.is_named(each.node.label)
        ]
    if not candidates:
        return None
    best, *rest = sorted(candidates, key=lambda each: -each.likeness)
    keeps_name = subject.is_named(best.node.label)
    rival = max(subject.namesake if keeps_name else subject.rival, rest[0].likeness if rest else 0)
    if best.likeness == SAME:
        return best if rival < SAME else None
    needed = max(LIKE_NAMESAKE if keeps_name else _LIKE_RENAMED, rival + _MARGIN)
    return best if best.likeness >= needed else None


def state_of(subject: Subject, found: Candidate | None) -> str:
    if found is None:
        return ORPHANED
    if found.likeness < SAME:
        return CHANGED
    return FRESH if without_ordinals(found.node.id) == without_ordinals(subject.id) else MOVED


def worst(states: Iterable[str]) -> str:
    """A note's state, given those of its anchors."""
    return max(states, key=STATES.index, default=FRESH)
