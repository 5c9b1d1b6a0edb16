"""Which package names are the repository's own, and where those packages are.

Invariant: a `package.json` answers to its name only for code inside it, in a workspace that
lists it, or in a package that links to it or is a clone beside it.
A fixture called `react` captures nobody's imports.
"""

import re
from fnmatch import fnmatchcase

from theus.languages.folders import child, is_within, joined, parent, upward
from theus.languages.javascript.manifests import DEPENDENCY_FIELDS, LOCAL_PROTOCOLS
from theus.languages.javascript.settings import settings_at, strings
from theus.languages.manifests import Settings, section
from theus.languages.modules import Vfs, side_by_side

_PNPM_LIST = re.compile(
    r"""^["']?packages["']?[ \t]*+:((?:.*+)(?:\n(?![\w"']).*+)*+)""", re.MULTILINE
)
_PNPM_ITEM = re.compile(r"""#.*+|"([^"\n]*+)"|'([^'\n]*+)'|(?!-\s)([^\s,\[\]]++)""")
_BRACES = re.compile(r"\{([^{}]*+)\}")


def manifest_at(vfs: Vfs, folder: str) -> Settings:
    return settings_at(vfs, child(folder, "package.json"))


def packages_above(vfs: Vfs, folder: str) -> list[str]:
    """The folders with a `package.json`, from this one upward."""
    return [above for above in upward(folder) if vfs.is_file(child(above, "package.json"))]


def declared_version(vfs: Vfs, folder: str, name: str) -> tuple[str, str] | None:
    """The nearest package that depends on `name`, and the version that it asks for."""
    for package in vfs.cached(packages_above, folder):
        manifest = manifest_at(vfs, package)
        for field in DEPENDENCY_FIELDS:
            for version in strings(section(manifest, field).get(name)):
                return package, version
    return None


def local_package(vfs: Vfs, folder: str, name: str) -> str | None:
    """The folder of the package that `name` means from `folder`, if it is in the repository."""
    owner, version = declared_version(vfs, folder, name) or ("", "")
    if version.startswith("npm:"):
        return None
    if version.startswith(LOCAL_PROTOCOLS):
        target = version.partition(":")[2]
        linked = joined(owner, target) if target else None
        if linked is not None and vfs.is_file(child(linked, "package.json")):
            return linked
        # `workspace:other@*` installs a member under another name.
        name = target.rpartition("@")[0] or name
    for package in vfs.cached(packages_above, folder):
        if manifest_at(vfs, package).get("name") == name:
            return package
    for root, globs in vfs.cached(_workspaces_above, folder):
        members = vfs.cached(_members, root, globs)
        if name in members:
            return members[name]
    return vfs.cached(_published).get(name) if version else None


def _published(vfs: Vfs) -> dict[str, str]:
    """The packages of projects that stand side by side, and of their workspaces."""
    found: dict[str, str] = {}
    for top in side_by_side(vfs, "package.json"):
        own = dict.fromkeys(strings(manifest_at(vfs, top).get("name")), top)
        found = own | vfs.cached(_members, top, vfs.cached(_globs, top)) | found
    return {name: at for name, at in found.items() if not manifest_at(vfs, at).get("private")}


def split_specifier(specifier: str) -> tuple[str, str]:
    """A bare specifier's package name, and the path inside that package."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _workspaces_above(vfs: Vfs, folder: str) -> list[tuple[str, tuple[str, ...]]]:
    roots = {*vfs.cached(packages_above, folder)}
    roots.update(map(parent, vfs.named("pnpm-workspace.yaml")))
    listed = ((root, vfs.cached(_globs, root)) for root in upward(folder) if root in roots)
    return [(root, globs) for root, globs in listed if globs]


def _globs(vfs: Vfs, root: str) -> tuple[str, ...]:
    listed = manifest_at(vfs, root).get("workspaces")
    globs = strings(section(listed).get("packages", listed))
    globs += strings(settings_at(vfs, child(root, "lerna.json")).get("packages"))
    text = vfs.text(child(root, "pnpm-workspace.yaml")) or ""
    if block := _PNPM_LIST.search(text.removeprefix("\ufeff")):
        globs += filter(None, map("".join, _PNPM_ITEM.findall(block[1])))
    return tuple(expanded for glob in globs for expanded in _expanded(glob))


def _expanded(glob: str) -> list[str]:
    braces = _BRACES.search(glob)
    if not braces:
        return [glob]
    return [glob[: braces.start()] + item + glob[braces.end() :] for item in braces[1].split(",")]


def _members(vfs: Vfs, root: str, globs: tuple[str, ...]) -> dict[str, str]:
    members: dict[str, str] = {}
    folders = [parent(path) for path in vfs.named("package.json") if is_within(path, root)]
    for folder in sorted(folders, key=lambda folder: folder.count("/")):
        parts = [part for part in folder[len(root) :].split("/") if part]
        fitting = [glob for glob in globs if _fits(parts, glob.removeprefix("!"))]
        if fitting and not any(glob.startswith("!") for glob in fitting):
            for name in strings(manifest_at(vfs, folder).get("name")):
                members.setdefault(name, folder)
    return members


def _fits(parts: list[str], glob: str) -> bool:
    """Whether a folder fits a glob in which `**` stands for any number of folders."""
    consumed = {0}
    for piece in glob.split("/"):
        if piece == "**" and consumed:
            consumed = set(range(min(consumed), len(parts) + 1))
        elif piece not in ("", "."):
            consumed = {n + 1 for n in consumed if n < len(parts) and fnmatchcase(parts[n], piece)}
    return len(parts) in consumed
