"""Which file an include means, and which of Composer's packages holds an outside name.

A name of the repository's own is found by its namespace, whatever the autoloader would do.
"""

import re
from contextlib import suppress

from theus.languages.folders import child, parent, upward
from theus.languages.manifests import parse_json
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs, file_module, packages_of
from theus.languages.php.manifests import read_composer
from theus.languages.spec import ManifestError


class PhpModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        """`module` is a full name, with its leading backslash, or else a path."""
        folder = parent(importer)
        if module.startswith("\\"):
            for root in upward(folder):
                is_project = vfs.is_file(child(root, "composer.json"))
                if is_project and (package := vfs.cached(_package, root, module[1:])):
                    return Module(package=package)
            return OUTSIDE
        # The include path and the working folder are not known: each folder above may be one.
        for start in (folder,) if module.startswith("./") else upward(folder):
            if found := file_module(vfs, start, module):
                return found
        return OUTSIDE if "vendor/" in module else None


def _package(vfs: Vfs, root: str, name: str) -> str | None:
    for prefix, package in vfs.cached(_locked, root):
        if f"{name}\\".startswith(prefix):
            return package
    # Without a lock file only the names tie the two: all of a package's words must be there.
    words = name.lower().split("\\")
    spelled = {"".join(words[n : n + size]).rstrip("s") for n in range(3) for size in (1, 2)}
    best, best_score = None, (0, 0)
    for package in vfs.cached(packages_of, child(root, "composer.json"), read_composer):
        _, vendor, project = re.sub(r"[-_.]", "", package).split("/")
        is_vendor, is_project = vendor == words[0], project.rstrip("s") in spelled
        score = 2 * (is_vendor and is_project) + (project == words[0])
        score = score or int(is_vendor and project in vendor and len(words) > 1)
        if score and (score, len(project)) > best_score:
            best, best_score = package, (score, len(project))
    return best


def _locked(vfs: Vfs, root: str) -> list[tuple[str, str]]:
    """Each namespace that a locked package autoloads, the longest first."""
    found = []
    # A lock file of another shape says no more than none.
    with suppress(ManifestError, AttributeError, KeyError, TypeError):
        lock = parse_json(vfs.text(child(root, "composer.lock")) or "")
        for package in (*lock.get("packages", ()), *lock.get("packages-dev", ())):
            for standard in ("psr-4", "psr-0"):
                for prefix in filter(None, package.get("autoload", {}).get(standard, ())):
                    found.append((str(prefix), f"composer/{package['name'].lower()}"))
    return sorted(found, key=lambda pair: -len(pair[0]))
