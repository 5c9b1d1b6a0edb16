"""Which file a Rust module or crate is.

A module is written as `crate`, `super LEVELS`, a crate's name, `mod a/b` for a `mod` item, or
`file a/b.rs` for one with a `path` attribute. `macros NAME` is a crate's macros alone.
"""

import re
from collections.abc import Sequence

from theus.languages.folders import child, joined, parent, upward
from theus.languages.manifests import Settings, parse_toml, section
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs, folder_with, side_by_side
from theus.languages.rust.manifests import dependencies
from theus.languages.spec import ManifestError

_MANIFEST = "Cargo.toml"
_STANDARD = frozenset({"std", "core", "alloc", "proc_macro"})
_ROOT_NAMES = ("lib.rs", "main.rs")
# Each file directly in one of these is a crate of its own.
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")
_MAX_DEPTH = 64


def namespace_of(path: str, written: str = "") -> str:
    """Where a file's macros are shared: as near to its crate as the path alone can tell."""
    folders = path.split("/")[:-1]
    for names in (("src",), ("tests", "examples", "benches")):
        if found := [at for at, name in enumerate(folders) if name in names]:
            return "/" + "/".join(folders[: found[-1] + 1])
    return "/"


class RustModules(ModuleRules):
    def packages(self, vfs: Vfs, manifest: str, package: str) -> Sequence[str]:
        home, key = parent(manifest), package.removeprefix("cargo/")
        if "workspace" not in dict(dependencies(vfs.cached(_manifest, home))).get(key, {}):
            return (package,)
        said = _inherited(vfs, home, key)[1]
        return () if "path" in said else (f"cargo/{said.get('package', key)}",)

    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        sort, _, rest = module.partition(" ")
        if not rest:
            if module == "crate":
                return _module(_root(vfs, importer))
            return _crate(vfs, importer, module)
        if sort == "super":
            file: str | None = importer
            for _ in range(int(rest)):
                file = file and vfs.cached(_declarer, file)
            return _module(file)
        if sort == "macros":
            found = _crate(vfs, importer, rest)
            return found and Module(namespace=found.namespace)
        return _module(_declared(vfs, importer, rest, sort == "file"))


def _module(file: str | None) -> Module | None:
    return None if file is None else Module(file=file, namespace=namespace_of(file))


def _declared(vfs: Vfs, importer: str, written: str, is_path: bool) -> str | None:
    beside, below = parent(importer), importer.removesuffix(".rs")
    owns_folder = is_path or importer.endswith("/mod.rs") or _is_root(vfs, importer)
    # The other folder is right for a file that a `path` attribute brought in.
    for folder in (beside, below) if owns_folder else (below, beside):
        for name in (written,) if is_path else (f"{written}.rs", f"{written}/mod.rs"):
            path = joined(folder, name)
            if path and path != importer and vfs.is_file(path):
                return path
    return None


def _root(vfs: Vfs, path: str) -> str | None:
    for _ in range(_MAX_DEPTH):
        above = vfs.cached(_declarer, path)
        if above is None:
            return None if path.endswith("/mod.rs") else path
        path = above
    return None


def _declarer(vfs: Vfs, path: str) -> str | None:
    """The file that has the `mod` item for this one."""
    if _is_root(vfs, path):
        return None
    own = parent(path) if path.endswith("/mod.rs") else path.removesuffix(".rs")
    home = vfs.cached(_home, parent(path))
    for folder in upward(parent(own)):
        targets = [t for t in vfs.cached(_targets, home) if parent(t) == folder]
        usual = [child(folder, name) for name in ("mod.rs", *_ROOT_NAMES)]
        files = dict.fromkeys([*usual, *targets, f"{folder}.rs"])
        if found := [file for file in files if file != path and vfs.is_file(file)]:
            if len(found) == 1:
                return found[0]
            item = re.compile(rf"\bmod\s+(r#)?{re.escape(own.rpartition('/')[2])}\b")
            return next((f for f in found if item.search(vfs.text(f) or "")), found[0])
        if folder == home:
            break
        own = folder
    return None


