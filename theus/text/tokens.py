"""Estimate how many tokens an LLM sees in a text, without a tokenizer's vocabulary.

Invariant: the estimate of a text is the sum over its lines, so the costs of blocks add up.
The weights were fitted to stay just above both cl100k_base and o200k_base.
"""

import re
from functools import lru_cache
from itertools import pairwise

from theus.text.characters import character_cost

_MARK = r"[!-/:-@\[-`{-~]"
# Costs are in hundredths of a token, for each match.
_PATTERN_COSTS = [
    (re.compile(pattern), cost)
    for pattern, cost in (
        ("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", 100),
        ("[a-z]{8}", 29),
        ("[a-z]{12}", 222),
        ("[A-Z]{8}", 105),
        # Few English words end so or have accents, and other languages' words take more tokens.
        ("[a-z]{2}[aiou](?![a-z])", 95),
        (r"[\xc0-\u024f]", 134),
        ("[0-9]{1,3}", 101),
        (" [0-9]", 100),
        (rf"(?<= ){_MARK}+|{_MARK}{{2,}}|{_MARK}(?![A-Za-z])", 97),
        # One mark often joins the word after it.
        (rf"(?<! )(?<!{_MARK}){_MARK}(?=[A-Za-z])", 51),
        (f"{_MARK}{{3}}", 43),
        (f"{_MARK}{{5}}", 264),
        # A line feed joins the marks before it.
        (rf" {{2,16}}|\t{{1,8}}|(?<!{_MARK})(?<!…)\n|[\x00-\x08\x0b-\x1f\x7f]", 100),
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
_RARE_PAIR_COST = 94
_LETTERS = re.compile("[a-z]{2,}")

# The hundredths that make a token: fewer than 100, which leaves a margin over the fit.
_TOKEN = 97
_LINES = re.compile(r"[^\n]*\n|[^\n]+")


def estimate_tokens(text: str) -> int:
    return sum(map(_line_tokens, _LINES.findall(text)))


@lru_cache(maxsize=4096)
def _line_tokens(line: str) -> int:
    cost = sum(len(pattern.findall(line)) * each for pattern, each in _PATTERN_COSTS)
    for word in _LETTERS.findall(line.lower()):
        cost += _RARE_PAIR_COST * sum(pair not in _COMMON_PAIRS for pair in pairwise(word))
    if not line.isascii():
        cost += sum(map(character_cost, line))
    return -(-cost // _TOKEN)
