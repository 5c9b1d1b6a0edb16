"""Match a URL against the paths of routes.

In a path, `{name}` is a segment or a part of one, `{name*}` any number of segments, and `{?}` a
prefix that is not known. In a URL, `UNKNOWN` is a piece that is not known.

Invariant: a match costs by the URL's length and the routes that fit it, not by the table's size.
"""

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

UNKNOWN = "\0"
_ANY = "ANY"
PLACEHOLDER = re.compile(r"\{[^{}/]*\}")
_ORIGIN = re.compile(r"(?:[a-zA-Z\0]+:)?//([^/?#]*)")
_QUERY = re.compile(r"[?#]")
_INSIDE = re.compile(
    r"[\w\0-]*|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|host\.docker\.internal"
    r"|.*\.(?:localhost|svc|svc\.cluster\.local)"
)
_MAX_SEGMENTS = 64
# How well a route's segment fits: the higher, the more specific.
_REST, _PREFIX, _SEGMENT, _PART, _LITERAL, _END = "012345"


def split_origin(url: str) -> tuple[str | None, str]:
    """The host, which is None if the URL names none, and the path without query or fragment."""
    origin = _ORIGIN.match(url)
    path = _QUERY.split(url[origin.end() if origin else 0 :], maxsplit=1)[0]
    if origin is None:
        return None, path
    host = origin[1].rpartition("@")[2].lower()
    return host[: host.find("]") + 1] or host.partition(":")[0], path


def is_inside(host: str) -> bool:
    """Whether a host may be served by the repository: this machine, or a service's bare name."""
    return _INSIDE.fullmatch(host) is not None


def has_literal(path: str) -> bool:
    """Whether a route's path or a URL's spells out anything but slashes."""
    return bool(PLACEHOLDER.sub("", path).strip("/" + UNKNOWN))


class _Branch(Generic[T]):
    __slots__ = ("gaps", "literals", "parts", "routes", "wild")

    def __init__(self) -> None:
        # How many pieces on the way here take any number of segments, and so perhaps none.
        self.gaps = 0
        self.literals: dict[str, _Branch[T]] = {}
        # By the literal pieces around the placeholders of a segment.
        self.parts: dict[tuple[str, ...], _Branch[T]] = {}
        self.wild: dict[str, _Branch[T]] = {}
        # The order of adding, the method, whether the path ends in a slash, and the value.
        self.routes: list[tuple[int, str, bool, T]] = []

    def grown(self, segments: Iterable[str]) -> "_Branch[T]":
        branch, gaps = self, 0
        for segment in segments:
            if "{" not in segment or len(pieces := tuple(PLACEHOLDER.split(segment))) == 1:
                branch = _child(branch.literals, segment)
            elif any(pieces):
                branch = _child(branch.parts, pieces)
                if segment.endswith("*}"):
                    branch = _child(branch.wild, _REST)
            elif segment == "{?}":
                branch = _child(branch.wild, _PREFIX)
            else:
                branch = _child(branch.wild, _REST if segment.endswith("*}") else _SEGMENT)
            gaps += segment == "{?}" or segment.endswith("*}")
        branch.gaps = gaps
        return branch


_Key = TypeVar("_Key")


def _child(children: dict[_Key, _Branch[T]], key: _Key) -> _Branch[T]:
    return children.get(key) or children.setdefault(key, _Branch())


class RouteTable(Generic[T]):
    """Results come in the order in which they were added."""

    def __init__(self) -> None:
        self._root: _Branch[T] = _Branch()
        self._added: list[tuple[list[str], tuple[int, str, bool, T]]] = []
        self._endings: _Branch[T] | None = None

    def add(self, method: str, path: str, value: T) -> None:
        # With nothing spelled out after its unknown piece, a route would take every URL.
        if "{?}" in path and not has_literal(path.rpartition("{?}")[2]):
            return
        segments = _segments(path)
        route = len(self._added), method.upper(), path.endswith("/"), value
        self._root.grown(segments).routes.append(route)
        self._added.append((segments, route))
        self._endings = None

    def match(self, method: str, url: str) -> list[T]:
        """The most specific routes. The host of an absolute URL is not looked at."""
        return _best(self._root, method.upper(), url)

    def match_ending(self, method: str, url: str) -> list[T]:
        """As `match`, for a URL under an unknown base. Its first segment must be a literal's."""
        if self._endings is None:
            self._endings = _Branch()
            for segments, route in self._added:
                for start, segment in enumerate(segments[:_MAX_SEGMENTS]):
                    if "{" not in segment:
                        self._endings.grown(segments[start:]).routes.append(route)
        return _best(self._endings, method.upper(), url)


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]


def _best(root: _Branch[T], method: str, url: str) -> list[T]:
    path = split_origin(url)[1]
    segments, has_slash = _segments(path), path.endswith("/")
    if len(segments) > _MAX_SEGMENTS:
        return []
    found = [
        ((fit, -branch.gaps, agreement, has_slash == ends_in_slash), order, value)
        for branch, fit in _reached(root, segments).items()
        for order, served, ends_in_slash, value in branch.routes
        if (agreement := _agreement(method, served))
    ]
    best = max((rank for rank, _, _ in found), default=None)
    chosen = {order: value for rank, order, value in found if rank == best}
    return [chosen[order] for order in sorted(chosen)]


def _agreement(asked: str, served: str) -> int:
    if asked in (served, _ANY):
        return 3
    return 2 if (asked, served) == ("HEAD", "GET") else int(served == _ANY)


def _reached(root: _Branch[T], segments: list[str]) -> dict[_Branch[T], str]:
    """Each branch that the segments lead to, with its best fit: a mark for each segment."""
    here: dict[_Branch[T], str] = {root: ""}
    # The branches that take any number of segments.
    greedy: dict[_Branch[T], str] = {}
    for count, segment in enumerate(segments, 1):
        _skip_greedy(here, greedy)
        # An unknown piece after the last word is taken for a query.
        word = segment.rstrip(UNKNOWN) if count == len(segments) else segment
        after: dict[_Branch[T], str] = {}
        for branch, fit in here.items():
            steps = [
                (branch.literals.get(word), _LITERAL),
                (branch.wild.get(_SEGMENT), _SEGMENT),
                (branch if branch in greedy else None, greedy.get(branch, "")),
                *((child, _PART) for pieces, child in branch.parts.items() if _fits(pieces, word)),
            ]
            for child, mark in steps:
                if child:
                    after[child] = max(after.get(child, ""), fit + mark)
        here = after
    here = {branch: fit + (_REST if branch in greedy else _END) for branch, fit in here.items()}
    for branch, fit in list(here.items()):
        while rest := branch.wild.get(_REST):
            here[rest] = max(here.get(rest, ""), fit[:-1] + _REST)
            branch = rest
    return here


def _skip_greedy(here: dict[_Branch[T], str], greedy: dict[_Branch[T], str]) -> None:
    queue = list(here)
    for branch in queue:
        for mark in (_REST, _PREFIX):
            if (child := branch.wild.get(mark)) and (
                child not in here or here[child] < here[branch]
            ):
                here[child], greedy[child] = here[branch], mark
                queue.append(child)


def _fits(pieces: tuple[str, ...], segment: str) -> bool:
    first, *middle, last = pieces
    if not segment.startswith(first):
        return False
    at = len(first)
    for piece in middle:
        if (at := segment.find(piece, at)) < 0:
            return False
        at += len(piece)
    return segment[at:].endswith(last)
