"""Reduce a stretch of text to a hash that survives reformatting, and a sketch of what it is like.

Invariant: only the text and the names to ignore decide the result. Fingerprints live in note
files, so any change to what is computed here needs a new `SCHEME`.
"""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SCHEME = "t1"
SKETCH_SIZE = 48
# Likeness counts the places where two sketches agree. This is for texts that are the same.
SAME = SKETCH_SIZE + 1

_LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_."
_AS_LETTERS = _LETTERS * 4
# Line continuations, and the backslashes that one style of quote needs and the other does not.
_LAYOUT = re.compile(r"""\\(?=['"]|[ \t]*\n)""")
_TOKEN = re.compile(r"""\w+|=>|[^\s'";]""")
_OWN_NAME = "\0"
_CLOSERS = frozenset(")]}>")
_BEFORE_WRAPPED = frozenset({"=", "=>", "return", "if", "elif", "while", "assert", "in"})
_AFTER_WRAPPED = frozenset({")", "]", "}", ",", ":", "#", "@", ""})
_SHINGLES_AT_ONCE = 1 << 14


class Fingerprint(NamedTuple):
    digest: str
    sketch: str
    # A hash of the two tokens around the name, which tells a class from its only method.
    header: str
    # How many different words the text has, besides its name, and how many tokens in all.
    words: int = 0
    tokens: int = 0


def fingerprint(text: str, name: str = "", former: Collection[str] = ()) -> Fingerprint:
    """`name` is ignored wherever it stands, and so is each `former` name."""
    tokens = _tokens(text)
    for each in (name, *former):
        tokens = _without_name(tokens, _TOKEN.findall(each))
    distinct = set(tokens)
    words = sum(token[0].isalnum() or token[0] == "_" for token in distinct)
    at = tokens.index(_OWN_NAME) if _OWN_NAME in distinct else None
    header = [] if at is None else tokens[max(at - 1, 0) : at + 2]
    digest = short_hash(" ".join(tokens), 12)
    return Fingerprint(digest, _sketch(tokens), short_hash(" ".join(header), 2), words, len(tokens))


def short_hash(text: str, digits: int) -> str:
    return xxh3_64_hexdigest(text.encode())[:digits]


def likeness(one: Fingerprint, other: Fingerprint) -> int:
    """From 0 to `SAME`."""
    if one.digest == other.digest:
        return SAME
    return sum(map(str.__eq__, one.sketch, other.sketch)) if one.header == other.header else 0


def _tokens(text: str) -> list[str]:
    """Words and signs, less the commas and parentheses that formatters add and remove."""
    tokens: list[str] = _TOKEN.findall(_LAYOUT.sub("", text) if "\\" in text else text)
    tokens.append("")
    opened: list[int] = []
    dropped = set()
    for at, token in enumerate(tokens):
        if token == "(":
            opened.append(at)
        elif token == ",":
            if tokens[at + 1] in _CLOSERS or not tokens[at + 1]:
                dropped.add(at)
        elif token == ")" and opened and _only_wraps(tokens, start := opened.pop(), at):
            dropped.update((start, at))
    return [token for at, token in enumerate(tokens[:-1]) if at not in dropped]


def _only_wraps(tokens: list[str], start: int, end: int) -> bool:
    after = tokens[end + 1]
    if after == "=>":
        return end - start == 2
    is_whole = after in _AFTER_WRAPPED or after[0].isalpha() or after[0] == "_"
    return is_whole and end - start > 1 and tokens[start - 1] in _BEFORE_WRAPPED


def _without_name(tokens: list[str], name: list[str]) -> list[str]:
    if len(name) == 1:
        return [_OWN_NAME if token == name[0] else token for token in tokens]
    # A name of several words, such as a heading, goes where it first stands.
    for at, token in enumerate(tokens if name else ()):
        if token == name[0] and tokens[at : at + len(name)] == name:
            return [*tokens[:at], _OWN_NAME, *tokens[at + len(name) :]]
    return tokens


def _sketch(tokens: list[str]) -> str:
    """MinHash over runs of three tokens, six bits to a hash."""
    import numpy as np

    hashes = np.array([1, *map(_hash, tokens), 2, 3], np.uint64)
    factors = _factors()
    shingles = hashes[:-2] * factors[0] ^ hashes[1:-1] * factors[1] ^ hashes[2:]
    least = [
        (shingles[start : start + _SHINGLES_AT_ONCE, None] * factors).min(axis=0)
        for start in range(0, len(shingles), _SHINGLES_AT_ONCE)
    ]
    sketch = (np.minimum.reduce(least) >> np.uint64(24)).astype(np.uint8)
    return bytes(sketch.tobytes()).translate(_AS_LETTERS).decode()


@lru_cache(maxsize=1 << 16)
def _hash(token: str) -> int:
    return xxh3_64_intdigest(token.encode())


@cache
def _factors() -> "NDArray[np.uint64]":
    import numpy as np

    return np.array([_hash(f"{SCHEME} {place}") | 1 for place in range(SKETCH_SIZE)], np.uint64)
