"""One spelling for the paths of every framework."""

import re
from collections.abc import Callable

from theus.entities.facts import Text

_SLASHES = re.compile("//+")


def joined(*parts: str) -> str:
    """A trailing slash is kept, since many frameworks tell `/a/` from `/a`."""
    return _SLASHES.sub("/", "/" + "/".join(filter(None, parts)))


def respelled(text: Text, pattern: re.Pattern[str], spell: Callable[[re.Match[str]], str]) -> Text:
    """Rewrite a framework's own placeholders in the literal pieces."""
    return tuple(pattern.sub(spell, piece) if isinstance(piece, str) else piece for piece in text)


def placeholder(name: str, *, is_rest: bool = False) -> str:
    """One segment, or with `is_rest` any number of them."""
    return f"{{{name}*}}" if is_rest else f"{{{name}}}"


def spell_converter(found: re.Match[str]) -> str:
    """For a variable with the groups `name` and `kind`, where the kind `path` takes the rest."""
    return placeholder(found["name"], is_rest=found["kind"] == "path")


def without_last_slash(text: Text) -> Text:
    """For a framework to which it makes no difference."""
    return (*text[:-1], text[-1].rstrip("/")) if text and isinstance(text[-1], str) else text


def without_lone_slash(text: Text) -> Text:
    """For a framework that serves the `/` of a mounted router at its bare prefix."""
    return ("",) if text == ("/",) else text
