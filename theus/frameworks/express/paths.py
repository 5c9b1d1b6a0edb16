"""The paths of Express 4 and 5, which NestJS shares."""

import re

from tree_sitter import Node

from theus.entities.clues import Text
from theus.entities.routes.paths import placeholder, respelled
from theus.entities.shapes import items_of
from theus.entities.source import Code

_VARIABLE = re.compile(r":(\w+)(\((?:[^()]|\([^()]{0,80}\)){0,200}\))?([*+])?|\*(\w*)|\(\.\*\)")
_OPTIONAL = re.compile(r"\{([^{}]*)\}|([/.]?:\w+(?:\([^()]{0,200}\))?)\?")
_RESTS = ("(*)", "(.*)", "(.+)")
_MAX_VARIANTS = 16


def paths_of(file: Code, given: Node | None) -> list[Text]:
    """Each path of a list, with and without its optional parts. Regular expressions give none."""
    if given is None:
        return [()]
    value = file.value(given)
    is_list = value is not None and value.type == "array"
    return [
        _trimmed(respelled(variant, _VARIABLE, _spell))
        for item in (items_of(value) if is_list else [given])
        if (file.value(item) or item).type != "regex"
        for variant in _variants(file.string(item))
    ]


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


def _trimmed(text: Text) -> Text:
    """A last slash makes no difference to Express."""
    return (*text[:-1], text[-1].rstrip("/")) if text and isinstance(text[-1], str) else text
