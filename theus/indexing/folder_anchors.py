"""Anchor a note to a folder, and find the folder again.

Invariant: a folder that is gone is followed only to where most of its files stand unchanged.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

from theus.memory.anchors import FRESH, MOVED, ORPHANED
from theus.memory.fingerprints import short_hash
from theus.memory.notes import Anchor
from theus.model.ids import folder_id
from theus.model.results import AnchorState

_SCHEME, _MOST_FILES, _DIGITS = "d1", 12, 8


def folder_anchor(subject: str, digests: Mapping[str, bytes]) -> Anchor:
    """`digests` are those of all indexed files, by their paths as nodes spell them."""
    marks = [mark for folder, mark in _marks(digests) if folder == subject]
    return Anchor(subject, ":".join([_SCHEME, *sorted(marks)[:_MOST_FILES]]))


def follow_folder(anchor: Anchor, digests: Mapping[str, bytes]) -> AnchorState:
    subject, (scheme, *marks) = anchor.subject, anchor.fingerprint.split(":")
    prefix = "" if subject == folder_id("") else subject.partition(":")[2]
    if any(path.startswith(prefix) for path in digests):
        return AnchorState(subject, FRESH, subject)
    votes = Counter(folder for folder, mark in _marks(digests) if mark in marks)
    found = [folder for folder, count in votes.items() if 2 * count > len(marks)]
    if scheme == _SCHEME and len(found) == 1:
        return AnchorState(subject, MOVED, found[0])
    return AnchorState(subject, ORPHANED, None)


def _marks(digests: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """For each folder above each file, a hash of the file's place in it and of its content."""
    for path, digest in digests.items():
        parts = path.split("/")
        for at in range(1, len(parts)):
            inside = "/".join([*parts[at:], digest.hex()])
            yield folder_id("/".join(parts[:at])), short_hash(inside, _DIGITS)
