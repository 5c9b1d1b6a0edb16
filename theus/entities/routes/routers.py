"""Work out the prefixes of each router from the mounts above it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from theus.entities.fact_index import FactFile, FactIndex
from theus.entities.facts import HOLE
from theus.entities.routes.facts import Condition, Mount, Router, Trait
from theus.entities.routes.paths import joined

_MAX_PREFIXES, _MAX_DEPTH = 64, 30


class Prefix(NamedTuple):
    path: str = ""
    # What stands before the names of its routes.
    namespace: str = ""
    # Whether a test made one of the routers or mounts on the way.
    is_from_test: bool = False


def holds(facts: FactIndex, file: FactFile, conditions: tuple[Condition, ...]) -> bool:
    return not conditions or any(
        any(each.trait in trait.names for _, trait in facts.objects(Trait, file[each.ref]))
        if each.trait
        else file[each.ref].node
        for each in conditions
    )


class Routers:
    """A router is its position among the `Router` facts."""

    def __init__(self, facts: FactIndex) -> None:
        self._facts, self._all = facts, facts.each(Router)
        self._mounts: dict[int, list[tuple[int, str, Mount, bool]]] = defaultdict(list)
        self._known: dict[int, list[Prefix]] = {}
        # Copies are found among the routers as they are without any.
        self._copies: dict[int, list[int]] = {}
        self._copies = self._find_copies()
        for file, mount in facts.each(Mount):
            framework = "" if mount.is_open else mount.framework
            for parent in self._points_to(file, mount.parent, mount.framework):
                for child in self._points_to(file, mount.child, framework):
                    if child != parent:
                        prefix = file.text(mount.prefix)
                        self._mounts[child].append((parent, prefix, mount, file.is_test))
        for original, copies in self._copies.items():
            self._share_mounts(original, copies)

    def _find_copies(self) -> dict[int, list[int]]:
        copies = defaultdict(list)
        for position, (file, fact) in enumerate(self._all):
            for original in self._points_to(file, fact.ref, fact.framework) if fact.is_copy else ():
                copies[original].append(position)
        return {original: found for original, found in copies.items() if len(found) > 1}

    def _share_mounts(self, original: int, copies: list[int]) -> None:
        """What is declared on the original is served wherever one of its copies is."""
        own = self._mounts[original]
        self._mounts[original] = own + [each for copy in copies for each in self._mounts[copy]]
        for copy in copies:
            self._mounts[copy] = self._mounts[copy] or own

    def is_router(self, file: FactFile, ref: int) -> bool:
        return bool(self._points_to(file, ref, ""))

    def prefixes(self, file: FactFile, ref: int, framework: str) -> list[Prefix]:
        found = (p for router in self._points_to(file, ref, framework) for p in self._of(router, 0))
        return self._limited(file, found)

    def _limited(self, file: FactFile, prefixes: Iterable[Prefix]) -> list[Prefix]:
        distinct = list(dict.fromkeys(prefixes))
        if len(distinct) > _MAX_PREFIXES:
            self._facts.lose(file, f"a router is served under at most {_MAX_PREFIXES} prefixes")
        return distinct[:_MAX_PREFIXES]

    def _points_to(self, file: FactFile, ref: int, framework: str) -> list[int]:
        sites = self._facts.points_to(Router, file[ref])
        fitting = [
            each
            for each in sites
            if framework in ("", self._all[each].fact.framework) and self._counts(*self._all[each])
        ]
        fitting = [
            router
            for each in fitting
            for router in [copy for copy in self._copies.get(each, ()) if copy in sites] or [each]
        ]
        return [each for each in fitting if not self._all[each].fact.is_assumed] or fitting[:1]

    def _counts(self, file: FactFile, router: Router) -> bool:
        if router.package and not self._facts.uses_package(file.path, router.package):
            return False
        return not router.is_copy and holds(self._facts, file, router.conditions)

    def _of(self, router: int, depth: int) -> list[Prefix]:
        if router in self._known:
            return self._known[router]
        file, fact = self._all[router]
        if depth > _MAX_DEPTH:
            self._facts.lose(file, f"routers are followed at most {_MAX_DEPTH} mounts deep")
            return []
        # A router that is mounted under itself finds this.
        self._known[router] = []
        own, mounts = file.text(fact.prefix), self._mounts.get(router, ())
        # A prefix that is not known is as a rule a setting, beside a mount for its default.
        known = {parent for parent, prefix, *_ in mounts if HOLE not in prefix}
        found = [
            Prefix(
                joined(outer, prefix, "" if mount.replaces else own),
                namespace + (mount.namespace or fact.namespace),
                is_from_test or is_test_mount,
            )
            for parent, prefix, mount, is_test_mount in mounts
            if HOLE not in prefix or parent not in known
            for outer, namespace, is_from_test in self._of(parent, depth + 1)
        ]
        alone = [] if fact.is_derived else [Prefix(own, fact.namespace, file.is_test)]
        if not fact.is_part and not file.is_test and all(each.is_from_test for each in found):
            # An application is served, whatever a test mounts it on.
            found += alone
        self._known[router] = self._limited(file, found) or alone
        return self._known[router]
