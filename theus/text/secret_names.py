"""Judge from a setting's name, and the words of its value, whether that is a secret.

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
# Words that make a name that of an action, a message or a part of a screen.
_ABOUT = _set(
    "set get reset forgot forgotten change changed update show hide toggle clear enter invalid"
    " missing wrong incorrect expired require error errors err msg label btn button input on"
)
# Before `key`, these as often mean that of a map.
_OF_MAPS = _set("user client app account admin root db database redis mail email shared auth")
_SAMPLE = _set("my super very")
_IDENTIFIER = re.compile(r"[@\[]?[A-Za-z_./:\] -]+")
_SMALL_WORDS = _set("a an the is are be to of at in or not must your you for with please has")


@lru_cache(maxsize=4096)
def strength_of(name: str, in_config: bool) -> Strength:
    words = _words(name)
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
        is_constant = name.isupper() and words[-2:-1] not in ([], ["public"], ["primary"])
        return Strength.MAYBE if (in_config or is_constant) and len(words) > 1 else Strength.NONE
    if in_config and last not in _DESCRIPTIVE and any(w.endswith(_SURE_ENDINGS) for w in words):
        return Strength.MAYBE
    return Strength.NONE


def names_something(name: str, value: str) -> bool:
    """Whether a value that is made of words is the name of a field, an action or a header."""
    own, said = _words(name), _words(value)
    if _ABOUT.intersection(own[:1] + own[-3:]) or (own[-1] == "key" and _OF_MAPS & {*own[-2:]}):
        return True
    is_identifier = _IDENTIFIER.fullmatch(value) and len(said) > 1
    repeats = own[1:] and "".join(own) in "".join(said) and not _SAMPLE.intersection(said)
    is_slot = own[-1] in ("key", "token") and (
        said[:1] == ["x"] or (name.isupper() and "." in value)
    )
    return bool(is_identifier and (repeats or is_slot))


def is_sentence(value: str) -> bool:
    """A passphrase has neither a capital nor the small words of a message."""
    said = _words(value)
    is_about_one = any(hint in word for word in said for hint in HINTS)
    is_foreign = not value.isascii() and not any(map(str.isdigit, value))
    small = len(_SMALL_WORDS.intersection(said))
    return is_foreign or small > 1 or (value[0].isupper() and (is_about_one or small > 0))


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(text[:200])]
