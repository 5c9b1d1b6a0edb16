"""Which file a Python import means.

`sys.path` is not written down anywhere, so it is rebuilt from the layout: the folders above the
importer, nearest first, and then the repository's other projects.

Invariant: a package's folder is not searched for a top-level name, and a root that is only
likely never hides a package that a manifest declares. Either would link an import to a namesake.
"""

from collections.abc import Iterable
from typing import NamedTuple

from theus.languages.folders import child, joined, parent, upward
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs
from theus.languages.python.manifests import package_id
from theus.languages.python.outside import STANDARD_LIBRARY, declared_package, outside_package
from theus.languages.python.projects import (
    declared_packages,
    is_package,
    project_at,
    project_folders,
    source_folders,
)

_SUFFIXES = (".py", ".pyi", ".pyx")
# Packages that a project keeps to itself: its neighbours cannot import them.
_UNPUBLISHED = frozenset(("tests", "test", "docs", "examples", "scripts", "benchmarks"))


class _Root(NamedTuple):
    folder: str
    is_certain: bool


class PythonModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        folder, _, filename = importer.rpartition("/")
        if module.startswith("."):
            return vfs.cached(_relative, folder, module)
        top = module.partition(".")[0]
        if top in STANDARD_LIBRARY or top.startswith("__"):
            return OUTSIDE
        if not top:
            return None
        # A script named after the library that it uses does not mean itself.
        itself = importer if filename == f"{top}.py" else ""
        found = vfs.cached(_absolute, folder, module, itself)
        if found and found.package and not itself:
            return _beside_script(vfs, importer, module) or found
        return found

    def submodule(self, vfs: Vfs, parent: Module, name: str) -> Module | None:
        return _descend(vfs, parent, [name])

    def surroundings(self, vfs: Vfs, path: str) -> list[str]:
        around = (child(folder, "conftest.py") for folder in upward(parent(path)))
        return [file for file in around if file != path and vfs.is_file(file)]


def _relative(vfs: Vfs, folder: str, module: str) -> Module | None:
    dotted = module.lstrip(".")
    base = joined(folder, "../" * (len(module) - len(dotted) - 1))
    if base is None:
        return None
    if dotted:
        return _descend(vfs, Module(folders=(base,)), dotted.split("."))
    files = (child(base, "__init__" + suffix) for suffix in _SUFFIXES)
    return Module(next(filter(vfs.is_file, files), None), (base,))


def _absolute(vfs: Vfs, folder: str, module: str, itself: str) -> Module | None:
    name, *rest = module.split(".")
    if top := vfs.cached(_top_level, folder, name, itself):
        if found := _descend(vfs, top, rest):
            return found
        if top.file:
            # Projects may share a package by extending its `__path__`.
            shared = _portions(found for _, found in vfs.cached(_published, name))
            return _descend(vfs, shared, rest) if shared else None
    package = outside_package(module, vfs.cached(declared_packages, folder))
    return Module(package=package)


def _top_level(vfs: Vfs, folder: str, name: str, itself: str) -> Module | None:
    """As in Python, a module with a file wins over namespace folders, wherever those are."""
    doubtful = []
    for root in vfs.cached(_roots, folder):
        found = vfs.cached(_module_in, root.folder, name)
        if found and found.file != itself:
            if found.file and (root.is_certain or not _dependency(vfs, folder, name)):
                return found
            doubtful.append(found)
    dependency = _dependency(vfs, folder, name)
    if dependency and dependency not in _own_packages(vfs, folder):
        doubtful.clear()
    published = [
        found
        for package, found in vfs.cached(_published, name)
        if dependency in (None, package) and found.file != itself
    ]
    if nearest := _nearest([found for found in published if found.file], folder):
        return nearest[0] if len(nearest) == 1 else _portions(nearest)
    return _best(doubtful + published)


