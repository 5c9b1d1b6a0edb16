"""List the note files for a client, and page through one.

Invariant: a path from a client is never opened. It only picks among the visible files.
"""

import os

from theus.errors import TheusError
from theus.memory.notes import NoteFile
from theus.notes.files import VisibleFiles
from theus.render.budget import CUT, GO_ON
from theus.text.terminal import counted, printable
from theus.text.tokens import estimate_tokens


def file_rows(visible: VisibleFiles) -> list[str]:
    return [
        f"{file.place}  {file.scope}, {counted(visible.count(file), 'note')}"
        # A vault may have thousands of pages, which must not crowd out the others.
        for file in sorted(visible.readable, key=lambda file: file.scope == "vault")
    ]


def file_page(visible: VisibleFiles, path: str, first: int, budget: int) -> str:
    """The file's lines from `first`, as many as fit, and where to go on."""
    file = _named(visible, path)
    if not (text := visible.text(file)):
        return f"{file.place} is empty.\n"
    lines = [f"{line}\n" for line in printable(text).removesuffix("\n").split("\n")]
    if first > len(lines):
        raise TheusError(f"{file.place} has {counted(len(lines), 'line')}. Lower line.")
    return _within(lines, first, budget)


def _named(visible: VisibleFiles, path: str) -> NoteFile:
    """By its listed name, by the full path that `context` gives, or by its bare name."""
    files = [file for file in visible.found if path in (file.place, file.path)]
    files = files or [file for file in visible.found if path == os.path.basename(file.path)]
    if len(files) > 1:
        places = ", ".join(file.place for file in files[:10])
        raise TheusError(f"{len(files)} memory files have that name. Pick one: {places}")
    if not files:
        raise TheusError(
            f"{path!r:.200} is not a note file in this project's memory folders. "
            "Call read_memory_file without path to list them."
        )
    if files[0] not in visible.readable:
        raise TheusError(
            f"{files[0].place} links out of the memory folders, so it is not read whole. "
            "memory_search finds its notes."
        )
    return files[0]


def _within(lines: list[str], first: int, budget: int) -> str:
    def rest_from(number: int) -> str:
        return f"{CUT}: {GO_ON} line={number} (of {len(lines)}).\n"

    spent, end = 0, first - 1
    room = budget - estimate_tokens(rest_from(len(lines)))
    for number, line in enumerate(lines[first - 1 :], start=first):
        spent += estimate_tokens(line)
        if spent > budget:
            break
        end = number if spent <= room else end
    else:
        return "".join(lines[first - 1 :])
    if end < first:
        needed = estimate_tokens(lines[end]) + budget - room
        raise TheusError(f"A budget of {budget} does not hold line {first}. Raise it to {needed}.")
    return "".join(lines[first - 1 : end]) + rest_from(end + 1)
