"""Take a purged note's words out of the other files that Theus keeps beside the notes.

Invariant: only those words change. A note that the user wrote is never edited, whatever it quotes.
"""

import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from theus.config.files import atomic_write, remove_leftovers
from theus.memory.disk import read_file, writing
from theus.memory.draft import Draft
from theus.memory.notes import NoteFile
from theus.memory.parsing import parse_entries
from theus.memory.places import LOG, is_markdown
from theus.memory.sessions.folder import sessions_locked
from theus.text.decoding import decode

MARK = "[purged]"
_CARRIED = re.compile(r"\.carried-\d+$")
# A shorter text, such as "yes", would take unrelated words with it.
_LEAST_INSIDE = 8
# The values that hold what was said. A transcript's role and time stay.
_SPOKEN = ("content", "summary", "topic")


def purge_traces(folders: Collection[str], texts: Collection[str]) -> None:
    """`folders` are those of projects. Transcripts, summaries and old copies are rewritten."""
    erase = partial(_pattern(texts).sub, MARK)
    with sessions_locked(), writing():
        for path in (each for folder in folders for each in _files_in(folder)):
            name, data = _CARRIED.sub("", os.path.basename(path)), read_file(path) or b""
            if name.endswith(".meta.json"):
                new = _in_json(data, erase, indent=2)
            elif name.endswith(".jsonl") or name == "shell_history":
                lines = (decode(data).encode() if b"\0" in data[:4] else data).splitlines(True)
                erased = [_in_json(line, erase) for line in lines]
                new = data if erased == lines else b"".join(erased)
            elif is_markdown(name) and (LOG in path.split(os.sep)[-2:] or _CARRIED.search(path)):
                new = _in_notes(path, data, erase)
            else:
                continue
            if new != data:
                with atomic_write(os.path.realpath(path), durable=True) as file:
                    file.write(new)


def _pattern(texts: Collection[str]) -> re.Pattern[str]:
    """It takes any spacing, and a sentence without its last stop."""
    choices = []
    for text in sorted(texts, key=len, reverse=True):
        words = r"\s+".join(map(re.escape, (text.rstrip(".!") or text).split()))
        choices.append(words if len(text) >= _LEAST_INSIDE else rf"\A{words}[.!]?\Z")
    return re.compile("|".join(choices), re.IGNORECASE)


def _files_in(top: str) -> Iterator[str]:
    for folder, _, names in os.walk(top):
        remove_leftovers(folder)
        yield from (os.path.join(folder, name) for name in names)


def _in_json(data: bytes, erase: Callable[[str], str], indent: int | None = None) -> bytes:
    with suppress(ValueError, RecursionError):
        old: Any = json.loads(data)
        new = erase(old) if isinstance(old, str) else old
        if isinstance(old, dict):
            new = old | {key: erase(old[key]) for key in _SPOKEN if isinstance(old.get(key), str)}
        written = json.dumps(new, ensure_ascii=False, indent=indent)
        return data if new == old else written.encode(errors="backslashreplace") + b"\n"
    # A line that was cut off.
    return erase(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _in_notes(path: str, data: bytes, erase: Callable[[str], str]) -> bytes:
    draft = Draft(path, data)
    for _, block, _ in parse_entries(decode(data), NoteFile(path, "", "project", "note")):
        if (text := erase(block.text)).rstrip(".!") == MARK:
            draft.remove(block)
        elif text != block.text:
            draft.replace(block, text, {})
    return draft.data() if draft.rewrites else data
