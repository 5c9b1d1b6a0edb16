"""Arithmetic on repository paths, for module rules.

Invariant: no result leads out of the root, whatever an import or a manifest says.
"""

from collections.abc import Iterator
from itertools import takewhile
from operator import eq


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def child(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def upward(folder: str) -> Iterator[str]:
    """This folder and each one above it, ending with the root."""
    while folder:
        yield folder
        folder = parent(folder)
    yield ""


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def shared_depth(one: str, other: str) -> int:
    """How many leading parts two paths have in common."""
    return sum(takewhile(bool, map(eq, one.split("/"), other.split("/"))))


def joined(folder: str, written: str) -> str | None:
    """Where a path written in `folder` leads. None if it is absolute or leaves the root."""
    written = written.replace("\\", "/")
    if written.startswith("/"):
        return None
    parts = folder.split("/") if folder else []
    for part in written.split("/"):
        if part == "..":
            if not parts:
                return None
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)
