"""Which file a JavaScript or TypeScript import means.

A bare name is tried as a built-in, a compiler alias, a path under `baseUrl`, and one of the
repository's packages, in that order.

Invariant: a name becomes an outside package only if nothing says that it should be here.
"""

import re

from theus.languages.folders import child, joined, parent
from theus.languages.javascript.ambient import ambient_files
from theus.languages.javascript.entries import best_file, entry, source_of, targets
from theus.languages.javascript.files import Dialect, dialect_of, file_at, index_of
from theus.languages.javascript.manifests import LOCAL_PROTOCOLS, package_id
from theus.languages.javascript.settings import best_match
from theus.languages.javascript.tsconfig import configs_for
from theus.languages.javascript.workspaces import (
    declared_version,
    local_package,
    manifest_at,
    packages_above,
    split_specifier,
)
from theus.languages.manifests import section
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs

_BUILT_IN_NAMES = """
    assert assert/strict async_hooks buffer bun child_process cluster console crypto dgram
    diagnostics_channel dns dns/promises events fs fs/promises http http2 https inspector
    inspector/promises module net os path path/posix path/win32 perf_hooks process querystring
    readline readline/promises repl stream stream/consumers stream/promises stream/web
    string_decoder timers timers/promises tls trace_events tty url util util/types v8 vm wasi
    worker_threads zlib
"""
_BUILT_INS = frozenset(_BUILT_IN_NAMES.split())
# Projects use these names for folders of their own more often than they import Node's.
_RETIRED_BUILT_INS = frozenset(("constants", "domain", "punycode", "sys"))
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*+:")
# Aliases that frameworks set up in files that are generated or must be run to be read.
_CONVENTIONS = {"@/": ("src", ""), "~/": ("src", "app", ""), "$lib/": ("src/lib",), "/": ("",)}


class JavaScriptModules(ModuleRules):
    def ambient(self, vfs: Vfs, path: str, name: str) -> list[str]:
        return ambient_files(vfs, path, name)

    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        # Bundlers put loaders before a path and options after it.
        specifier = module.rpartition("!")[2].partition("?")[0]
        if specifier.startswith("npm:"):
            name = split_specifier(specifier.removeprefix("npm:"))[0]
            return Module(package=package_id(name[:1] + name[1:].partition("@")[0]))
        if specifier in _BUILT_INS or specifier.startswith("node:"):
            return OUTSIDE
        if not specifier:
            return None
        is_relative = specifier.partition("/")[0] in (".", "..")
        find = _relative if is_relative else _bare
        return vfs.cached(find, parent(importer), specifier, dialect_of(importer))


def _relative(vfs: Vfs, folder: str, specifier: str, dialect: Dialect) -> Module | None:
    path = joined(folder, specifier)
    if path is None:
        return None
    names_folder = specifier.rpartition("/")[2] in ("", ".", "..")
    find = _in_folder if names_folder else _at
    found = vfs.cached(find, path, dialect)
    for config in () if found else vfs.cached(configs_for, folder):
        for other in config.in_other_roots(path):
            found = found or vfs.cached(find, other, dialect)
    return _module(found)


def _bare(vfs: Vfs, folder: str, specifier: str, dialect: Dialect) -> Module | None:
    configs = vfs.cached(configs_for, folder)
    paths = [path for config in configs for path in config.aliased(specifier)]
    bases = [config.base_url for config in configs if config.base_url is not None]
    paths += [path for base in bases if (path := joined(base, specifier)) is not None]
    for path in paths:
        if found := vfs.cached(_at, path, dialect):
            return Module(found)
    if specifier.startswith("#"):
        return _private(vfs, folder, specifier)
    if found := _by_convention(vfs, folder, specifier, dialect):
        return Module(found)
    is_alias = any(
        best_match({key: None for key in config.paths if key != "*"}, specifier)
        for config in configs
    )
    return _package(vfs, folder, specifier, is_alias)


def _package(vfs: Vfs, folder: str, specifier: str, is_alias: bool) -> Module | None:
    if _SCHEME.match(specifier) or specifier in _RETIRED_BUILT_INS | _BUILT_INS:
        return OUTSIDE
    name, inner = split_specifier(specifier)
    package = package_id(name)
    if package is None:
        return None
    local = vfs.cached(local_package, folder, name)
    if local is not None:
        return _module(vfs.cached(entry, local, inner))
    declared = declared_version(vfs, folder, name)
    should_be_here = declared[1].startswith(LOCAL_PROTOCOLS) if declared else is_alias
    return None if should_be_here else Module(package=package)


def _private(vfs: Vfs, folder: str, specifier: str) -> Module | None:
    """A `#name`, from the `imports` of the nearest manifest that has it."""
    for package in vfs.cached(packages_above, folder):
        if match := best_match(section(manifest_at(vfs, package), "imports"), specifier):
            written = targets(*match)
            if own := [target for target in written if target.startswith(".")]:
                return _module(best_file(vfs, package, own))
            return _package(vfs, package, written[0], False) if written else None
    return None


def _by_convention(vfs: Vfs, folder: str, specifier: str, dialect: Dialect) -> str | None:
    prefix, _, inner = specifier.partition("/")
    for source in _CONVENTIONS.get(prefix + "/", ()):
        path = joined(child(_nearest_package(vfs, folder), source), inner)
        if path is not None and (found := vfs.cached(_at, path, dialect)):
            return found
    return None


def _at(vfs: Vfs, path: str, dialect: Dialect) -> str | None:
    return (
        file_at(vfs, path, dialect)
        or _in_folder(vfs, path, dialect)
        or source_of(vfs, _nearest_package(vfs, parent(path)), path)
    )


def _in_folder(vfs: Vfs, folder: str, dialect: Dialect) -> str | None:
    is_package = vfs.is_file(child(folder, "package.json"))
    if is_package and "main" in manifest_at(vfs, folder):
        return vfs.cached(entry, folder, "") or index_of(vfs, folder, dialect)
    found = index_of(vfs, folder, dialect)
    return found or (vfs.cached(entry, folder, "") if is_package else None)


def _nearest_package(vfs: Vfs, folder: str) -> str:
    return next(iter(vfs.cached(packages_above, folder)), "")


def _module(file: str | None) -> Module | None:
    return Module(file) if file else None
