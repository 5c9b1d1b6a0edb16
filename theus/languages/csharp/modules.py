"""Which namespace a `using` means, which project a file is in, and what that project imports."""

from contextlib import suppress

from theus.languages import folders
from theus.languages.csharp.manifests import SHARED_SETTINGS, elements, read_project
from theus.languages.modules import Module, ModuleRules, Vfs
from theus.languages.spec import ManifestError


class CSharpModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        """`module` is the namespace around the `using`, a colon, and the name as written."""
        around, _, name = module.partition(":")
        words = around.split(".") if around else []
        for size in range(len(words), -1, -1):
            if vfs.has_namespace(full := ".".join([*words[:size], name])):
                return Module(namespace=full)
        packages = vfs.cached(_packages, folders.parent(importer))
        # Nothing ties a namespace to a package but their names: the longest that fits is taken.
        wanted = f"nuget/{name.lower()}."
        fitting = [package for package in packages if wanted.startswith(f"{package}.")]
        return Module(package=max(fitting, key=len, default=None))

    def project(self, vfs: Vfs, path: str) -> str | None:
        above = folders.upward(folders.parent(path))
        return next((folder for folder in above if vfs.cached(_projects, folder)), "")

    def opened(self, vfs: Vfs, path: str) -> list[str]:
        return vfs.cached(_usings, self.project(vfs, path))


def _projects(vfs: Vfs, folder: str) -> list[str]:
    return [path for path in vfs.with_suffix("csproj") if folders.parent(path) == folder]


def _settings(vfs: Vfs, start: str) -> list[str]:
    """The texts of the project files at and above a folder."""
    paths = []
    for folder in folders.upward(start):
        paths += vfs.cached(_projects, folder)
        paths += [folders.child(folder, name) for name in SHARED_SETTINGS]
    return [text for path in paths if (text := vfs.text(path))]


def _packages(vfs: Vfs, folder: str) -> list[str]:
    names: set[str] = set()
    for text in _settings(vfs, folder):
        with suppress(ManifestError):
            names |= {dependency.package for dependency in read_project(text)}
    return sorted(names)


def _usings(vfs: Vfs, folder: str) -> list[str]:
    names: list[str] = []
    for text in _settings(vfs, folder):
        with suppress(ManifestError):
            names += [
                attributes["Include"]
                for tag, attributes, _ in elements(text)
                if tag == "Using" and "Include" in attributes and "Alias" not in attributes
            ]
    return names
