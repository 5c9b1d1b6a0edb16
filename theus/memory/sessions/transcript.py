"""Read a transcript, and add to it.

Invariant: a transcript is only appended to. A line that cannot be read stays, and costs no other.
"""

import os
from collections.abc import Sequence

import msgspec

from theus.memory.sessions.records import Turn
from theus.text.decoding import decode

_TURN = msgspec.json.Decoder(Turn)
# By how the first turn starts, if an editor has saved the file as UTF-16.
_WIDE = {
    b"\xff\xfe": "utf-16-le",
    b"{\0": "utf-16-le",
    b"\xfe\xff": "utf-16-be",
    b"\0{": "utf-16-be",
}


def read_turns(path: str) -> tuple[list[Turn], list[int]]:
    """The turns, and the numbers of the lines that hold none."""
    with open(path, "rb") as file:
        data = file.read()
    if encoding := _WIDE.get(data[:2]):
        data = decode(data, encoding).encode()
    turns, damaged = [], []
    # Each line is decoded alone: half a character must not change how the others are read.
    for number, line in enumerate(data.splitlines(), 1):
        if turn := _turn(line) or _turn(decode(line).strip()):
            turns.append(turn)
        elif decode(line).strip():
            damaged.append(number)
    return turns, damaged


def append_turns(path: str, turns: Sequence[Turn]) -> None:
    append_lines(path, [msgspec.json.encode(turn).decode() for turn in turns])


def append_lines(path: str, lines: Sequence[str]) -> None:
    """Start on a new line, whatever a killed writer left. Hold the sessions' lock."""
    with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.seek(0)
        encoding = _WIDE.get(file.read(2), "utf-8")
        newline = "\n".encode(encoding)
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - len(newline)))
        gap = b"" if file.read() in (b"", newline) else b"\0" * (size % len(newline)) + newline
        file.write(gap + "".join(f"{line}\n" for line in lines).encode(encoding))
        file.flush()
        os.fsync(file.fileno())


def _turn(line: bytes | str) -> Turn | None:
    try:
        return _TURN.decode(line)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
