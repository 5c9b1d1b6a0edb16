"""Which file a `require` means, or else which gem.

The load path is set when a program runs, so the customary folders stand in for it.
"""

from theus.languages.folders import child, joined, parent, upward
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Workspace
from theus.languages.ruby.manifests import read_gems

_LOAD_PATH = ("lib", "test", "spec")


class RubyModules(ModuleRules):
    def locate(self, workspace: Workspace, importer: str, module: str) -> Module | None:
        if module.startswith("."):
            return _file(workspace, parent(importer), module) or _file(workspace, "", module)
        return workspace.cached(_on_load_path, parent(importer), module)


def _file(workspace: Workspace, folder: str, written: str) -> Module | None:
    path = joined(folder, written)
    choices = (f"{path}.rb", path) if path and "." in path.rpartition("/")[2] else (f"{path}.rb",)
    return next((Module(file=one) for one in choices if path and workspace.is_file(one)), None)


def _on_load_path(workspace: Workspace, folder: str, module: str) -> Module:
    for home in upward(folder):
        for root in _LOAD_PATH:
            if found := _file(workspace, child(home, root), module):
                return found
    # Another gem of the same repository.
    name = module.removesuffix(".rb") + ".rb"
    for path in workspace.named(name.rpartition("/")[2]):
        if f"/{path}".endswith(f"/lib/{name}"):
            return Module(file=path)
    gems = {gem for home in upward(folder) for gem in workspace.cached(_gems, home)}
    words = module.removesuffix(".rb").split("/")
    for size in range(len(words), 0, -1):
        for gem in sorted(gems):
            if _letters(gem.removeprefix("gem/")) == _letters("".join(words[:size])):
                return Module(package=gem)
    return ("/" in module and _file(workspace, "", module)) or OUTSIDE


def _letters(name: str) -> str:
    """The gem `activesupport` is required as `active_support`, and `rack-test` as `rack/test`."""
    return name.replace("-", "").replace("_", "").lower()


def _gems(workspace: Workspace, folder: str) -> list[str]:
    """A gemspec is found by the name of its folder, or of the gem that a lock file lists first."""
    names = ["Gemfile", "gems.rb", f"{folder.rpartition('/')[2]}.gemspec"]
    texts = [workspace.text(child(folder, name)) or "" for name in names]
    return [dependency.package for text in texts for dependency in read_gems(text)]
