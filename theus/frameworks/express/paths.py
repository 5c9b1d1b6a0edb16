"""The paths of Express 4 and 5, which NestJS and Hono share."""

import re
from itertools import count

from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.paths import placeholder, respelled, without_last_slash
from theus.entities.shapes import items_of
from theus.entities.source import Code
from theus.languages.readers import text_of

_VARIABLE = re.compile(r":(\w+)(\((?:[^()]|\([^()]{0,80}\)){0,200}\))?([*+])?|\*(\w*)|\(\.\*\)")
_OPTIONAL = re.compile(r"\{([^{}]*)\}|([/.]?:\w+(?:\([^()]{0,200}\))?)\?")
# As in Hono's `:id{[0-9]+}`. Express's optional parts start with a slash or a dot.
_CONSTRAINT = re.compile(r"(:\w+)\{(?!/|\.[\w:])((?:[^{}]|\{[\d,]*\})*)\}")
_GROUP = re.compile(r"\((?:[^()]|\([^()]{0,80}\)){0,200}\)")
_PLAIN = re.compile(r"(?:[\w-]|\\[/.-]|\{\d+\*?\})+")
_RESTS = ("(*)", "(.*)", "(.+)")
_MAX_VARIANTS = 16


def paths_of(file: Code, given: Node | None) -> list[Text]:
    """Each path of a list, with and without its optional parts."""
    if given is None:
        return [()]
    value = file.value(given)
    paths: list[Text] = []
    for item in items_of(value) if value and value.type == "array" else [given]:
        if pattern := (file.value(item) or item).child_by_field_name("pattern"):
            paths += _of_regex(text_of(pattern))
        else:
            text = respelled(file.string(item), _CONSTRAINT, _unconstrained)
            paths += [respelled(each, _VARIABLE, _spell) for each in _variants(text)]
    return list(map(without_last_slash, paths))


def _of_regex(pattern: str) -> list[Text]:
    """One of plain text and groups, which Express numbers. Any other has no spelling as a path."""
    if not pattern.startswith("^") or "(?:" in _GROUP.sub(lambda found: found[0][:3], pattern):
        return []
    numbers = map(str, count())
    plain = pattern[1:].removesuffix("$").removesuffix("\\/?")
    plain = _GROUP.sub(lambda found: placeholder(next(numbers), is_rest=found[0] in _RESTS), plain)
    return [(plain.replace("\\", ""),)] if _PLAIN.fullmatch(plain) else []


def _unconstrained(found: re.Match[str]) -> str:
    return found[1] + "+" * (found[2] in (".*", ".+"))


def _spell(found: re.Match[str]) -> str:
    is_rest = not found[1] or bool(found[3]) or found[2] in _RESTS
    return placeholder(found[1] or found[4] or "rest", is_rest=is_rest)


def _variants(text: Text) -> list[Text]:
    done: list[Text] = []
    waiting = [text]
    for _ in range(2 * _MAX_VARIANTS):
        if not waiting:
            break
        text = waiting.pop()
        for at, piece in enumerate(text):
            if isinstance(piece, str) and (found := _OPTIONAL.search(piece)):
                before, after = piece[: found.start()], piece[found.end() :]
                waiting += [
                    (*text[:at], before + part + after, *text[at + 1 :])
                    for part in ("", found[1] or found[2] or "")
                ]
                break
        else:
            done.append(text)
    return done
