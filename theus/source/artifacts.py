"""Tell folders that tools wrote from folders that people wrote.

Invariant: an everyday name such as `build` is never enough. It takes a tool's marker inside, or
the tool's manifest beside it, and build output that git tracks is left to the checks on each file.
"""

import os
import re
from collections.abc import Collection
from itertools import islice

from theus.source.disk import read_bytes

_OUTPUT = "build output"
_PACKAGES = "installed packages"
_CACHE = "a tool's cache"
_ENVIRONMENT = "virtual environment"
# Names that only tools use.
_RESERVED = {
    **dict.fromkeys(("node_modules", "bower_components", "jspm_packages"), _PACKAGES),
    **dict.fromkeys(("site-packages", "__pypackages__", ".eggs", ".pnpm-store"), _PACKAGES),
    **dict.fromkeys((".next", ".nuxt", ".svelte-kit", ".docusaurus", "CMakeFiles"), _OUTPUT),
    **dict.fromkeys((".stack-work", "dist-newstyle", "zig-out"), _OUTPUT),
    **dict.fromkeys(("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"), _CACHE),
    **dict.fromkeys((".tox", ".nox", ".gradle", ".turbo", ".parcel-cache", ".zig-cache"), _CACHE),
    **dict.fromkeys((".dart_tool", ".terraform", ".ipynb_checkpoints", ".angular"), _CACHE),
    **dict.fromkeys((".hg", ".svn", ".jj", ".bzr"), "version control data"),
}
# What a tool leaves in each folder that it makes.
_MARKERS = {
    "pyvenv.cfg": _ENVIRONMENT,
    "conda-meta": _ENVIRONMENT,
    "CACHEDIR.TAG": _CACHE,
    "CMakeCache.txt": _OUTPUT,
    "meson-private": _OUTPUT,
    "project.assets.json": _OUTPUT,
    ".buildinfo": _OUTPUT,
}
# A build that was run among the sources leaves its markers there too.
_SOURCE_MARKERS = ("CMakeLists.txt", "pyproject.toml", "setup.py", "package.json", ".git")
# For a folder's name, paths relative to it of which any one shows that a tool made it.
_EVIDENCE = {
    "target": (_OUTPUT, ("../Cargo.toml", "../pom.xml", "../build.sbt", "../project.clj")),
    "build": (_OUTPUT, ("tmp/compileJava", "intermediates", "classes/java", "classes/kotlin")),
    "_build": (_OUTPUT, ("../mix.exs", "../dune-project", "../rebar.config", "doctrees")),
    ".build": (_OUTPUT, ("../Package.swift",)),
    "bin": (_OUTPUT, ("../obj/project.assets.json",)),
    "_site": (_OUTPUT, ("../_config.yml",)),
    "coverage": (_OUTPUT, ("lcov.info", "lcov-report", "coverage-final.json")),
    "htmlcov": (_OUTPUT, ("status.json",)),
    "vendor": (_PACKAGES, ("composer/installed.json", "modules.txt", "bundle/ruby")),
    "deps": (_PACKAGES, ("../mix.exs",)),
    "Pods": (_PACKAGES, ("Manifest.lock",)),
}
_COMPILED_NAMES = frozenset(("dist", "build", "out", "lib", "es", "esm", "cjs", "umd"))
_OUT_DIR = re.compile(rb'^[^/\n]*"outDir"\s*:\s*"(?:\./)?([^"/]+)', re.MULTILINE)
_SAMPLED_FOLDERS = 50


def artifact_reason(folder: str, names: Collection[str], tracked: bool) -> str:
    """Why the absolute `folder`, which holds `names`, is not source; or "" if it is."""
    parent, _, name = folder.rpartition("/")
    if tracked:
        if name == "node_modules" and _holds_packages(folder, names):
            return _PACKAGES
        is_environment = "pyvenv.cfg" in names and ("lib" in names or "Lib" in names)
        return _ENVIRONMENT if is_environment and not _has_sources(names) else ""
    if name in _RESERVED:
        return _RESERVED[name]
    if name.endswith((".egg-info", ".dist-info")):
        return _OUTPUT
    if (markers := _MARKERS.keys() & names) and not _has_sources(names):
        return _MARKERS[min(markers)]
    if "__init__.py" in names:
        return ""
    reason, paths = _EVIDENCE.get(name, ("", ()))
    if any(os.path.lexists(f"{folder}/{path}") for path in paths):
        return reason
    if name == "build" and _is_staged_package(parent, names):
        return _OUTPUT
    return _OUTPUT if name in _COMPILED_NAMES and _is_compiled(parent, name) else ""


def _has_sources(names: Collection[str]) -> bool:
    return any(marker in names for marker in _SOURCE_MARKERS)


def _holds_packages(folder: str, names: Collection[str]) -> bool:
    return any(os.path.lexists(f"{folder}/{name}/package.json") for name in ("..", *names))


def _is_staged_package(parent: str, names: Collection[str]) -> bool:
    staged = any(name == "lib" or name.startswith(("lib.", "bdist.")) for name in names)
    return staged and any(os.path.lexists(f"{parent}/{n}") for n in ("setup.py", "pyproject.toml"))


def _is_compiled(parent: str, name: str) -> bool:
    """Whether the folder was made from sources that are here too. If not, it is all we have."""
    if not os.path.lexists(f"{parent}/package.json"):
        return False
    sources = _file_names(f"{parent}/src")
    if name == "dist" and sources:
        return True
    if name == _declared_output(parent):
        return bool(sources) or any(
            file.endswith((".ts", ".tsx")) and not file.endswith(".d.ts")
            for file in _file_names(parent, but=(name, "node_modules"))
        )
    built = _file_names(f"{parent}/{name}")
    if not sources or not built:
        return False
    if "asset-manifest.json" in built or any(file.endswith("js.map") for file in built):
        return True
    stems = {file.partition(".")[0] for file in sources}
    mirrored = [
        file
        for file in built
        if file.endswith((".js", ".cjs", ".mjs", ".d.ts")) and file.partition(".")[0] in stems
    ]
    # Nearly every folder has an `index`, so that alone shows nothing.
    telling = any(not file.startswith("index.") for file in mirrored)
    return telling and len(mirrored) > 0.8 * len(built)


def _declared_output(parent: str) -> str:
    try:
        found = _OUT_DIR.search(read_bytes(parent, "tsconfig.json", 1 << 16) or b"")
    except OSError:
        return ""
    return found[1].decode(errors="replace") if found else ""


def _file_names(folder: str, but: Collection[str] = ()) -> set[str]:
    """The names of the files in the first few folders at and below `folder`."""
    names: set[str] = set()
    if not os.path.islink(folder):
        for _, folders, files in islice(os.walk(folder), _SAMPLED_FOLDERS):
            folders[:] = sorted(name for name in folders if name not in but and name[0] != ".")
            names.update(files)
    return names
