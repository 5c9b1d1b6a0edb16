"""Which folder a Go import path means. A package is the namespace of its folder."""

from theus.languages.folders import child, is_within, joined, parent
from theus.languages.go.manifests import directives
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs, folder_with


def namespace_of(path: str, package: str) -> str:
    """A folder may also hold a program and outside tests, which nothing imports."""
    apart = " " + package if package == "main" or package.endswith("_test") else ""
    return f"/{parent(path)}{apart}"


class GoModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        if module.startswith("."):
            return _package(vfs, joined(parent(importer), module))
        home = vfs.cached(folder_with, parent(importer), "go.mod")
        return vfs.cached(_locate, home, module)


def _locate(vfs: Vfs, home: str | None, module: str) -> Module | None:
    roots = vfs.cached(_roots, home)
    for name in sorted((name for name in roots if is_within(module, name)), key=len, reverse=True):
        if found := _package(vfs, joined(roots[name], "." + module[len(name) :])):
            return found
    if "." not in module.partition("/")[0]:
        return OUTSIDE
    if found := _package(vfs, joined(home or "", f"vendor/{module}")):
        return found
    if home is None:
        # Before modules, a repository's own packages were named by where it was hosted.
        return _package(vfs, module.split("/", 3)[3]) if module.count("/") > 2 else None
    required = directives(vfs.text(child(home, "go.mod")) or "", "require")
    names = [words[0] for words, _ in required if is_within(module, words[0])]
    return Module(package="go/" + max(names, key=len, default="/".join(module.split("/")[:3])))


def _roots(vfs: Vfs, home: str | None) -> dict[str, str]:
    """The folder of each module path. Later sources outrank earlier ones."""
    roots: dict[str, str] = {}
    folders = [parent(path) for path in vfs.named("go.mod")][::-1]
    manifests = [] if home is None else [(home, "go.mod")]
    if home is not None and (work := folder_with(vfs, home, "go.work")) is not None:
        used = directives(vfs.text(child(work, "go.work")) or "", "use")
        folders += [f for words, _ in used if (f := joined(work, words[0])) is not None]
        manifests.append((work, "go.work"))
    for folder in folders if home is None else [*folders, home]:
        if name := vfs.cached(_module_path, folder):
            roots[name] = folder
    for folder, filename in manifests:
        for words, _ in directives(vfs.text(child(folder, filename)) or "", "replace"):
            target = joined(folder, words[-1]) if words[-1].startswith(".") else None
            if "=>" in words and target is not None:
                roots[words[0]] = target
    return roots


def _module_path(vfs: Vfs, folder: str) -> str:
    found = directives(vfs.text(child(folder, "go.mod")) or "", "module")
    return next((words[0] for words, _ in found), "")


def _package(vfs: Vfs, folder: str | None) -> Module | None:
    is_known = folder is not None and vfs.has_namespace(f"/{folder}")
    return Module(namespace=f"/{folder}") if is_known else None
