"""Find what each anchor now means.

Invariant: only the anchor and the files as they are decide, never the history of the cache. The
rest of the repository is read only once an anchor has lost its subject, and then once.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from theus.indexing.folder_anchors import follow_folder
from theus.memory import anchors
from theus.memory.anchors import CHANGED, FRESH, ORPHANED, Candidate, Subject
from theus.memory.fingerprints import SAME, SKETCH_SIZE, Fingerprint, fingerprint, likeness
from theus.memory.notes import Anchor
from theus.model.graph import Node
from theus.model.ids import is_folder, without_ordinals
from theus.model.results import AnchorState
from theus.store.files import FileTable
from theus.store.fingerprints import FingerprintTable, NodeFingerprints
from theus.store.pieces import group_of
from theus.store.postings.segment import Array
from theus.store.reader import Reader

# A candidate less like the subject than this neither wins nor casts doubt on the winner.
_WORTH_A_LOOK = 14
_MOST_LOOKED_AT = 24
_CACHED_FILES = 64


class AnchorResolver:
    """Serves one update, once its files are stored."""

    def __init__(
        self,
        reader: Reader,
        text_of: Callable[[str], str | None],
        progress: Callable[[str, int, int], None],
    ) -> None:
        self._reader, self._text_of, self._progress = reader, text_of, progress
        self._table = FingerprintTable(reader.connection)
        self._lines_of = lru_cache(_CACHED_FILES)(self._read_lines)

    def follow(self, anchor: Anchor) -> AnchorState:
        if is_folder(anchor.subject):
            return follow_folder(anchor, self._digests)
        if (subject := anchors.subject_of(anchor)) is None:
            node = self._reader.node(anchor.subject)
            if node is None or not node.is_code:
                return AnchorState(anchor.subject, ORPHANED, None)
            # A fingerprint that cannot be checked vouches for nothing.
            state = FRESH if anchor.fingerprint in ("", anchors.BY_ID) else CHANGED
            return AnchorState(anchor.subject, state, anchor.subject)
        found = anchors.in_place(subject, self._overloads(subject))
        found = (
            found or self._renamed(subject) or anchors.elsewhere(subject, self._lookalikes(subject))
        )
        current = found.node.id if found else None
        return AnchorState(subject.id, anchors.state_of(subject, found), current)

    @cached_property
    def _digests(self) -> dict[str, bytes]:
        return FileTable(self._reader.connection).digests()

    def _overloads(self, subject: Subject) -> list[Candidate]:
        found = []
        for block in self._reader.blocks_in(group_of(subject.id)):
            nodes, wanted = self._reader.nodes_of(block), without_ordinals(subject.id)
            places = [at for at, node in enumerate(nodes) if without_ordinals(node.id) == wanted]
            if places and nodes[0].is_code and (fingerprints := self._fingerprints(block)):
                for at in places:
                    theirs = Fingerprint(
                        fingerprints.digests[at],
                        fingerprints.sketches[at],
                        fingerprints.headers[at],
                    )
                    found.append(Candidate(nodes[at], likeness(subject.fingerprint, theirs)))
        return found

    def _renamed(self, subject: Subject) -> Candidate | None:
        for block in self._reader.blocks_in(group_of(subject.id)) if subject.slot else ():
            nodes = self._reader.nodes_of(block)
            for at, node in enumerate(nodes):
                if anchors.slot_of(nodes, at) == subject.slot:
                    return anchors.renamed(subject, Candidate(node, self._likeness(subject, node)))
        return None

    def _lookalikes(self, subject: Subject) -> list[Candidate]:
        everything, addresses, sketches = self._everything
        alike = (sketches == np.frombuffer(subject.fingerprint.sketch.encode(), np.uint8)).sum(
            axis=1
        )
        alike[(addresses[:, 1] == 0) != subject.id.startswith("file:")] = 0
        close = np.flatnonzero(alike >= _WORTH_A_LOOK)
        order: list[int] = close[np.argsort(-alike[close], kind="stable")].tolist()
        namesakes = [at for at in order if subject.is_named(everything.labels[at])]
        chosen = dict.fromkeys(order[:_MOST_LOOKED_AT] + namesakes[:_MOST_LOOKED_AT])
        nodes = [self._reader.nodes_of(block)[at] for block, at in addresses[list(chosen)].tolist()]
        return [Candidate(node, self._likeness(subject, node)) for node in nodes]

    def _likeness(self, subject: Subject, node: Node) -> int:
        """A rename may leave the old name in the body, or take one that was already there."""
        if (lines := self._lines_of(node.path or "")) is None:
            return 0
        former = "" if subject.is_named(node.label) else subject.label
        alike = likeness(subject.fingerprint, anchors.fingerprint_of(node, lines, former))
        if alike < SAME and former and node.type == "symbol":
            text = anchors.text_in(node, lines)
            undone = fingerprint(text.replace(node.label, former, 1), former)
            alike = max(alike, likeness(subject.fingerprint, undone))
        return alike

    @cached_property
    def _everything(self) -> tuple[NodeFingerprints, Array, Array]:
        """Each node in the order of paths and lines: fingerprints, block and place, sketch."""
        every, addresses = NodeFingerprints([], [], [], []), []
        blocks = FileTable(self._reader.connection).blocks()
        for done, block in enumerate(blocks.values(), 1):
            if (fingerprints := self._table.get(block)) is None:
                fingerprints = self._fingerprints(block)
                self._progress("Following notes", done, len(blocks))
            if fingerprints:
                every.labels += fingerprints.labels
                every.sketches += fingerprints.sketches
                addresses += [(block, at) for at in range(len(fingerprints.labels))]
        sketches = np.frombuffer("".join(every.sketches).encode(), np.uint8)
        return every, np.array(addresses, int).reshape(-1, 2), sketches.reshape(-1, SKETCH_SIZE)

    def _fingerprints(self, block: int) -> NodeFingerprints | None:
        """None for a file that changed during this update, which the next one will see."""
        if fingerprints := self._table.get(block):
            return fingerprints
        nodes = self._reader.nodes_of(block)
        if (lines := self._lines_of(nodes[0].path or "")) is None:
            return None
        found = [anchors.fingerprint_of(node, lines) for node in nodes]
        labels = [node.label for node in nodes]
        digests, sketches, headers, *_ = map(list, zip(*found, strict=True))
        fingerprints = NodeFingerprints(labels, digests, sketches, headers)
        self._table.put(block, fingerprints)
        return fingerprints

    def _read_lines(self, path: str) -> list[str] | None:
        text = self._text_of(path)
        return None if text is None else text.split("\n")
