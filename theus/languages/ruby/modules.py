"""Which file a `require` means, or else which gem.

The load path is set when a program runs, so the customary folders stand in for it.
"""

from theus.languages.folders import child, joined, parent, upward
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs, packages_of
from theus.languages.ruby.manifests import read_gems

_LOAD_PATH = ("lib", "test", "spec")


class RubyModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        if module.startswith("."):
            return _file(vfs, parent(importer), module) or _file(vfs, "", module)
        found = vfs.cached(_on_load_path, parent(importer), module)
        return found or _gem(vfs, importer, module)


def _file(vfs: Vfs, folder: str, written: str) -> Module | None:
    path = joined(folder, written)
    choices = (f"{path}.rb", path) if path and "." in path.rpartition("/")[2] else (f"{path}.rb",)
    return next((Module(file=one) for one in choices if path and vfs.is_file(one)), None)


def _on_load_path(vfs: Vfs, folder: str, module: str) -> Module | None:
    for home in upward(folder):
        for root in _LOAD_PATH:
            if found := _file(vfs, child(home, root), module):
                return found
    # Another gem of the same repository.
    name = module.removesuffix(".rb") + ".rb"
    for path in vfs.named(name.rpartition("/")[2]):
        if f"/{path}".endswith(f"/lib/{name}"):
            return Module(file=path)
    return _file(vfs, "", module) if "/" in module else None


def _gem(vfs: Vfs, importer: str, module: str) -> Module:
    gems = {gem for home in upward(parent(importer)) for gem in _gems(vfs, home, importer)}
    words = module.removesuffix(".rb").split("/")
    for size in range(len(words), 0, -1):
        for gem in sorted(gems):
            if _letters(gem.removeprefix("gem/")) == _letters("".join(words[:size])):
                return Module(package=gem)
    return OUTSIDE


def _letters(name: str) -> str:
    """The gem `activesupport` is required as `active_support`, and `rack-test` as `rack/test`."""
    return name.replace("-", "").replace("_", "").lower()


def _gems(vfs: Vfs, home: str, importer: str) -> list[str]:
    """A gemspec bears the name of its folder, or of the library that the importer is in."""
    inside = importer.removeprefix(child(home, "lib/")).removesuffix(".rb").split("/")
    stems = {home.rpartition("/")[2], inside[0], inside[0].replace("_", "-"), "-".join(inside[:2])}
    names = ["Gemfile", "gems.rb", *[f"{stem}.gemspec" for stem in stems]]
    return [gem for name in names for gem in vfs.cached(packages_of, child(home, name), read_gems)]
