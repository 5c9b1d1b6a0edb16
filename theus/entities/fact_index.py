"""The entity facts of all files, and a points-to analysis over their abstract locations.

Invariant: every answer comes in an order that paths and lines decide, so that an update gives
what a rebuild does. It changes only if `differences` names something that is in `consulted`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar, cast

from msgspec import Struct
from msgspec.msgpack import Decoder, decode

from theus.entities.facts import HOLE, AllocationSite, At, Flow, ProjectManifest, Text, type_key
from theus.languages.registry import file_kind, language_named
from theus.model.entity_facts import ResolvedFacts, Target
from theus.model.ids import file_id, symbol_id

_Fact = TypeVar("_Fact", bound=Struct)
_Site = TypeVar("_Site", bound=AllocationSite)
# A helper that is handed every router of a large repository says nothing about any of them.
_MAX_POINTS_TO = 32
_FLOW = type_key(Flow)


class FactFile:
    """The resolved facts of one file."""

    def __init__(self, path: str, language: str | None, resolved: ResolvedFacts) -> None:
        self.path, self.language = path, language
        self.by_type, self.targets = resolved.by_type, resolved.targets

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
        """Pairs of locations, of which the second may hold whatever the first does."""
        for flow in decode(self.by_type[_FLOW], type=list[Flow]) if _FLOW in self.by_type else ():
            if self[flow.source].location and self[flow.sink].location:
                yield self[flow.source].location, self[flow.sink].location
        for target in self.targets:
            for source in target.sources:
                yield source, target.location

    def overrides(self) -> list[tuple[str, str]]:
        """Pairs of parameters, of which the second's method overrides the first's."""
        parameters = (target for target in self.targets if "#" in target.location)
        return [(base, target.location) for target in parameters for base in target.bases]

    def node(self, at: At) -> str:
        """The id of the symbol, or else the file, that a fact is in."""
        return symbol_id(self.path, at.source) if at.source else file_id(self.path)


class Found(NamedTuple, Generic[_Fact]):
    file: FactFile
    fact: _Fact


def differences(old: bytes, new: bytes) -> set[str]:
    """The fact types and locations on which two versions of a file's facts may differ."""
    before, after = (
        FactFile("", None, decode(data, type=ResolvedFacts) if data else ResolvedFacts({}, []))
        for data in (old, new)
    )
    types = (before.by_type.keys() | after.by_type.keys()) - {_FLOW}
    flows = {*before.flows(), *before.overrides()} ^ {*after.flows(), *after.overrides()}
    # Their order decides nothing but which of an interface's arguments is handed on first.
    if before.overrides() != after.overrides():
        flows.update(before.overrides(), after.overrides())
    return types | {source for source, _ in flows}


class FactIndex:
    def __init__(self, files: Iterable[FactFile]) -> None:
        self._files = sorted(files, key=lambda file: file.path)
        self.start_pass()

    def start_pass(self) -> None:
        """Forget what was asked so far."""
        # The fact types that were asked for, and the locations that objects were followed from.
        self.consulted: set[str] = set()
        # Paths, each with what a limit cost it.
        self.losses: set[tuple[str, str]] = set()
        self._decoded: dict[type, list[Found[Struct]]] = {}
        self._points_to: dict[type, dict[str, list[int]]] = {}
        self._packages: dict[str, set[str]] | None = None
        self._projects: dict[str, tuple[str, ...]] = {}

    def each(self, fact_type: type[_Fact]) -> list[Found[_Fact]]:
        """All facts of exactly this type."""
        if fact_type not in self._decoded:
            self.consulted.add(name := type_key(fact_type))
            decoder = Decoder(list[fact_type])  # type: ignore[valid-type]
            self._decoded[fact_type] = [
                Found(file, fact)
                for file in self._files
                if name in file.by_type
                for fact in decoder.decode(file.by_type[name])
            ]
        return cast(list[Found[_Fact]], self._decoded[fact_type])

    def lose(self, file: FactFile, what: str) -> None:
        """Tell the user that a limit was reached."""
        self.losses.add((file.path, f"linked in part: {what}"))

    def points_to(self, fact_type: type[_Site], target: Target) -> list[int]:
        """The allocation sites that a target may point to, as positions in `each(fact_type)`."""
        if fact_type not in self._points_to:
            self._points_to[fact_type] = self._solve(fact_type) if self.each(fact_type) else {}
            self.consulted.update(self._points_to[fact_type])
        sites = self._points_to[fact_type].get(target.location, [])
        if len(sites) > _MAX_POINTS_TO:
            what = f"one variable or parameter is followed to at most {_MAX_POINTS_TO} objects"
            self.lose(self.each(fact_type)[sites[-1]].file, what)
            return sites[:_MAX_POINTS_TO]
        return sites

    def objects(self, fact_type: type[_Site], target: Target) -> list[Found[_Site]]:
        return [self.each(fact_type)[position] for position in self.points_to(fact_type, target)]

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
        for file in self._files:
            for source, sink in file.flows():
                sinks[source][sink] = None
        return dict(sinks)

    def _solve(self, fact_type: type[_Site]) -> dict[str, list[int]]:
        points_to: dict[str, list[int]] = {}
        for position, (file, site) in enumerate(self.each(fact_type)):
            self._propagate(points_to, file[site.ref].location, position)
        # Where an interface is handed several, which implementation gets which is not known.
        for file in self._files:
            for base, heir in file.overrides():
                given = defaultdict(list)
                for position in points_to.get(base, ()):
                    if not (site := self.each(fact_type)[position].fact).is_stand_in():
                        given[site.rivals()].append(position)
                for positions in given.values():
                    if len(positions) == 1:
                        self._propagate(points_to, heir, positions[0])
        return points_to

    def _propagate(self, points_to: dict[str, list[int]], start: str, position: int) -> None:
        queue = [start] if start else []
        while queue:
            sites = points_to.setdefault(location := queue.pop(), [])
            # One over the limit shows that it was passed.
            if position not in sites and len(sites) <= _MAX_POINTS_TO:
                sites.append(position)
                queue += self._sinks.get(location, ())