def _is_root(vfs: Vfs, path: str) -> bool:
    folder, _, name = path.rpartition("/")
    home = vfs.cached(_home, folder)
    if name in _ROOT_NAMES or path in vfs.cached(_targets, home):
        return True
    in_folder = any(folder == child(home or "", usual) for usual in _TARGET_FOLDERS)
    return (in_folder and name != "mod.rs") or path == child(home or "", "build.rs")


def _home(vfs: Vfs, folder: str) -> str | None:
    return folder_with(vfs, folder, _MANIFEST)


def _manifest(vfs: Vfs, home: str | None) -> Settings:
    try:
        return {} if home is None else parse_toml(vfs.text(child(home, _MANIFEST)) or "")
    except ManifestError:
        # Reading the manifest as a file reports this.
        return {}


def _targets(vfs: Vfs, home: str | None) -> list[str]:
    """The crate roots whose paths the manifest spells out."""
    manifest = vfs.cached(_manifest, home)
    tables = [manifest.get("lib")]
    for sort in ("bin", "test", "example", "bench"):
        tables += manifest[sort] if isinstance(manifest.get(sort), list) else []
    paths = (joined(home or "", str(t["path"])) for t in map(section, tables) if "path" in t)
    return [path for path in paths if path]


def _crate(vfs: Vfs, importer: str, name: str) -> Module | None:
    if name in _STANDARD:
        return OUTSIDE
    home = vfs.cached(_home, parent(importer))
    if found := vfs.cached(_crates, home).get(name):
        return found
    package = section(vfs.cached(_manifest, home), "package")
    if package and package.get("edition", "2015") == "2015":
        # In that edition a path starts at the crate's root.
        root = _root(vfs, importer)
        return _module(root and _declared(vfs, root, name, False))
    return None


def _crates(vfs: Vfs, home: str | None) -> dict[str, Module]:
    """The crates that a package's code can name, its own library among them."""
    if home is None:
        return {}
    crates: dict[str, Module] = {}
    own = _library(vfs, home)
    for key, details in dependencies(vfs.cached(_manifest, home)):
        folder, said = _inherited(vfs, home, key) if "workspace" in details else (home, details)
        package = str(said.get("package", key))
        place = joined(folder, str(said["path"])) if "path" in said else None
        place = vfs.cached(_patched, folder).get(package) if place is None else place
        place = vfs.cached(_published).get(package) if place is None else place
        library = None if place is None else _library(vfs, place)
        name = library[0] if library and "package" not in said else key.replace("-", "_")
        crates[name] = library[1] if library else Module(package=f"cargo/{package}")
    return dict([own] if own else []) | crates


def _inherited(vfs: Vfs, home: str, key: str) -> tuple[str, Settings]:
    """What the workspace says of a dependency, and the folder that its path starts from."""
    for folder in upward(home):
        shared = section(vfs.cached(_manifest, folder), "workspace", "dependencies")
        if key in shared:
            return folder, section(shared, key)
    return home, {}


def _patched(vfs: Vfs, home: str) -> dict[str, str | None]:
    """The folders that stand in for published packages."""
    return {
        name: joined(folder, str(details["path"]))
        for folder in upward(home)
        for source in section(vfs.cached(_manifest, folder), "patch").values()
        for name, details in section(source).items()
        if "path" in section(details)
    }


def _published(vfs: Vfs) -> dict[str, str]:
    """The packages of projects that stand side by side, and of their workspaces."""
    tops = side_by_side(vfs, _MANIFEST)
    homes = (parent(path) for path in vfs.named(_MANIFEST))
    packages = (
        (section(vfs.cached(_manifest, home), "package"), home)
        for home in homes
        if not set(tops).isdisjoint(upward(home))
    )
    return {str(p["name"]): home for p, home in packages if "name" in p and p.get("publish", True)}


def _library(vfs: Vfs, home: str) -> tuple[str, Module] | None:
    manifest = vfs.cached(_manifest, home)
    library = section(manifest, "lib")
    name = library.get("name") or section(manifest, "package").get("name")
    file = joined(home, str(library.get("path", "src/lib.rs")))
    module = _module(file) if file and vfs.is_file(file) else None
    return (str(name).replace("-", "_"), module) if name and module else None
