"""The comment that holds what Theus knows of a note: `<!-- theus:1 {"id":"..."} -->`.

Invariant: a value that is not being changed keeps its bytes, and nothing in a note's text or
values can open or close such a comment.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import msgspec

from theus.memory.notes import Anchor

VERSION = 1
PROVENANCE = ("time", "author", "commit", "program")
KNOWN_KEYS = frozenset(("id", "pinned", "anchors", *PROVENANCE))

_OPENING = re.compile(r"<!--[ \t]*theus:([0-9]{1,9})[ \t]")
_CLOSING = "-->"
_LOOKALIKE = re.compile(r"(<!--[ \t]*theus)(\\*:)")
_ESCAPED_LOOKALIKE = re.compile(r"(<!--[ \t]*theus)\\(\\*:)")
_UNSAFE = re.compile("(?<=-)-|[\x7f-\x9f\u2028\u2029]")
_MAX_ID_LENGTH = 128
_MAX_NESTING = 32


class Comment(NamedTuple):
    start: int
    end: int
    version: int
    body: str
    # None if the body is not a JSON object.
    values: dict[str, Any] | None


def find_comment(line: str) -> Comment | None:
    """The last of Theus's comments in `line`."""
    if "theus:" not in line or not (openings := list(_OPENING.finditer(line))):
        return None
    opening = openings[-1]
    if (closing := line.find(_CLOSING, opening.end())) < 0:
        return None
    body, end = line[opening.end() : closing], closing + len(_CLOSING)
    values = json_object(body)
    # In mid-line, what does not parse is somebody writing about the format.
    if values is None and line[end:].strip():
        return None
    return Comment(opening.start(), end, int(opening[1]), body, values)


def json_object(text: str) -> dict[str, Any] | None:
    try:
        values = msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    return values if _is_shallow(values, _MAX_NESTING) else None


def write_comment(changes: Mapping[str, Any], old: Comment | None = None) -> str:
    """`old` with `changes`, in which None removes a key."""
    values: dict[str, Any] = {}
    if old:
        values |= msgspec.json.decode(old.body, type=dict[str, msgspec.Raw])
    values = {key: value for key, value in {**values, **changes}.items() if value is not None}
    # These characters occur only inside JSON's strings, where an escape means the same.
    body = _UNSAFE.sub(
        lambda found: f"\\u{ord(found[0]):04x}", msgspec.json.encode(values).decode()
    )
    return f"<!-- theus:{VERSION} {body} {_CLOSING}"


def escape_text(text: str) -> str:
    return _LOOKALIKE.sub(r"\1\\\2", text)


def unescape_text(text: str) -> str:
    return _ESCAPED_LOOKALIKE.sub(r"\1\2", text) if "<!--" in text else text


def is_id(value: object) -> bool:
    return (
        isinstance(value, str)
        and 0 < len(value) <= _MAX_ID_LENGTH
        and value.isprintable()
        and value == value.strip()
    )


def read_anchors(value: object) -> tuple[Anchor, ...]:
    items = value if isinstance(value, list) else []
    return tuple(
        Anchor(
            item["subject"],
            item["fingerprint"],
            {key: extra for key, extra in item.items() if key not in ("subject", "fingerprint")},
        )
        for item in filter(_is_anchor, items)
    )


def anchor_values(anchors: Iterable[Anchor], old: object = None) -> list[Any] | None:
    """`anchors` for a comment, with whatever this release cannot read in the `old` value."""
    items = old if isinstance(old, list) else []
    extras = {anchor.subject: anchor.extra for anchor in read_anchors(items)}
    written = [
        {"subject": anchor.subject, "fingerprint": anchor.fingerprint}
        | extras.get(anchor.subject, {})
        | anchor.extra
        for anchor in anchors
    ]
    return [*written, *(item for item in items if not _is_anchor(item))] or None


def _is_anchor(item: Any) -> bool:
    return isinstance(item, dict) and all(
        isinstance(item.get(key), str) for key in ("subject", "fingerprint")
    )


def _is_shallow(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_is_shallow(item, levels - 1) for item in inner)
