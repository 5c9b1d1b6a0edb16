"""Estimate how many tokens an LLM sees in a text, without loading a tokenizer.

Invariant: the estimate of a text is the sum over its lines, so the costs of blocks add up.

A line is cut into words as byte-pair tokenizers cut it. A word that is one token under both
cl100k_base and o200k_base counts as one; any other is spelled from the longest such tokens, at a
surcharge that keeps the estimate above both. `benchmarks/token_filter.py` writes the Bloom filter
that says which they are.
"""

import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from xxhash import xxh3_64_intdigest

from theus.text.characters import character_cost

FILTER_PATH = os.path.join(os.path.dirname(__file__), "tokens.bloom")
FILTER_BITS, LONGEST_TOKEN = 20, 24
# In hundredths of a token: a word, each further token of it, and the space before a foreign one.
_FIRST, _FURTHER, _SPACE = 103, 130, 20
# Rounding each line up would waste half a token on it.
_ROUNDING = 70
# A longer token is sought past this many misses. More would find the filter's false hits.
_MOST_MISSES = 2

_WORDS = re.compile(
    r"[^\nA-Za-z0-9\x80-\U0010ffff]?(?:[A-Z]{0,64}[a-z]{1,64}|[A-Z]{1,64})|[0-9]{1,3}"
    r"| ?[^\x00-\x7f]+"
    r"| ?[^\sA-Za-z0-9\x80-\U0010ffff]{1,64}\n?|\s{0,64}\n|\s{1,64}(?!\S)|\s",
    re.ASCII,
)
_LINES = re.compile(r"[^\n]*\n|[^\n]+")


def estimate_tokens(text: str) -> int:
    return sum(map(line_tokens, _LINES.findall(text)))


@lru_cache(maxsize=8192)
def line_tokens(line: str) -> int:
    return (sum(map(_word_cost, _WORDS.findall(line))) + _ROUNDING) // 100


def filter_bits(token: bytes) -> Iterator[int]:
    number = xxh3_64_intdigest(token)
    return (number >> shift & (1 << FILTER_BITS) - 1 for shift in (0, 21, 42))


@lru_cache(maxsize=16384)
def _word_cost(word: str) -> int:
    if not word.isascii():
        return sum(map(character_cost, word.lstrip(" "))) + _SPACE
    rest, further = word.encode(), 0
    while len(rest) > LONGEST_TOKEN or (rest[1:] and not _is_token(rest)):
        size = known = 1
        while size - known <= _MOST_MISSES and (size := size + 1) < len(rest):
            known = size if _is_token(rest[:size]) else known
        rest, further = rest[known:], further + 1
    return _FIRST + further * _FURTHER


def _is_token(text: bytes) -> bool:
    bits = _filter()
    return all(bits[bit >> 3] >> (bit & 7) & 1 for bit in filter_bits(text))


@cache
def _filter() -> bytes:
    with open(FILTER_PATH, "rb") as file:
        return file.read()
