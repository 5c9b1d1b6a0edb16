"""What `tsconfig.json` and `jsconfig.json` say about where modules are.

Invariant: a path is relative to the file that wrote it, not to the one that extends that file.
"""

from collections.abc import Iterator
from fnmatch import fnmatchcase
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
    root_dirs: tuple[str, ...]
    # The patterns of `include` and `files`, and those of `exclude`.
    included: tuple[str, ...]
    excluded: tuple[str, ...]

    def covers(self, folder: str) -> bool:
        """Whether the compiler takes files of that folder under this config."""
        is_excluded = any(_reaches(pattern, folder, whole=True) for pattern in self.excluded)
        return not is_excluded and any(
            _reaches(each, folder, whole=False) for each in self.included
        )

    def in_other_roots(self, path: str) -> list[str]:
        """`rootDirs` are merged into one tree. The longest that holds the path is its own."""
        own = max((root for root in self.root_dirs if is_within(path, root)), key=len, default=None)
        inner = "" if own is None else path[len(own) :].lstrip("/")
        return [child(root, inner) for root in self.root_dirs if own not in (None, root)]

    def aliased(self, specifier: str) -> list[str]:
        """The paths that `paths` gives for a specifier, in the order to try them."""
        targets, star = best_match(self.paths, specifier) or (None, "")
        written = (target.replace("*", star, 1) for target in strings(targets))
        found = (_path(self.folder, self.paths_base, target) for target in written)
        return [path for path in found if path is not None]


def configs_for(vfs: Vfs, folder: str) -> list[Config]:
    """Of the nearest config and all that it refers to: those that cover the folder, then itself."""
    for above in upward(folder):
        if path := vfs.cached(_config_file, above):
            nearest, *others = [vfs.cached(_load, each) for each in vfs.cached(_solution, path)]
            covering = [config for config in (nearest, *others) if config.covers(folder)]
            beside = [config for config in (nearest, *others) if is_within(folder, config.folder)]
            return covering + [
                c for c in beside if c not in covering and (c is nearest or not covering)
            ]
    return []


def _solution(vfs: Vfs, path: str) -> list[str]:
    found = [path]
    for each in found:
        found += [other for other in dict.fromkeys(_references(vfs, each)) if other not in found]
    return found


def _reaches(pattern: str, folder: str, *, whole: bool) -> bool:
    """Whether a pattern takes some files of the folder, or with `whole`, all of them."""
    parts, names = pattern.split("/") if pattern else [], folder.split("/") if folder else []
    # A last part without a wildcard or a suffix is a folder.
    if not parts or not any(mark in parts[-1].lstrip(".") for mark in "*?.") or parts[-1] == "**":
        parts += ["**", "*"]
    if whole and parts[-1] != "*":
        return False
    reached = {0}
    for part in parts[:-1]:
        if part == "**" and reached:
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
    return len(names) in reached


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
        inputs = {
            name: settings[name] for name in ("files", "include", "exclude") if name in settings
        }
        for name, value in (section(settings, "compilerOptions") | inputs).items():
            options.setdefault(name, (parent(current), value))
        bases = (_base(vfs, parent(current), b) for b in strings(settings.get("extends")))
        pending += filter(None, bases)

    def folder_option(name: str) -> str | None:
        origin, value = options.get(name, ("", None))
        return _path(folder, origin, value) if isinstance(value, str) else None

    def listed(name: str) -> tuple[str, ...]:
        origin, value = options.get(name, ("", None))
        found = (_path(folder, origin, written) for written in strings(value))
        return tuple(each for each in found if each is not None)

    base_url = folder_option("baseUrl")
    origin, paths = options.get("paths", ("", None))
    return Config(
        folder=folder,
        base_url=base_url,
        paths=section(paths),
        paths_base=origin if base_url is None else base_url,
        root_dir=folder_option("rootDir"),
        out_dir=folder_option("outDir"),
        root_dirs=listed("rootDirs"),
        included=listed("files")
        + (
            listed("include") if options.keys() & {"files", "include"} else (child(folder, "**/*"),)
        ),
        excluded=listed("exclude"),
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
