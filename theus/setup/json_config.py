"""Add and remove a server in JSON that may have comments and trailing commas.

Invariant: adding inserts one run of text and moves nothing else.
"""

import json
import re
from typing import Any, NamedTuple

from theus.text.jsonc import COMMENT, TRAILING_COMMA

EMPTY = "{}\n"

_BETWEEN = re.compile(r"[\s,:]*")
_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)


class _Member(NamedTuple):
    start: int
    value: int
    end: int


def parse(text: str) -> Any:
    """Raises `ValueError`."""
    return json.loads(_blanked(TRAILING_COMMA, plain)) if (plain := _plain(text)).strip() else {}


def with_server(text: str, key: str, name: str, entry: dict[str, Any]) -> str:
    if not (plain := _plain(text)).strip():
        return text + "\n" * bool(text) + json.dumps({key: {name: entry}}, indent=2) + "\n"
    brace, unit = plain.index("{"), found[0] if (found := _INDENT.search(plain)) else "  "
    if servers := _members(plain, brace).get(key):
        brace, depth = servers.value, 1
    else:
        name, entry, depth = key, {name: entry}, 0
    member = f"\n{json.dumps(name)}: {json.dumps(entry, indent=unit)}"
    added = member.replace("\n", "\n" + unit * (depth + 1))
    if _members(plain, brace):
        added += ","
    elif "\n" not in plain[brace : plain.index("}", brace)]:
        added += "\n" + unit * depth
    return text[: brace + 1] + added + text[brace + 1 :]


def without_server(text: str, key: str, name: str) -> str:
    plain = _plain(text)
    member = _members(plain, _members(plain, plain.index("{"))[key].value)[name]
    before, after = plain[: member.start].rstrip(), plain[member.end :].lstrip()
    if after.startswith(","):
        comma = len(plain) - len(after)
        text = text[:comma] + text[comma + 1 :]
    head = text[: member.start].rstrip(" \t")
    rest = text[member.end :]
    # The line before may end in a comment, which must not take in what follows.
    if rest.lstrip(" \t").startswith("\n"):
        head = head.removesuffix("\n")
    if not after.startswith(",") and before.endswith(","):
        head = head[: len(before) - 1] + head[len(before) :]
    return head + rest


def _plain(text: str) -> str:
    return _blanked(COMMENT, text)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Each match as spaces, so that all else keeps its place. Strings and open comments stay."""
    return pattern.sub(
        lambda found: found[0] if found.lastindex else re.sub(r"[^\n]", " ", found[0]), text
    )


def _members(plain: str, brace: int) -> dict[str, _Member]:
    plain, decoder, members = _blanked(TRAILING_COMMA, plain), json.JSONDecoder(), {}

    def following(at: int) -> int:
        between = _BETWEEN.match(plain, at)
        return between.end() if between else at

    start = following(brace + 1)
    while plain[start] != "}":
        key, end = decoder.raw_decode(plain, start)
        end = decoder.raw_decode(plain, value := following(end))[1]
        members[key], start = _Member(start, value, end), following(end)
    return members
