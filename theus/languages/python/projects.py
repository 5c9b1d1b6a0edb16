"""The Python projects in a repository: their names, import roots and dependencies.

Invariant: a manifest that cannot be read counts as one that says nothing. Extraction reports it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from theus.languages.folders import child, joined, parent, upward
from theus.languages.manifests import parse_toml
from theus.languages.modules import Vfs, packages_of
from theus.languages.python import manifests
from theus.languages.spec import ManifestError

_SOURCE_FOLDERS = ("src", "lib", "python")
_PROJECT_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
_READERS = {
    "pyproject.toml": manifests.read_pyproject,
    "setup.cfg": manifests.read_setup_cfg,
    "setup.py": manifests.read_setup_py,
    "Pipfile": manifests.read_pipfile,
    "requirements.txt": manifests.read_requirements,
    "requirements-dev.txt": manifests.read_requirements,
}
# Settings under `[tool]` that name an import root. `*` stands for each item of a list.
_ROOT_SETTINGS = (
    ("setuptools", "package-dir", ""),
    ("setuptools", "packages", "find", "where", "*"),
    ("poetry", "packages", "*", "from"),
    ("pdm", "build", "package-dir"),
    ("maturin", "python-source"),
    ("uv", "build-backend", "module-root"),
    ("pytest", "ini_options", "pythonpath", "*"),
    ("pytest", "pythonpath", "*"),
    ("pyright", "extraPaths", "*"),
)
_HATCH_PACKAGES = ("hatch", "build", "targets", "wheel", "packages", "*")
_SETUP_NAME = re.compile(r"""\bname\s*+=\s*+["']([\w.-]++)["']""")
_SETUP_ROOT = re.compile(r"""\bpackage_dir\s*+=\s*+\{\s*+(?:""|'')\s*+:\s*+["']([^"'\n]++)""")


class PythonProject(NamedTuple):
    """`package` is its own name as `pypi/<name>`, or "". `roots` are those its manifests name."""

    package: str
    roots: tuple[str, ...]


def project_folders(vfs: Vfs) -> frozenset[str]:
    return frozenset(parent(path) for name in _PROJECT_FILES for path in vfs.named(name))


def project_at(vfs: Vfs, folder: str) -> PythonProject:
    names: list[str] = []
    written: list[str] = []
    toml, ini, script = (vfs.text(child(folder, name)) or "" for name in _PROJECT_FILES)
    with suppress(ManifestError):
        document = parse_toml(toml)
        names += _strings(document, ("project", "name"))
        names += _strings(document, ("tool", "poetry", "name"))
        for setting in _ROOT_SETTINGS:
            written += _strings(document, ("tool", *setting))
        written += [f"{path}/.." for path in _strings(document, ("tool", *_HATCH_PACKAGES))]
    with suppress(ManifestError):
        settings = manifests.parse_ini(ini)
        names += _strings(settings, ("metadata", "name"))
        written += _strings(settings, ("options.packages.find", "where"))
        for line in settings.get("options", {}).get("package_dir", "").split("\n"):
            if line.startswith("="):
                written.append(line[1:])
    names += _SETUP_NAME.findall(script)
    written += _SETUP_ROOT.findall(script)
    roots = dict.fromkeys(joined(folder, path.strip()) for path in written)
    package = manifests.package_id(names[0]) if names else ""
    return PythonProject(package, tuple(root for root in roots if root is not None))


def source_folders(vfs: Vfs, folder: str) -> list[str]:
    """The folders in this one that hold top-level packages by convention."""
    return [
        path
        for path in (child(folder, name) for name in _SOURCE_FOLDERS)
        if vfs.is_folder(path) and not is_package(vfs, path)
    ]


def is_package(vfs: Vfs, folder: str) -> bool:
    return vfs.is_file(child(folder, "__init__.py"))


def declared_packages(vfs: Vfs, folder: str) -> frozenset[str]:
    """What the manifests in this folder and above it depend on, and the names they declare."""
    found: set[str] = set()
    for above in upward(folder):
        if above in vfs.cached(_manifest_folders):
            found |= vfs.cached(_declared_at, above)
    return frozenset(found)


def _manifest_folders(vfs: Vfs) -> frozenset[str]:
    return frozenset(parent(path) for name in _READERS for path in vfs.named(name))


def _declared_at(vfs: Vfs, folder: str) -> set[str]:
    found = {vfs.cached(project_at, folder).package}
    for name, read in _READERS.items():
        found.update(packages_of(vfs, child(folder, name), read))
    return found


def _strings(value: Any, keys: tuple[str, ...]) -> Iterator[str]:
    if not keys:
        if isinstance(value, str):
            yield value
    elif keys[0] == "*":
        for item in value if isinstance(value, list) else [value]:
            yield from _strings(item, keys[1:])
    elif isinstance(value, dict):
        yield from _strings(value.get(keys[0]), keys[1:])
