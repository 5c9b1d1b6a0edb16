"""Find the lines that hold a text, in the files' own bytes.

Invariant: it finds every line that `git grep` does. It gives numbers alone, so it leaks no secret.
"""

import os
import re
from collections.abc import Iterable, Iterator

from theus.model.paths import from_disk, to_disk
from theus.source.disk import read_bytes
from theus.source.git import GitUnavailableError, run_git

_MOST_BYTES = 256 << 20
# As git tells a binary file.
_HEAD_BYTES = 8000


def pattern_of(text: str, *, whole_word: bool) -> re.Pattern[str]:
    """As in git, only ASCII letters, digits and `_` make a word."""
    # The text comes first, so that the search can skip ahead to it.
    bounds = rf"(?<!\w{re.escape(text)})(?!\w)" if whole_word else ""
    return re.compile(re.escape(text) + bounds, re.ASCII)


def lines_with(pattern: re.Pattern[str], text: str) -> dict[int, int]:
    """How often it is found on each line that has it."""
    counts: dict[int, int] = {}
    line, counted = 1, 0
    for found in pattern.finditer(text):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        counts[line] = counts.get(line, 0) + 1
    return counts


def scan(
    root: str, paths: Iterable[str], text: str, pattern: re.Pattern[str]
) -> Iterator[tuple[str, dict[int, int] | None]]:
    """Each text file with such lines. A file that cannot be read comes with None."""
    needle, folders = _needle(text), set[str]()
    for path in paths:
        try:
            data = read_bytes(root, to_disk(path), _MOST_BYTES, folders)
        except OSError:
            if _is_plain_file(f"{root}/{to_disk(path)}"):
                yield path, None
            continue
        if data is None:
            yield path, None
        elif needle not in data or b"\0" in data[:_HEAD_BYTES]:
            continue
        elif lines := lines_with(pattern, data.decode(errors="replace")):
            yield path, lines


def tracked_paths(root: str, text: str) -> dict[str, bool] | None:
    """The files that git tracks, and whether each may hold the text. None if git does not answer.

    Git reads them several times faster than Python does.
    """
    try:
        listed = run_git(root, "ls-files", "-z", "-v")
        search = ("grep", "-lzaF", "--no-color", "--no-full-name", "--no-textconv", "-f", "-")
        found = run_git(root, *search, "--no-recurse-submodules", stdin=_needle(text))
    except GitUnavailableError:
        return None
    if listed.code:
        return None
    holders, is_searched = set(_entries(found.output)), found.code < 2 and not found.errors
    # Any flag but H marks a file that git does not read from the work tree.
    return {
        entry[2:]: not is_searched or entry[0] != "H" or entry[2:] in holders
        for entry in _entries(listed.output)
    }


def _entries(output: bytes) -> list[str]:
    return list(map(from_disk, os.fsdecode(output).split("\0")[:-1]))


def _needle(text: str) -> bytes:
    return text.encode(errors="replace")


def _is_plain_file(location: str) -> bool:
    return os.path.isfile(location) and not os.path.islink(location)
