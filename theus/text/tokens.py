"""Estimate how many tokens an LLM sees in a text, without a tokenizer's vocabulary.

Invariant: the estimate of a text is the sum over its lines, so the costs of blocks add up.
The weights were fitted to stay just above both cl100k_base and o200k_base.
"""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise

_MARK = r"[!-/:-@\[-`{-~]"
# Costs are in hundredths of a token, for each match.
_PATTERN_COSTS = [
    (re.compile(pattern), cost)
    for pattern, cost in (
        ("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", 100),
        ("[a-z]{8}", 26),
        ("[A-Z]{2}", 4),
        ("[A-Z]{8}", 77),
        # Few English words end so, and the words of other languages take more tokens.
        ("[a-z]{2}[aiou](?![a-z])", 58),
        ("[0-9]{1,3}", 144),
        (" [0-9]", 100),
        (f"{_MARK}+", 69),
        (_MARK, 5),
        (f"{_MARK}{{4}}", 245),
        (r" {2,16}|\t{1,8}|[\x00-\x08\n-\x1f\x7f]", 100),
    )
]

# A word tends to split between two letters that are seldom neighbours, as in a hash or a key.
# Each entry is a letter and those that commonly follow it in code and English.
_FOLLOWERS = """
    a:bcdgilmnprstuvxy b:aejloruy c:aehiklorstu d:adeijlosuy e:acdefglmnpqrstvwxy f:aefilmortu
    g:ehinosu h:aeiort i:abcdefglmnoprstvz j:aes k:ei l:adefilostuy m:abdeimopstu n:acdefginostuv
    o:abcdfgiklmnoprstuvw p:aeiloprstuy q:u r:acdegilmnorstuvy s:acehikoprstuy t:acdehiloprstuwy
    u:abcdefilmnprstvx v:aeio w:aehir x:cpt y:opt z:e
"""
_COMMON_PAIRS = frozenset((entry[0], after) for entry in _FOLLOWERS.split() for after in entry[2:])
_RARE_PAIR_COST = 86
_LETTERS = re.compile("[a-z]{2,}")

# The cost of each character from this code point on. Rare scripts cost a token a byte.
_SCRIPT_STARTS, _SCRIPT_COSTS = zip(
    (0x0000, 0),
    (0x0080, 212),
    (0x0400, 80),  # Cyrillic
    (0x0460, 212),
    (0x0800, 300),
    (0x3000, 110),  # CJK punctuation and kana
    (0x3100, 300),
    (0x4E00, 170),  # Han
    (0xA000, 300),
    (0xAC00, 170),  # Hangul
    (0xD7B0, 300),
    (0x10000, 400),
    strict=True,
)
_LINES = re.compile(r"[^\n]*\n|[^\n]+")


def estimate_tokens(text: str) -> int:
    return sum(map(_line_tokens, _LINES.findall(text)))


@lru_cache(maxsize=4096)
def _line_tokens(line: str) -> int:
    cost = sum(len(pattern.findall(line)) * each for pattern, each in _PATTERN_COSTS)
    for word in _LETTERS.findall(line.lower()):
        cost += _RARE_PAIR_COST * sum(pair not in _COMMON_PAIRS for pair in pairwise(word))
    if not line.isascii():
        cost += sum(_SCRIPT_COSTS[bisect_right(_SCRIPT_STARTS, ord(c)) - 1] for c in line)
    return -(-cost // 100)
