"""One spelling for the paths of every framework."""

import re
from collections.abc import Callable

from theus.entities.facts import HOLE, Text

_SLASHES = re.compile("//+")
_VARIABLE = re.compile(r"(\\?\$)?\{(\**)([\w.-]+)((?:[^{}]|\{\{?[^{}]*\}\}?){0,200}?)\}")
_STARS = re.compile(r"(?<=/)\*\*?")
_OPTIONAL = re.compile(r"\([^()]*\)")
_MAX_SPELLINGS, _MAX_LENGTH = 16, 1000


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


def spellings(template: str) -> list[str]:
    """`/{id:int}/{page?}` without constraints; and again without each optional last variable."""
    optional: list[str] = []

    def spell(found: re.Match[str]) -> str:
        is_setting, stars, name, rule = found.groups()
        if is_setting:
            return rule[1:] if rule.startswith(":") else HOLE
        spelled = placeholder(name, is_rest=bool(stars))
        if rule.endswith("?") or rule.startswith("="):
            optional.append(f"/{spelled}")
        return spelled

    path = _VARIABLE.sub(spell, template[:_MAX_LENGTH]).replace("//", "/")
    paths = [_STARS.sub(lambda stars: placeholder("path", is_rest=stars[0] == "**"), path)]
    while optional and paths[-1].endswith(optional[-1]):
        paths.append(paths[-1].removesuffix(optional.pop()) or "/")
    return paths


def with_and_without(path: str) -> list[str]:
    """Each way to read a path whose optional parts stand in parentheses, the longest first."""
    paths = [path[:_MAX_LENGTH]]
    while _OPTIONAL.search(paths[0]):
        taken = []
        for each in paths:
            found = _OPTIONAL.search(each)
            choices = (found[0][1:-1], "") if found else ()
            taken += [each.replace(found[0], c, 1) for c in choices] if found else [each]
        paths = list(dict.fromkeys(taken))[:_MAX_SPELLINGS]
    return paths
