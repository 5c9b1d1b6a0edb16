"""The clues of all files, and which objects each thing may hold.

Invariant: every answer comes in an order that paths and lines decide, so that an update gives
what a rebuild does. It changes only if `differences` names something that is in `consulted`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar, cast

from msgspec import Struct
from msgspec.msgpack import Decoder, decode

from theus.entities.facts import HOLE, AllocationSite, At, Flow, ProjectManifest, Text, sort_name
from theus.languages.registry import file_kind, language_named
from theus.model.entity_facts import ResolvedFacts, Target
from theus.model.ids import file_id, symbol_id

_Clue = TypeVar("_Clue", bound=Struct)
_Made = TypeVar("_Made", bound=AllocationSite)
# A helper that is handed every router of a large repository says nothing about any of them.
_MAX_HELD = 32
_FLOW = sort_name(Flow)


class FactFile:
    """One file."""

    def __init__(self, path: str, language: str | None, testimony: ResolvedFacts) -> None:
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

    def flows(self) -> Iterator[tuple[str, str]]:
        """Pairs of things, of which the second may hold whatever the first does."""
        for flow in decode(self.sorts[_FLOW], type=list[Flow]) if _FLOW in self.sorts else ():
            if self[flow.source].thing and self[flow.sink].thing:
                yield self[flow.source].thing, self[flow.sink].thing
        for target in self.targets:
            for source in target.sources:
                yield source, target.thing

    def overrides(self) -> list[tuple[str, str]]:
        """Pairs of parameters, of which the second's method overrides the first's."""
        return [(base, target.thing) for target in self.targets for base in target.bases]

    def node(self, at: At) -> str:
        """The id of the symbol, or else the file, that a clue is in."""
        return symbol_id(self.path, at.source) if at.source else file_id(self.path)


class Found(NamedTuple, Generic[_Clue]):
    file: FactFile
    clue: _Clue


def differences(old: bytes, new: bytes) -> set[str]:
    """The sorts of clue, and the things, that two testimonies of a file may disagree on."""
    before, after = (
        FactFile("", None, decode(data, type=ResolvedFacts) if data else ResolvedFacts({}, []))
        for data in (old, new)
    )
    sorts = (before.sorts.keys() | after.sorts.keys()) - {_FLOW}
    flows = {*before.flows(), *before.overrides()} ^ {*after.flows(), *after.overrides()}
    # Their order decides nothing but which of an interface's arguments is handed on first.
    if before.overrides() != after.overrides():
        flows.update(before.overrides(), after.overrides())
    return sorts | {source for source, _ in flows}


class FactIndex:
    def __init__(self, witnesses: Iterable[FactFile]) -> None:
        self._witnesses = sorted(witnesses, key=lambda witness: witness.path)
        self.start_topic()

    def start_topic(self) -> None:
        """Forget what was asked so far."""
        # The sorts of clue that were asked for, and the things that objects were followed from.
        self.consulted: set[str] = set()
        # Paths, each with what a limit cost it.
        self.losses: set[tuple[str, str]] = set()
        self._decoded: dict[type, list[Found[Struct]]] = {}
        self._held: dict[type, dict[str, list[int]]] = {}
        self._packages: dict[str, set[str]] | None = None
        self._projects: dict[str, tuple[str, ...]] = {}

    def each(self, sort: type[_Clue]) -> list[Found[_Clue]]:
        """All clues of exactly this class."""
        if sort not in self._decoded:
            self.consulted.add(name := sort_name(sort))
            decoder = Decoder(list[sort])  # type: ignore[valid-type]
            self._decoded[sort] = [
                Found(witness, clue)
                for witness in self._witnesses
                if name in witness.sorts
                for clue in decoder.decode(witness.sorts[name])
            ]
        return cast(list[Found[_Clue]], self._decoded[sort])

    def lose(self, file: FactFile, what: str) -> None:
        """Tell the user that a limit was reached."""
        self.losses.add((file.path, f"linked in part: {what}"))

    def held(self, sort: type[_Made], target: Target) -> list[int]:
        """The objects that a target may hold, as positions in `each(sort)`."""
        if sort not in self._held:
            self._held[sort] = self._spread(sort) if self.each(sort) else {}
            self.consulted.update(self._held[sort])
        held = self._held[sort].get(target.thing, [])
        if len(held) > _MAX_HELD:
            what = f"one variable or parameter is followed to at most {_MAX_HELD} objects"
            self.lose(self.each(sort)[held[-1]].file, what)
            return held[:_MAX_HELD]
        return held

    def objects(self, sort: type[_Made], target: Target) -> list[Found[_Made]]:
        return [self.each(sort)[position] for position in self.held(sort, target)]

    def scope(self, path: str) -> str:
        """The folder of the nearest manifest, which is "" for the root."""
        return next(iter(self._projects_around(path)), "")

    def uses_package(self, path: str, package: str) -> bool:
        """Whether a manifest above the file asks for `<ecosystem>/<name>`."""
        return any(package in self._asked()[folder] for folder in self._projects_around(path))

    def _projects_around(self, path: str) -> tuple[str, ...]:
        if path and path not in self._projects:
            folder = path.rpartition("/")[0]
            own = (folder,) if folder in self._asked() else ()
            self._projects[path] = own + self._projects_around(folder)
        return self._projects.get(path, ())

    def _asked(self) -> dict[str, set[str]]:
        """The packages that the manifests of each folder ask for."""
        if self._packages is None:
            self._packages = {}
            for file, manifest in self.each(ProjectManifest):
                folder = file.path.rpartition("/")[0]
                self._packages.setdefault(folder, set()).update(manifest.packages)
        return self._packages

    @cached_property
    def _sinks(self) -> dict[str, dict[str, None]]:
        sinks: dict[str, dict[str, None]] = defaultdict(dict)
        for witness in self._witnesses:
            for source, sink in witness.flows():
                sinks[source][sink] = None
        return dict(sinks)

    def _spread(self, sort: type[_Made]) -> dict[str, list[int]]:
        held: dict[str, list[int]] = {}
        for position, (file, made) in enumerate(self.each(sort)):
            self._hand_on(held, file[made.ref].thing, position)
        # Where an interface is handed several, which implementation gets which is not known.
        for witness in self._witnesses:
            for base, heir in witness.overrides():
                given = [p for p in held.get(base, ()) if not self.each(sort)[p].clue.is_stand_in()]
                if len(given) == 1:
                    self._hand_on(held, heir, given[0])
        return held

    def _hand_on(self, held: dict[str, list[int]], start: str, position: int) -> None:
        queue = [start] if start else []
        while queue:
            holder = held.setdefault(thing := queue.pop(), [])
            # One over the limit shows that it was passed.
            if position not in holder and len(holder) <= _MAX_HELD:
                holder.append(position)
                queue += self._sinks.get(thing, ())
