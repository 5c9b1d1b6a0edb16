"""Prefixes that an application gives to all its routes, though no code mounts them on it."""

import posixpath
from collections import defaultdict
from typing import TypeVar

from theus.entities.fact_index import FactFile, FactIndex, Found
from theus.entities.facts import EntityFact, Text
from theus.entities.routes.facts import Route
from theus.entities.routes.paths import joined


class Setting(EntityFact):
    """Holds for a framework's routes in its project. Of several, the nearest by folder does."""

    framework: str


class BasePath(Setting):
    """`exempt` are the paths that go without it. One that ends in a rest stands for all below."""

    prefix: Text = ()
    exempt: tuple[Text, ...] = ()


class Versioning(Setting):
    """A route's version, after `mark`, is a segment that follows the base."""

    mark: str
    usual: tuple[str, ...] = ()


_Setting = TypeVar("_Setting", bound=Setting)


class Bases:
    def __init__(self, facts: FactIndex) -> None:
        self._facts = facts
        # Of those that are as near as each other, one that has a prefix wins.
        self._bases = self._grouped(sorted(facts.each(BasePath), key=lambda b: not b.fact.prefix))
        self._versionings = self._grouped(facts.each(Versioning))

    def before(self, file: FactFile, route: Route, path: str) -> list[str]:
        """The path as it is served, once for each version."""
        if not self._bases and not self._versionings:
            return [path]
        key, prefix, versions = (route.framework, self._facts.scope(file.path)), "", [""]
        if base := _nearest(file, self._bases.get(key, [])):
            exempt = (joined(base.file.text(each)) for each in base.fact.exempt)
            if not any(_covers(each, path) for each in exempt):
                prefix = base.file.text(base.fact.prefix)
        if found := _nearest(file, self._versionings.get(key, [])):
            given = route.versions or found.fact.usual
            versions = [each and found.fact.mark + each for each in given] or versions
        return [joined(prefix, version, path.removeprefix("/")) for version in versions]

    def _grouped(
        self, settings: list[Found[_Setting]]
    ) -> dict[tuple[str, str], list[Found[_Setting]]]:
        groups = defaultdict(list)
        for found in settings:
            groups[found.fact.framework, self._facts.scope(found.file.path)].append(found)
        return dict(groups)


def _nearest(file: FactFile, settings: list[Found[_Setting]]) -> Found[_Setting] | None:
    def shared(found: Found[_Setting]) -> int:
        return len(posixpath.commonpath((file.path, found.file.path)))

    return max(settings, key=shared, default=None)


def _covers(exempt: str, path: str) -> bool:
    return path.startswith(exempt.rpartition("{")[0]) if exempt.endswith("*}") else path == exempt
