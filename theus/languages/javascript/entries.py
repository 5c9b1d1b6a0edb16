"""Which source file stands behind a path into one of the repository's own packages.

Invariant: a manifest names built files, which are seldom checked in and never what a reader
wants, so the source that they are built from wins wherever it can be found.
"""

import re
from collections.abc import Iterator

from theus.languages.folders import child, is_within, joined
from theus.languages.javascript.files import (
    Dialect,
    dialect_of,
    file_or_index,
    without_suffix,
)
from theus.languages.javascript.settings import best_match, strings
from theus.languages.javascript.tsconfig import configs_for
from theus.languages.javascript.workspaces import manifest_at
from theus.languages.manifests import section
from theus.languages.modules import Vfs

_ENTRY_FIELDS = ("source", "module", "main", "types", "typings")
# Conditions that pick a variant for one platform; the general entry is preferred.
_PLATFORMS = frozenset(
    ("browser", "worker", "workerd", "edge-light", "react-native", "react-server", "deno", "bun")
)
_BUILT_FOLDER = re.compile(
    r"(?:\.?(?:dist|build|out|output|lib)(?:[-_.][\w.-]++)?|_?(?:esm?\d*|cjs|types)"
    r"|commonjs|mjs|umd|typings|dts)/"
)
_FORMAT_MARKS = re.compile(r"(?:\.(?:esm?|cjs|umd|min|module|modern)){1,3}$")
_SOURCE_FOLDERS = ("src", "source", "lib", "")
_BUILT_DEPTH = 3


def entry(vfs: Vfs, package: str, inner: str) -> str | None:
    """The file for `<name>/<inner>`, or for the package itself if `inner` is empty."""
    manifest = manifest_at(vfs, package)
    exports = manifest.get("exports")
    if exports and not any(key.startswith(".") for key in section(exports)):
        exports = {".": exports}
    if match := best_match(section(exports), f"./{inner}" if inner else "."):
        written = targets(*match)
        if not written:
            return None
    elif inner:
        written = [inner]
    else:
        written = [path for field in _ENTRY_FIELDS for path in strings(manifest.get(field))]
    fallbacks = [inner, f"src/{inner}"]
    return best_file(vfs, package, written) or best_file(vfs, package, fallbacks)


def targets(value: object, star: str) -> list[str]:
    """Every target under an `exports` or `imports` entry, whatever its conditions."""
    found = []
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            found.append(value.replace("*", star))
        elif isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            pending += [value[key] for key in sorted(value, key=_PLATFORMS.__contains__)][::-1]
    return found


def best_file(vfs: Vfs, package: str, written: list[str]) -> str | None:
    """The best file among a manifest's targets: source, else built code, else declarations."""
    paths = [path for target in written if (path := joined(package, target)) is not None]
    present = []
    # `dist/types/index.d.ts` would be taken for `src/types/index.ts`, so code goes first.
    for path in sorted(paths, key=_is_declaration):
        found = file_or_index(vfs, path, Dialect.TYPED)
        if found and dialect_of(found) is Dialect.TYPED:
            return found
        if source := source_of(vfs, package, path):
            return source
        if found:
            present.append(found)
    return min(present, key=_is_declaration, default=None)


def source_of(vfs: Vfs, package: str, built: str) -> str | None:
    """The file that a path in a package's output folder is built from."""
    if not is_within(built, package):
        return None
    stem = _FORMAT_MARKS.sub("", without_suffix(built))
    for path in _unbuilt(vfs, package, stem, may_be_folder=stem == built):
        found = file_or_index(vfs, path, Dialect.TYPED) if path != stem else None
        if found and not _is_declaration(found):
            return found
    return None


def _is_declaration(path: str) -> bool:
    return dialect_of(path) is Dialect.DECLARATION


def _unbuilt(vfs: Vfs, package: str, stem: str, may_be_folder: bool) -> Iterator[str]:
    for config in vfs.cached(configs_for, package):
        if config.out_dir and config.out_dir != package and is_within(stem, config.out_dir):
            root = child(package, "src") if config.root_dir is None else config.root_dir
            yield child(root, stem[len(config.out_dir) + 1 :])
    inner = stem[len(package) :].lstrip("/") + ("/" if may_be_folder else "")
    # `lib` is as often source as output, so only a `src` beside it shows that it is built.
    folders = _SOURCE_FOLDERS[:1] if inner.startswith("lib/") else _SOURCE_FOLDERS
    for _ in range(_BUILT_DEPTH):
        if not (built := _BUILT_FOLDER.match(inner)):
            return
        inner = inner[built.end() :]
        for folder in folders:
            yield child(child(package, folder), inner.rstrip("/") or "index")
