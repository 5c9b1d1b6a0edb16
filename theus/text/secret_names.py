"""Judge from a setting's name whether its value is a secret.

Invariant: whole words decide, so `password_file`, `tokenizer` and `primary_key` name no secret.
"""

import re
from enum import IntEnum
from functools import lru_cache

HINTS = ("pass", "pwd", "secret", "token", "key", "auth", "credential")
"""Each name of a secret holds one of these."""


class Strength(IntEnum):
    NONE = 0
    MAYBE = 1  # The value must look like a secret too.
    SURE = 2


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SURE_ENDINGS = (
    *("password", "passwd", "passphrase", "secret", "requirepass"),
    *("apikey", "secretkey", "accesskey", "privatekey", "authtoken", "accesstoken", "apitoken"),
)
_AMBIGUOUS = _set("token pass pwd auth authorization credential credentials")
# Words that make the `key`, `token` or `pass` after them a secret.
_QUALIFIERS = _set(
    "api secret private access signing encryption master license auth app client account refresh"
    " bearer bot oauth jwt hmac github gitlab slack stripe openai npm deploy webhook admin"
    " db database mysql redis smtp mail email ftp proxy root user subscription shared"
)
# Words that may follow a secret's name and leave it one.
_VARIANTS = _set(
    "value base b hex hash data prod production dev staging test live default old new v local"
)
# Words that make a setting one about a secret.
_DESCRIPTIVE = _set(
    "file path dir url uri name names id ref length len size type field label title text message"
    " error help hint placeholder prompt policy pattern regex enabled required timeout ttl days"
    " expiry reset env var header algorithm encoder encryption authentication validators manager"
)


@lru_cache(maxsize=4096)
def strength_of(name: str, in_config: bool) -> Strength:
    words = [word.lower() for word in _WORDS.findall(name)]
    while words and words[-1] in _VARIANTS:
        words.pop()
    if not words:
        return Strength.NONE
    last = words[-1]
    is_qualified = len(words) > 1 and words[-2] in _QUALIFIERS
    if last.endswith(_SURE_ENDINGS) or (is_qualified and last in ("key", "token", "pass", "pwd")):
        return Strength.SURE
    if last in _AMBIGUOUS:
        return Strength.SURE if in_config and last in ("token", "pass", "pwd") else Strength.MAYBE
    if last == "key":
        return Strength.MAYBE if in_config and len(words) > 1 else Strength.NONE
    if in_config and last not in _DESCRIPTIVE and any(w.endswith(_SURE_ENDINGS) for w in words):
        return Strength.MAYBE
    return Strength.NONE
