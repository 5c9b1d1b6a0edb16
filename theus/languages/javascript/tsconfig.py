"""What `tsconfig.json` and `jsconfig.json` say about where modules are.

Invariant: a path is relative to the file that wrote it, not to the one that extends that file.
"""

from collections.abc import Iterator
from typing import NamedTuple

from theus.languages.folders import child, is_within, joined, parent, upward
from theus.languages.javascript.settings import best_match, settings_at, strings
from theus.languages.javascript.workspaces import local_package, split_specifier
from theus.languages.manifests import Settings, section
from theus.languages.modules import Vfs

_FILENAMES = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
_OWN_FOLDER = "${configDir}"


class Config(NamedTuple):
    """Folders are relative to the root. `paths` holds targets as written, under `paths_base`."""

    folder: str
    base_url: str | None
    paths: Settings
    paths_base: str
    root_dir: str | None
    out_dir: str | None

    def aliased(self, specifier: str) -> list[str]:
        """The paths that `paths` gives for a specifier, in the order to try them."""
        targets, star = best_match(self.paths, specifier) or (None, "")
        written = (target.replace("*", star, 1) for target in strings(targets))
        found = (_path(self.folder, self.paths_base, target) for target in written)
        return [path for path in found if path is not None]


def configs_for(vfs: Vfs, folder: str) -> list[Config]:
    """The nearest config, then those that it refers to and that may cover this folder."""
    for above in upward(folder):
        if path := vfs.cached(_config_file, above):
            paths = [
                path,
                *(p for p in _references(vfs, path) if is_within(folder, parent(p))),
            ]
            return [vfs.cached(_load, path) for path in paths]
    return []


def _config_file(vfs: Vfs, folder: str) -> str | None:
    return next(filter(vfs.is_file, (child(folder, name) for name in _FILENAMES)), None)


def _references(vfs: Vfs, path: str) -> Iterator[str]:
    references = settings_at(vfs, path).get("references")
    for reference in references if isinstance(references, list) else ():
        for written in strings(section(reference).get("path")):
            if found := _named_file(vfs, joined(parent(path), written)):
                yield found


def _load(vfs: Vfs, path: str) -> Config:
    folder = parent(path)
    # Each option with the folder of the file that set it.
    options: dict[str, tuple[str, object]] = {}
    pending, seen = [path], set()
    while pending:
        current = pending.pop()
        if current in seen:
            continue
        seen.add(current)
        settings = settings_at(vfs, current)
        for name, value in section(settings, "compilerOptions").items():
            options.setdefault(name, (parent(current), value))
        bases = (_base(vfs, parent(current), b) for b in strings(settings.get("extends")))
        pending += filter(None, bases)

    def folder_option(name: str) -> str | None:
        origin, value = options.get(name, ("", None))
        return _path(folder, origin, value) if isinstance(value, str) else None

    base_url = folder_option("baseUrl")
    origin, paths = options.get("paths", ("", None))
    return Config(
        folder=folder,
        base_url=base_url,
        paths=section(paths),
        paths_base=origin if base_url is None else base_url,
        root_dir=folder_option("rootDir"),
        out_dir=folder_option("outDir"),
    )


def _base(vfs: Vfs, folder: str, written: str) -> str | None:
    if written.startswith("."):
        return _named_file(vfs, joined(folder, written))
    name, inner = split_specifier(written)
    package = vfs.cached(local_package, folder, name)
    return None if package is None else _named_file(vfs, joined(package, inner))


def _named_file(vfs: Vfs, path: str | None) -> str | None:
    if path is None:
        return None
    options = (path, path + ".json", child(path, "tsconfig.json"))
    return next(filter(vfs.is_file, options), None)


def _path(own_folder: str, origin: str, written: str) -> str | None:
    if written.startswith(_OWN_FOLDER):
        return joined(own_folder, "." + written.removeprefix(_OWN_FOLDER))
    return joined(origin, written)
