"""Every line of the repository that holds a text.

Invariant: a line that `git grep` finds is among them, or its file is among the skipped.
"""

from collections.abc import Sequence
from typing import NamedTuple

from theus.model.paths import shown
from theus.search.filters import is_under
from theus.source.scanning import lines_with, pattern_of, scan, tracked_paths
from theus.store.files import FileTable
from theus.workspace import OpenIndex


class Occurrences(NamedTuple):
    # By a file's block: how often the text is on each line.
    lines: dict[int, dict[int, int]]
    skipped: list[str]


def occurrences_of(
    index: OpenIndex, text: str, globs: Sequence[str], *, whole_word: bool
) -> Occurrences:
    def is_wanted(path: str) -> bool:
        return not globs or any(is_under(shown(path), glob) for glob in globs)

    table, pattern = FileTable(index.reader.connection), pattern_of(text, whole_word=whole_word)
    blocks, tracked = table.blocks(), tracked_paths(index.tree_root, text) or {}
    recoded = list(filter(is_wanted, table.recoded()))
    paths = [p for p in {*table.stamps(), *tracked} if tracked.get(p, True) and is_wanted(p)]
    found: dict[int, dict[int, int]] = {}
    skipped = [] if tracked else list(filter(is_wanted, index.skipped_folders()))
    for path, lines in scan(index.tree_root, paths, text, pattern):
        if lines and path in blocks:
            found[blocks[path]] = lines
        else:
            skipped.append(path)
    for path in recoded:
        if lines := lines_with(pattern, index.text_of(shown(path)) or ""):
            found[blocks[path]] = found.get(blocks[path], {}) | lines
    return Occurrences(found, sorted(map(shown, skipped)))
