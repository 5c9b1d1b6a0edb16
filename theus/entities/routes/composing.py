"""Give each route the prefixes of the routers above it."""

import re
from collections import defaultdict

from theus.entities.clues import HOLE
from theus.entities.evidence import Evidence, Witness
from theus.entities.findings import Findings
from theus.entities.routes.clues import Condition, Mount, Route, Router, Trait
from theus.entities.routes.paths import joined
from theus.entities.routes.requests import Served, link_requests

_MAX_PREFIXES, _MAX_DEPTH = 64, 30
_HOLES = re.compile(f"{HOLE}+")
# The prefix of a router's paths, and that of its routes' names.
_Prefix = tuple[str, str]
_ROOT = [("", "")]


def compose(evidence: Evidence, findings: Findings) -> None:
    routers, served = _Routers(evidence), []
    for file, route in evidence.each(Route):
        if route.package and not evidence.uses_package(file.path, route.package):
            continue
        if not _holds(evidence, file, route.conditions):
            continue
        prefixes = routers.prefixes(file, route.router, route.framework) if route.router else _ROOT
        for prefix, namespace in prefixes:
            name = route.name and namespace + route.name
            path = _HOLES.sub("{?}", joined(prefix, file.text(route.path)))
            for method in route.methods:
                entity = findings.declare(
                    file, route.at, "route", f"{method} {path}", doc=route.doc
                )
                findings.serve(file, entity, route.handler, besides=route.router)
                for more in route.also:
                    findings.serve(file, entity, more)
                served.append(Served(entity, method, path, file.path, name))
    link_requests(evidence, findings, served)


def _holds(evidence: Evidence, file: Witness, conditions: tuple[Condition, ...]) -> bool:
    return not conditions or any(
        any(each.trait in trait.names for _, trait in evidence.objects(Trait, file[each.ref]))
        if each.trait
        else file[each.ref].node
        for each in conditions
    )


class _Routers:
    """A router is its position among the `Router` clues."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._all = evidence, evidence.each(Router)
        self._mounts: dict[int, list[tuple[int, str, Mount]]] = defaultdict(list)
        self._known: dict[int, list[_Prefix]] = {}
        for file, mount in evidence.each(Mount):
            for parent in self._held(file, mount.parent, mount.framework):
                for child in self._held(file, mount.child, mount.framework):
                    if child != parent:
                        self._mounts[child].append((parent, file.text(mount.prefix), mount))

    def prefixes(self, file: Witness, ref: int, framework: str) -> list[_Prefix]:
        found = (p for router in self._held(file, ref, framework) for p in self._of(router, 0))
        return list(dict.fromkeys(found))[:_MAX_PREFIXES]

    def _held(self, file: Witness, ref: int, framework: str) -> list[int]:
        held = self._evidence.held(Router, file[ref])
        fitting = [
            each
            for each in held
            if self._all[each].clue.framework == framework
            and _holds(self._evidence, self._all[each].file, self._all[each].clue.conditions)
        ]
        return [each for each in fitting if not self._all[each].clue.is_assumed] or fitting[:1]

    def _of(self, router: int, depth: int) -> list[_Prefix]:
        if router in self._known or depth > _MAX_DEPTH:
            return self._known.get(router, [])
        # A router that is mounted under itself finds this.
        self._known[router] = []
        file, clue = self._all[router]
        own = file.text(clue.prefix)
        found = [
            (
                joined(outer, prefix, "" if mount.replaces else own),
                namespace + (mount.namespace or clue.namespace),
            )
            for parent, prefix, mount in self._mounts.get(router, ())
            for outer, namespace in self._of(parent, depth + 1)
        ]
        alone = [] if clue.is_derived else [(own, clue.namespace)]
        self._known[router] = list(dict.fromkeys(found))[:_MAX_PREFIXES] or alone
        return self._known[router]