def _roots(vfs: Vfs, folder: str) -> tuple[_Root, ...]:
    """Where a top-level name is looked for from this folder, in order."""
    roots = (root for above in upward(folder) for root in vfs.cached(_roots_at, above))
    return tuple(dict.fromkeys(roots))


def _roots_at(vfs: Vfs, folder: str) -> list[_Root]:
    is_project = folder in vfs.cached(project_folders)
    in_package = is_package(vfs, folder)
    is_top = is_project or not folder
    # A folder without `__init__.py` is still a subpackage if it lies in a package.
    if not is_top and (in_package or (parent(folder) and is_package(vfs, parent(folder)))):
        return []
    roots = [_Root(folder, is_top and not in_package)]
    if is_project:
        roots += [_Root(root, True) for root in vfs.cached(project_at, folder).roots]
    roots += [_Root(root, is_top) for root in source_folders(vfs, folder)]
    return roots


def _published(vfs: Vfs, name: str) -> list[tuple[str, Module]]:
    """Each project that would install this name, with what it would install."""
    found = []
    for package, root in () if name in _UNPUBLISHED else vfs.cached(_installed_roots):
        is_its_name = (package + "-").startswith(package_id(name) + "-")
        if is_its_name or vfs.is_folder(child(root, name)):
            module = vfs.cached(_module_in, root, name)
            if module and (module.file or is_its_name or root.endswith("/src")):
                found.append((package, module))
    return found


def _installed_roots(vfs: Vfs) -> list[tuple[str, str]]:
    found = []
    for folder in sorted(vfs.cached(project_folders)):
        project = vfs.cached(project_at, folder)
        for root in dict.fromkeys((*project.roots, *source_folders(vfs, folder), folder)):
            if not is_package(vfs, root):
                found.append((project.package, root))
    return found


def _beside_script(vfs: Vfs, importer: str, module: str) -> Module | None:
    """A script imports its siblings by their bare names, even from inside a package."""
    folder = parent(importer)
    name, *rest = module.split(".")
    sibling = vfs.cached(_module_in, folder, name)
    if not sibling or not sibling.file or _dependency(vfs, folder, name):
        return None
    text = vfs.text(importer) or ""
    is_script = '__name__ == "__main__"' in text.replace("'", '"')
    return _descend(vfs, sibling, rest) if is_script else None


def _descend(vfs: Vfs, module: Module, names: list[str]) -> Module | None:
    for name in names:
        options = (vfs.cached(_module_in, folder, name) for folder in module.folders)
        found = _best([option for option in options if option])
        if found is None:
            return None
        module = found
    return module


def _module_in(vfs: Vfs, folder: str, name: str) -> Module | None:
    if not name:
        return None
    path = child(folder, name)
    is_folder = vfs.is_folder(path)
    for suffix in _SUFFIXES:
        if is_folder and vfs.is_file(f"{path}/__init__{suffix}"):
            return Module(f"{path}/__init__{suffix}", (path,))
        if vfs.is_file(path + suffix):
            return Module(path + suffix)
    return Module(folders=(path,)) if is_folder else None


def _best(modules: list[Module]) -> Module | None:
    return next((module for module in modules if module.file), None) or _portions(modules)


def _portions(modules: Iterable[Module]) -> Module | None:
    folders = dict.fromkeys(folder for module in modules for folder in module.folders)
    return Module(folders=tuple(folders)) if folders else None


def _nearest(modules: list[Module], folder: str) -> list[Module]:
    """Those that share the deepest folder with the importer."""
    for above in filter(None, upward(folder)):
        if near := [module for module in modules if str(module.file).startswith(above + "/")]:
            return near
    return list(dict.fromkeys(modules))


def _own_packages(vfs: Vfs, folder: str) -> set[str]:
    projects = vfs.cached(project_folders).intersection(upward(folder))
    return {vfs.cached(project_at, project).package for project in projects}


def _dependency(vfs: Vfs, folder: str, name: str) -> str | None:
    return declared_package(name, vfs.cached(declared_packages, folder))
