"""How an ecosystem finds the module that an import names.

Invariant: rules learn about the repository through the `Vfs` alone and keep no state.
It records each question, misses too, and that is how an edit finds the files it affects.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from theus.languages.folders import child, joined, upward
from theus.languages.spec import ManifestError, ManifestReader

T = TypeVar("T")


class Vfs(Protocol):
    """The indexed files. Paths are relative to the root, with `/`; the root folder is ``""``."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def named(self, filename: str) -> Sequence[str]:
        """Every file with this exact name, sorted."""

    def with_suffix(self, suffix: str) -> Sequence[str]:
        """Every file whose name ends in a dot and this word, sorted."""

    def text(self, path: str) -> str | None:
        """A file's text, for manifests and compiler settings. None if it is not indexed."""

    def has_namespace(self, namespace: str) -> bool:
        """Whether any file declares something in this namespace, or in one under it."""

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(vfs, *arguments)`, worked out once in a run."""


class Module(NamedTuple):
    """Where an import leads. With no file, folder or namespace, it is outside the repository."""

    # The file whose top-level names are the module's.
    file: str | None = None
    # Where its submodules are.
    folders: tuple[str, ...] = ()
    # A name under which many files declare things, such as a package.
    namespace: str | None = None
    # For an outside module: `<ecosystem>/<name>`, or None for the standard library.
    package: str | None = None


OUTSIDE = Module()


class ModuleRules:
    """The defaults suit a language without imports."""

    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        """The module that `importer` means, or None if it should be here and is not."""
        return None

    def submodule(self, vfs: Vfs, parent: Module, name: str) -> Module | None:
        """The module that `parent.name` means, if there is one."""
        return None

    def opened(self, vfs: Vfs, path: str) -> Sequence[str]:
        """The namespaces whose names the project's settings bring into `path`."""
        return ()

    def ambient(self, vfs: Vfs, path: str, name: str) -> Sequence[str]:
        """The files that may give `path` a name which it does not import."""
        return ()

    def packages(self, vfs: Vfs, manifest: str, package: str) -> Sequence[str]:
        """The outside packages that a manifest's entry means, where another file has the say."""
        return (package,)

    def project(self, vfs: Vfs, path: str) -> str | None:
        """What the files that share their project-wide imports have in common, if any do."""
        return None

    def sees(self, vfs: Vfs, user: str, path: str) -> bool:
        """Whether the file `user` can name what the file at `path` puts in a namespace."""
        return True

    def surroundings(self, vfs: Vfs, path: str) -> Sequence[str]:
        """The files whose providers `path` can use without importing them, nearest first."""
        return ()


def file_module(vfs: Vfs, folder: str, written: str) -> Module | None:
    """The file that a path written in `folder` leads to, if it is there."""
    path = joined(folder, written)
    return Module(file=path) if path and vfs.is_file(path) else None


def folder_with(vfs: Vfs, start: str, filename: str) -> str | None:
    """The nearest folder at or above `start` that holds a file of this name."""
    return next((f for f in upward(start) if vfs.is_file(child(f, filename))), None)


def packages_of(vfs: Vfs, path: str, read: ManifestReader) -> list[str]:
    """What a manifest asks for, if it is there. Extraction reports one that is broken."""
    try:
        return [dependency.package for dependency in read(vfs.text(path) or "")]
    except ManifestError:
        return []


def packages_in(vfs: Vfs, readers: Iterable[tuple[str, ManifestReader]]) -> list[str]:
    """What all the manifests of these names ask for."""
    manifests = [(path, read) for filename, read in readers for path in vfs.named(filename)]
    return [package for path, read in manifests for package in packages_of(vfs, path, read)]


def side_by_side(vfs: Vfs, manifest: str) -> list[str]:
    """The folders that have this manifest, where projects are clones in a folder that has none."""
    if vfs.is_file(manifest):
        return []
    folders = (path.rpartition("/")[0] for path in vfs.named(manifest))
    return [folder for folder in folders if folder.count("/") < 2]
