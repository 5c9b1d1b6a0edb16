"""Which file a Dart URI means: a relative one, or one in the `lib` of a package."""

import re

from theus.languages import folders
from theus.languages.dart.directives import OWN_LIBRARY
from theus.languages.dart.manifests import package_name
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs, file_module

_PART = re.compile(r"""^part +["']([^"'\n]+)""", re.MULTILINE)


class DartModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        if module.startswith("dart:"):
            return OUTSIDE
        folder = folders.parent(importer)
        if module == OWN_LIBRARY:
            owners = (vfs.cached(_parts, up).get(importer) for up in folders.upward(folder))
            return next((Module(file=owner) for owner in owners if owner), None)
        if module.startswith("package:"):
            name, _, module = module.removeprefix("package:").partition("/")
            roots = vfs.cached(_roots).get(name)
            if not roots:
                return Module(package=f"pub/{name}")
            own = [root for root in roots if folders.is_within(importer, root)]
            folder = folders.child(max(own, key=len, default=roots[0]), "lib")
        return file_module(vfs, folder, module)


def _roots(vfs: Vfs) -> dict[str, list[str]]:
    roots: dict[str, list[str]] = {}
    for path in vfs.named("pubspec.yaml"):
        if name := package_name(vfs.text(path) or ""):
            roots.setdefault(name, []).append(folders.parent(path))
    return roots


def _parts(vfs: Vfs, folder: str) -> dict[str | None, str]:
    """For each part of a library in this folder, that library."""
    return {
        folders.joined(folder, written): path
        for path in vfs.with_suffix("dart")
        if folders.parent(path) == folder
        for written in _PART.findall(vfs.text(path) or "")
    }
