"""Give each route the prefixes of the routers above it."""

import re
from collections import defaultdict

from theus.entities.clues import HOLE
from theus.entities.evidence import Evidence, Witness
from theus.entities.findings import Findings
from theus.entities.routes.clues import Mount, Route, Router
from theus.entities.routes.paths import joined
from theus.entities.routes.requests import Served, link_requests

_MAX_PREFIXES, _MAX_DEPTH = 16, 30
_HOLES = re.compile(f"{HOLE}+")


def compose(evidence: Evidence, findings: Findings) -> None:
    routers, served = _Routers(evidence), []
    for file, route in evidence.each(Route):
        if route.package and not evidence.uses_package(file.path, route.package):
            continue
        prefixes = routers.prefixes(file, route.router, route.framework) if route.router else [""]
        for prefix in prefixes:
            path = _HOLES.sub("{?}", joined(prefix, file.text(route.path)))
            for method in route.methods:
                entity = findings.declare(
                    file, route.at, "route", f"{method} {path}", doc=route.doc
                )
                findings.serve(file, entity, route.handler, besides=route.router)
                served.append(Served(entity, method, path, file.path, route.name))
    link_requests(evidence, findings, served)


class _Routers:
    """A router is its position among the `Router` clues."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._all = evidence, evidence.each(Router)
        self._mounts: dict[int, list[tuple[int, str, bool]]] = defaultdict(list)
        self._known: dict[int, list[str]] = {}
        for file, mount in evidence.each(Mount):
            for parent in self._held(file, mount.parent, mount.framework):
                for child in self._held(file, mount.child, mount.framework):
                    if child != parent:
                        self._mounts[child].append(
                            (parent, file.text(mount.prefix), mount.replaces)
                        )

    def prefixes(self, file: Witness, ref: int, framework: str) -> list[str]:
        found = (p for router in self._held(file, ref, framework) for p in self._of(router, 0))
        return list(dict.fromkeys(found))[:_MAX_PREFIXES]

    def _held(self, file: Witness, ref: int, framework: str) -> list[int]:
        held = self._evidence.held(Router, file[ref])
        fitting = [each for each in held if self._all[each].clue.framework == framework]
        return [each for each in fitting if not self._all[each].clue.is_assumed] or fitting[:1]

    def _of(self, router: int, depth: int) -> list[str]:
        if router in self._known or depth > _MAX_DEPTH:
            return self._known.get(router, [])
        # A router that is mounted under itself finds this.
        self._known[router] = []
        file, clue = self._all[router]
        own = file.text(clue.prefix)
        found = [
            joined(outer, prefix, "" if replaces else own)
            for parent, prefix, replaces in self._mounts.get(router, ())
            for outer in self._of(parent, depth + 1)
        ]
        alone = [] if clue.is_derived else [own]
        self._known[router] = list(dict.fromkeys(found))[:_MAX_PREFIXES] or alone
        return self._known[router]
