"""Which dependency holds a module. The repository's own modules are found by their names."""

from theus.languages.elixir.manifests import read_mix
from theus.languages.modules import Module, ModuleRules, Vfs, packages_in


class ElixirModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        """By convention, `Phoenix.LiveView.Socket` is in `phoenix_live_view`, or else `phoenix`."""
        declared, words = vfs.cached(_declared), module.lstrip(":").lower().split(".")
        for count in range(len(words), 0, -1):
            if package := declared.get("".join(words[:count]).replace("_", "")):
                return Module(package=package)
        return Module()


def _declared(vfs: Vfs) -> dict[str, str]:
    packages = packages_in(vfs, [("mix.exs", read_mix)])
    return {package.removeprefix("hex/").replace("_", ""): package for package in packages}
