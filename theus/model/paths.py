"""The one form that a repository path takes inside Theus.

Invariant: a path is relative to the root, uses `/`, and is valid Unicode, since SQLite and
JSON take nothing else. A byte that is not UTF-8 is carried as a private-use character.
"""

import re

_CARRIER_BASE = 0x10FF00
_SURROGATE_BASE = 0xDC00
_CARRIERS = re.compile("[\U0010ff80-\U0010ffff]")
_NEEDS_CARRIER = re.compile("[\udc80-\udcff\U0010ff80-\U0010ffff]")


def from_disk(name: str) -> str:
    """The inner form of a path as `os` gives it."""
    return name if name.isascii() else _NEEDS_CARRIER.sub(_carry, name)


def to_disk(path: str) -> str:
    """The path as `os` takes it."""
    if path.isascii():
        return path
    return _CARRIERS.sub(lambda found: chr(_SURROGATE_BASE + _byte(found)), path)


def shown(path: str) -> str:
    """The path as users see it, with each undecodable byte as `%XX`."""
    if path.isascii():
        return path
    return _CARRIERS.sub(lambda found: f"%{_byte(found):02X}", path)


def _carry(found: re.Match[str]) -> str:
    return "".join(chr(_CARRIER_BASE + b) for b in found[0].encode("utf-8", "surrogateescape"))


def _byte(found: re.Match[str]) -> int:
    return ord(found[0]) - _CARRIER_BASE
