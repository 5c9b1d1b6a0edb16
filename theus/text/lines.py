"""Turn positions in a text into line numbers, without counting from its start each time."""

import re
from bisect import bisect_left
from collections.abc import Callable

_JSON_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"?')


def line_finder(text: str) -> Callable[[int], int]:
    """Gives the line of a position, from 1."""
    ends = [found.start() for found in re.finditer("\n", text)]
    return lambda position: bisect_left(ends, position) + 1


def string_lines(text: str, start: int) -> dict[str, int]:
    """The first line of each string of a JSON text, from the string that opens at `start`."""
    line_at, lines = line_finder(text), dict[str, int]()
    for found in _JSON_STRING.finditer(text, start):
        lines.setdefault(found[1].replace("\\/", "/"), line_at(found.start()))
    return lines
