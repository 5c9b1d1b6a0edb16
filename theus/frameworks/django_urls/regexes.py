"""Spell a URL pattern, or a regular expression, as a path with placeholders."""

import re

from theus.entities.facts import Text
from theus.entities.routes.paths import placeholder, respelled, spell_converter

_VARIABLE = re.compile(r"<(?:(?P<kind>\w+):)?(?P<name>\w+)>")
_TOKEN = re.compile(
    r"(?P<open>\((?:\?P<(?P<name>\w+)>|\?(?P<mode><?[=!]|[a-zA-Z]*:?))?)"
    r"|(?P<atom>\[\^?(?:\\.|[^\]\\]){0,200}\]|\\.|.)(?P<count>[*+?]\??|\{[\d,]+\})?",
    re.DOTALL,
)
_CROSSES_SLASHES = re.compile(r"(?<!\\)\.[*+]|(?<!\^)/")
_NEGATED = re.compile(r"\[\^[^\]]{0,200}\]")
# While a pattern is read, a character from here on stands for a ref.
_FIRST_REF = 0xF0000
_MAX_LENGTH = 2000


def from_route(text: Text) -> Text:
    return respelled(text, _VARIABLE, spell_converter)


def from_regex(text: Text) -> Text:
    refs = {chr(_FIRST_REF + at): piece for at, piece in enumerate(text) if isinstance(piece, int)}
    whole = "".join(p if isinstance(p, str) else chr(_FIRST_REF + at) for at, p in enumerate(text))
    pieces = re.split("([\U000f0000-\U000fffff])", _spelled(whole[:_MAX_LENGTH]))
    return tuple(refs.get(piece, piece) for piece in pieces if piece)


def _spelled(regex: str) -> str:
    # For each open group: the token that opened it, and the path that came before it.
    groups: list[tuple[re.Match[str], str]] = []
    path = ""
    for token in _TOKEN.finditer(regex):
        if token["open"]:
            groups.append((token, path))
            path = ""
        elif token["atom"] == ")" and groups:
            opening, before = groups.pop()
            path = before + _group(opening, regex[opening.end() : token.start()], path)
        else:
            piece = _atom(token["atom"], token["count"])
            path += "" if piece.startswith("{") and path.endswith(piece) else piece
    return path


def _group(opening: re.Match[str], inside: str, path: str) -> str:
    mode = opening["mode"]
    if mode is not None and not mode.endswith(":"):
        return ""
    if not opening["name"] and ("(?P<" in inside or mode) and "|" not in path:
        return path
    is_rest = bool(_CROSSES_SLASHES.search(_NEGATED.sub("", inside)))
    return placeholder(opening["name"] or "arg", is_rest=is_rest)


def _atom(atom: str, count: str | None) -> str:
    if atom in ("^", "$", r"\A", r"\Z", r"\b"):
        return ""
    # A dot alone is nearly always meant as itself.
    is_repeated = count not in (None, "?")
    if (atom == "." and is_repeated) or atom[0] == "[" or atom in (r"\d", r"\w", r"\S"):
        return placeholder("arg", is_rest=atom == ".")
    return atom[-1]
