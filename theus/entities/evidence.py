"""The clues of all files, and which objects each thing may hold.

Invariant: every answer comes in an order that paths and lines decide, so that an update gives
what a rebuild does.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar, cast

from msgspec import Struct
from msgspec.msgpack import decode

from theus.entities.clues import HOLE, At, Flow, Made, Manifest, Text, sort_name
from theus.languages.registry import file_kind, language_named
from theus.model.clues import Target, Testimony
from theus.model.ids import file_id, symbol_id

_Clue = TypeVar("_Clue", bound=Struct)
_Made = TypeVar("_Made", bound=Made)
# A helper that is handed every router of a large repository says nothing about any of them.
_MAX_HELD = 32


class Witness:
    """One file."""

    def __init__(self, path: str, language: str | None, testimony: Testimony) -> None:
        self.path, self.language = path, language
        self.sorts, self.targets = testimony.sorts, testimony.targets

    @cached_property
    def is_test(self) -> bool:
        return file_kind(self.path, language_named(self.language or "")) == "test"

    def __getitem__(self, ref: int) -> Target:
        return self.targets[ref]

    def text(self, text: Text) -> str:
        """With constants filled in, and `HOLE` for the rest."""
        pieces = (p if isinstance(p, str) else self.targets[p].literal for p in text)
        return "".join(HOLE if piece is None else piece for piece in pieces)

    def node(self, at: At) -> str:
        """The id of the symbol, or else the file, that a clue is in."""
        return symbol_id(self.path, at.source) if at.source else file_id(self.path)


class Found(NamedTuple, Generic[_Clue]):
    file: Witness
    clue: _Clue


class Evidence:
    def __init__(self, witnesses: Iterable[Witness]) -> None:
        self._witnesses = sorted(witnesses, key=lambda witness: witness.path)
        self._decoded: dict[type, list[Found[Struct]]] = {}
        self._held: dict[type, dict[str, list[int]]] = {}

    def each(self, sort: type[_Clue]) -> list[Found[_Clue]]:
        """All clues of exactly this class."""
        if sort not in self._decoded:
            name = sort_name(sort)
            self._decoded[sort] = [
                Found(witness, clue)
                for witness in self._witnesses
                if name in witness.sorts
                for clue in decode(witness.sorts[name], type=list[sort])  # type: ignore[valid-type]
            ]
        return cast(list[Found[_Clue]], self._decoded[sort])

    def held(self, sort: type[_Made], target: Target) -> list[int]:
        """The objects that a target may hold, as positions in `each(sort)`."""
        if sort not in self._held:
            self._held[sort] = self._spread(sort)
        return self._held[sort].get(target.thing, [])

    def objects(self, sort: type[_Made], target: Target) -> list[Found[_Made]]:
        return [self.each(sort)[position] for position in self.held(sort, target)]

    def scope(self, path: str) -> str:
        """The folder of the nearest manifest, which is "" for the root."""
        return next(self._projects_around(path), "")

    def uses_package(self, path: str, package: str) -> bool:
        """Whether a manifest above the file asks for `<ecosystem>/<name>`."""
        return any(package in self._packages[folder] for folder in self._projects_around(path))

    def _projects_around(self, path: str) -> Iterator[str]:
        while path:
            path = posixpath.dirname(path)
            if path in self._packages:
                yield path

    @cached_property
    def _packages(self) -> dict[str, set[str]]:
        packages: dict[str, set[str]] = defaultdict(set)
        for file, manifest in self.each(Manifest):
            packages[posixpath.dirname(file.path)].update(manifest.packages)
        return dict(packages)

    @cached_property
    def _sinks(self) -> dict[str, dict[str, None]]:
        sinks: dict[str, dict[str, None]] = defaultdict(dict)
        for file, flow in self.each(Flow):
            if file[flow.source].thing and file[flow.sink].thing:
                sinks[file[flow.source].thing][file[flow.sink].thing] = None
        for witness in self._witnesses:
            for target in witness.targets:
                for source in target.sources:
                    sinks[source][target.thing] = None
        return dict(sinks)

    @cached_property
    def _overriding(self) -> list[Target]:
        return [each for witness in self._witnesses for each in witness.targets if each.bases]

    def _spread(self, sort: type[_Made]) -> dict[str, list[int]]:
        held: dict[str, list[int]] = {}
        for position, (file, made) in enumerate(self.each(sort)):
            self._hand_on(held, file[made.ref].thing, position)
        # Where an interface is handed several, which implementation gets which is not known.
        for target in self._overriding:
            for base in target.bases:
                given = [p for p in held.get(base, ()) if not self.each(sort)[p].clue.is_stand_in()]
                if len(given) == 1:
                    self._hand_on(held, target.thing, given[0])
        return held

    def _hand_on(self, held: dict[str, list[int]], start: str, position: int) -> None:
        queue = [start] if start else []
        while queue:
            holder = held.setdefault(thing := queue.pop(), [])
            if position not in holder and len(holder) < _MAX_HELD:
                holder.append(position)
                queue += self._sinks.get(thing, ())
