"""A clone's team notes name their subjects from the clone, and a folder of clones from its root."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from theus.memory.notes import Anchor

_PLACED = re.compile(r"(?:symbol|file|folder):")
_SCOPED = re.compile(r"entity:(?:route|model|command):")


def from_root(anchors: Iterable[Anchor], clone: str) -> tuple[Anchor, ...]:
    return (
        tuple(replace(each, subject=_outer(each.subject, clone)) for each in anchors)
        if clone
        else tuple(anchors)
    )


def from_clone(anchors: Iterable[Anchor], clone: str) -> list[Anchor]:
    return (
        [replace(each, subject=_inner(each.subject, clone)) for each in anchors]
        if clone
        else list(anchors)
    )


def clone_of_all(anchors: Iterable[Anchor], clones: Iterable[str]) -> str:
    """The clone that holds every subject, or ""."""
    subjects = [anchor.subject for anchor in anchors]
    return next((c for c in clones if subjects and all(_is_in(s, c) for s in subjects)), "")


def _is_in(subject: str, clone: str) -> bool:
    return subject != (inner := _inner(subject, clone)) and ":../" not in inner


def _outer(subject: str, clone: str) -> str:
    if kind := _PLACED.match(subject):
        path = subject[kind.end() :].removeprefix("./")
        return kind[0] + (path.removeprefix("../") if path.startswith("../") else clone + path)
    name, at, scope = subject.rpartition("@")
    if _SCOPED.match(subject):
        return f"{name}@{clone}{scope}" if at else f"{subject}@{clone[:-1]}"
    return subject


def _inner(subject: str, clone: str) -> str:
    if kind := _PLACED.match(subject):
        path = subject[kind.end() :]
        return kind[0] + (path[len(clone) :] or "./" if path.startswith(clone) else f"../{path}")
    if _SCOPED.match(subject):
        return subject.removesuffix(f"@{clone[:-1]}").replace(f"@{clone}", "@")
    return subject
