"""Read TOML at a cost that is linear in its length."""

import re
import tomllib
from typing import Any

# tomllib's time and memory are quadratic in the parts of a dotted key.
_MAX_KEY_PARTS = 100
_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_PART}\.){{{_MAX_KEY_PARTS}}}", re.MULTILINE)


def read_toml(text: str) -> dict[str, Any]:
    """Raises ValueError."""
    text = text.removeprefix("\ufeff")
    if _LONG_KEY.search(text):
        raise ValueError(f"a key has more than {_MAX_KEY_PARTS} parts")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
