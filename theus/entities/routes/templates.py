"""Paths that are written as templates: `/{id:int}/{page?}/{*rest}`, or `/a(/b)`."""

import re

from theus.entities.facts import HOLE
from theus.entities.routes.paths import placeholder

_VARIABLE = re.compile(r"(\\?\$)?\{(\**)([\w.-]+)((?:[^{}]|\{\{?[^{}]*\}\}?){0,200}?)\}")
_STARS = re.compile(r"(?<=/)\*\*?")
_OPTIONAL = re.compile(r"\([^()]*\)")
_MAX_SPELLINGS, _MAX_LENGTH = 16, 1000


def spellings(template: str) -> list[str]:
    """Without constraints; and once more without each optional variable at its end."""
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
