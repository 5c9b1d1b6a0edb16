"""Node ids. They are built here alone, and lose nothing: two things never share one."""

import re
from collections import Counter

from theus.model.paths import shown

_ORDINAL = re.compile(r"~\d+(?=\.|$)")


def file_id(path: str) -> str:
    return f"file:{_escape(path)}"


def symbol_prefix(path: str) -> str:
    return f"symbol:{_escape(path)}::"


def symbol_id(path: str, key: str) -> str:
    """`key` is the qualified name within the file, with `~2` on a second of that name."""
    return symbol_prefix(path) + key.replace("%", "%25")


def entity_id(kind: str, name: str) -> str:
    return f"entity:{kind}:{_escape(name)}"


def memory_id(note_id: str) -> str:
    return f"memory:{_escape(note_id)}"


class Keys:
    """Hands out the keys of one file's symbols: a name, then `name~2`, `name~3` and so on."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def take(self, name: str, *, numbered: bool = False) -> str:
        """`numbered` leaves the plain key to a later namesake."""
        key = name
        while key in self._taken or (numbered and key == name):
            self._repeats[name] += 1
            key = f"{name}~{self._repeats[name] + 1}"
        self._taken.add(key)
        return key


def without_ordinals(node_id: str) -> str:
    """A symbol's id with no `~2` in it. Namesakes share this."""
    head, mark, key = node_id.rpartition("::")
    return head + mark + _ORDINAL.sub("", key) if mark and "~" in key else node_id


def _escape(text: str) -> str:
    return shown(text.replace("%", "%25"))


def folder_id(path: str) -> str:
    """No graph has such a node. The root's `path` is empty."""
    return f"folder:{path or '.'}/"


def is_folder(node_id: str) -> bool:
    return node_id.startswith("folder:")
