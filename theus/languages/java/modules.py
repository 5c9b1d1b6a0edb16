"""Whether an imported package is the repository's, and if not, which dependency holds it."""

import re
from collections.abc import Sequence
from contextlib import suppress

from theus.languages.folders import child, parent, upward
from theus.languages.java.manifests import ALIAS, CATALOG, READERS, catalog_aliases
from theus.languages.manifests import parse_toml
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs, packages_in
from theus.languages.spec import ManifestError, ManifestReader

Manifests = tuple[tuple[str, ManifestReader], ...]


class JavaModules(ModuleRules):
    # The build files that another language of the family adds, by name.
    other_manifests: Manifests = ()

    def packages(self, vfs: Vfs, manifest: str, package: str) -> Sequence[str]:
        if not package.startswith(ALIAS):
            return (package,)
        accessor = re.sub(r"\.(get|asProvider)$", "", package.removeprefix(ALIAS))
        return vfs.cached(_catalog, parent(manifest)).get(accessor, ())

    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        if vfs.has_namespace(module):
            return Module(namespace=module)
        return vfs.cached(_dependency, module, self.other_manifests)


def _dependency(vfs: Vfs, package: str, others: Manifests) -> Module:
    """Nothing ties a package to an artifact but their names: the one most alike is taken."""
    words = package.split(".")
    if words[0] in ("java", "jdk", "sun", "kotlin", "scala"):
        return OUTSIDE
    best, best_score = None, (0, 0)
    for name in vfs.cached(_declared, others):
        group, _, artifact = name.removeprefix("maven/").partition(":")
        groups, named = group.split("."), set(re.split(r"[-.]", artifact))
        shared = next((n for n in range(len(groups), 1, -1) if groups[:n] == words[:n]), 0)
        alike = len(named.intersection(words[1:]))
        fits = shared == len(groups) or shared > 2 or (alike and (shared or len(groups) == 1))
        if fits and (score := (shared + alike, -len(named))) > best_score:
            best, best_score = name, score
    return Module(package=best)


def _declared(vfs: Vfs, others: Manifests) -> list[str]:
    declared = packages_in(vfs, (*READERS.items(), *others))
    return sorted({package for package in declared if not package.startswith(ALIAS)})


def _catalog(vfs: Vfs, folder: str) -> dict[str, list[str]]:
    """That of the build around a folder. Extraction reports one that is broken."""
    paths = (child(above, f"gradle/{CATALOG}") for above in upward(folder))
    with suppress(ManifestError):
        return catalog_aliases(parse_toml(next(filter(None, map(vfs.text, paths)), "")))
    return {}
