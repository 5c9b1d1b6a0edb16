"""Anchor a note to a node, with the code that resembles it taken into account.

Invariant: only a few files are read, however large the repository is.
"""

import math
import re
from collections.abc import Callable, Iterator

import numpy as np

from theus.errors import TheusError
from theus.graph.spans import nodes_beside
from theus.indexing.folder_anchors import folder_anchor
from theus.memory.anchors import anchor_for, fingerprint_of, slot_of, text_in
from theus.memory.fingerprints import Fingerprint
from theus.memory.notes import Anchor
from theus.model.graph import Node
from theus.model.ids import is_folder
from theus.store.files import FileTable
from theus.store.lookup import labelled
from theus.store.postings.index import SearchIndex
from theus.store.reader import Reader
from theus.text.terms import term, words

_WORD = re.compile(r"\w+")
_MOST_WORDS = 300
# A twin has at least this share of the subject's words.
_SHARED_WORDS = 0.5
_MOST_FILES = 24


def anchor_in(
    reader: Reader,
    node: Node,
    text_of: Callable[[str], str | None],
    index: SearchIndex | None = None,
) -> Anchor:
    """`text_of` gives a file's indexed text by its path, or None if it has changed since."""
    if not node.is_code:
        raise TheusError(f"{node.id} is a note or a file of notes. Name a symbol, file or entity.")
    if is_folder(node.id):
        return folder_anchor(node.id, FileTable(reader.connection).digests())
    if node.type == "entity":
        return anchor_for(node, "")
    if (text := text_of(node.path or "")) is None:
        raise TheusError(f"{node.path} has changed since it was indexed. Run `theus index` first.")
    index = index or SearchIndex(reader.connection)
    own = text_in(node, text.split("\n"))
    beside = nodes_beside(reader, node)
    suspects = {each.id: each for each in (*labelled(reader, index, node.label), *beside)}
    for block in _blocks_with_words(index, node, own):
        suspects |= {each.id: each for each in reader.nodes_of(block)}
    others = _prints(node, own, list(suspects.values()), text_of)
    return anchor_for(node, text, others, slot_of(beside, beside.index(node)))


def _blocks_with_words(index: SearchIndex, node: Node, text: str) -> list[int]:
    """The files that have the most of the text's words, those with them in one symbol first."""
    by_block, by_node = np.zeros(len(index.firsts)), np.zeros(index.size)
    for word in sorted(set(words(text)) - set(words(node.label)))[:_MOST_WORDS]:
        documents = index.matches(term(word)).documents
        blocks = np.unique(index.block_of[documents])
        rarity = math.log(1 + len(index.firsts) / (1 + len(blocks)))
        by_block[blocks] += rarity
        by_node[documents] += rarity
    scores = by_block + np.maximum.reduceat(by_node, index.firsts)
    scores[by_block < _SHARED_WORDS * by_block.max()] = 0
    by_head = np.zeros(index.size)
    by_head[index.firsts] = scores
    return [index.address(head)[0] for head in index.best(by_head, _MOST_FILES)]


def _prints(
    subject: Node, own: str, suspects: list[Node], text_of: Callable[[str], str | None]
) -> Iterator[tuple[Node, Fingerprint]]:
    own_words = set(_WORD.findall(own)) - {subject.label}
    by_path: dict[str, list[Node]] = {}
    for node in suspects:
        if node.type == subject.type and node.path and node.is_code:
            by_path.setdefault(node.path, []).append(node)
    for path, nodes in by_path.items():
        if (text := text_of(path)) is not None:
            lines = text.split("\n")
            for node in nodes:
                shared = own_words.intersection(_WORD.findall(text_in(node, lines)))
                if node.label == subject.label or len(shared) >= _SHARED_WORDS * len(own_words):
                    yield node, fingerprint_of(node, lines, subject.label)
