"""Which files make up a Swift module, and which modules a file sees.

Invariant: all files share one namespace, since only a manifest can say where a target ends.
Files that no manifest claims, as in an Xcode project, see each other and are seen by all.
"""

import re

from theus.languages.folders import child, joined, parent, upward
from theus.languages.modules import Module, ModuleRules, Vfs
from theus.languages.swift.manifests import product_packages, read_package, targets

NAMESPACE = "/swift"
_MANIFEST = "Package.swift"
_USUAL_FOLDERS = ("Sources", "Tests", "Source", "src", "srcs", "Plugins")
_IMPORT = re.compile(
    r"^[ \t]*(?:@\w+(?:\(\w+\))?[ \t]+|\w+[ \t]+){0,4}import[ \t]+(?:[a-z]+[ \t]+(?=\w))?(\w+)",
    re.MULTILINE,
)


class SwiftModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        folders = [f for f, name in vfs.cached(_targets).items() if name == module]
        if folders:
            return Module(folders=tuple(folders), namespace=NAMESPACE)
        for folder in upward(parent(importer)):
            if vfs.is_file(manifest := child(folder, _MANIFEST)):
                return Module(package=vfs.cached(_packages, manifest).get(module.lower()))
        return Module()

    def sees(self, vfs: Vfs, user: str, path: str) -> bool:
        if path.rpartition("/")[2] == _MANIFEST:
            return user == path
        folder = vfs.cached(_target_folder, parent(path))
        if folder is None or folder == vfs.cached(_target_folder, parent(user)):
            return True
        return vfs.cached(_targets)[folder] in vfs.cached(_imports, user)


def _targets(vfs: Vfs) -> dict[str, str]:
    """The name of the module in each target's folder."""
    found = {}
    for manifest in vfs.named(_MANIFEST):
        for name, path in targets(vfs.text(manifest) or ""):
            for written in [path] if path else [f"{usual}/{name}" for usual in _USUAL_FOLDERS]:
                folder = joined(parent(manifest), written)
                if folder is not None and vfs.is_folder(folder):
                    found[folder] = re.sub(r"\W", "_", name)
                    break
    return found


def _target_folder(vfs: Vfs, folder: str) -> str | None:
    known = vfs.cached(_targets)
    return next((above for above in upward(folder) if above in known), None)


def _imports(vfs: Vfs, path: str) -> set[str]:
    return set(_IMPORT.findall(vfs.text(path) or ""))


def _packages(vfs: Vfs, manifest: str) -> dict[str, str]:
    """The package of each outside module, by its name in lower case."""
    text = vfs.text(manifest) or ""
    named = {package.partition("/")[2]: package for package, _ in read_package(text)}
    return named | {name.lower(): package for name, package in product_packages(text).items()}
