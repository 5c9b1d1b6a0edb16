"""Seeded inputs for the property tests.

To try other seeds, set THEUS_TEST_SEEDS to a range: `THEUS_TEST_SEEDS=1-200 pytest ...`.
"""

import os
import random
import re

import pytest

from theus.source.reading import source_from_bytes

_FIRST, _, _LAST = os.environ.get("THEUS_TEST_SEEDS", "0").partition("-")
seeded = pytest.mark.parametrize("seed", range(int(_FIRST), int(_LAST or _FIRST) + 1))

MARKS = [*"\"'`\\/()[]{}<>#$%&*,.:;=?@|!~- \t\n", "é", "漢", "😀", "\x0c", "\x85", "\u2028", "²"]
_TOKEN = re.compile(r"""\w+|"[^"\n]*"|'[^'\n]*'|\s+|.""")
_VALUES = ['""', "''", "[]", "{}", "()", "0", "null", "None", "x", '"\\ud800"', "9" * 5000]


def chances(seed, count):
    """A generator of its own for each case."""
    return (random.Random(f"{seed} {case}") for case in range(count))


def noise(chance, pieces=(), most=14):
    return "".join(chance.choices([*MARKS, *pieces, *pieces], k=chance.randrange(most)))


def mutated(chance, text):
    """The text as it may be in mid-edit: tokens dropped, repeated, swapped or cut off."""
    tokens = _TOKEN.findall(text) or [""]
    for _ in range(chance.randint(1, 2 + len(tokens) // 40)):
        at, other = chance.randrange(len(tokens)), chance.randrange(len(tokens))
        stretch = "".join(tokens[other : other + chance.randint(1, 6)])
        tokens[at] = chance.choice(
            ["", tokens[other], stretch, tokens[at] + chance.choice(MARKS), chance.choice(_VALUES)]
        )
    return "".join(tokens[: chance.randrange(len(tokens))] if chance.random() < 0.1 else tokens)


def resaved(chance, text):
    """The text's bytes with another editor's line ends and encoding."""
    return text.replace("\n", "\r\n").encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def text_of(path, data):
    """What the parsers are given of a file, or None if it is skipped."""
    return source_from_bytes(path, data, 1 << 21).text
