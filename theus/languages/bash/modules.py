"""Which file a script sources.

A path that starts with a variable is known only by its end, so the nearest file that fits is taken.
"""

from theus.languages.folders import parent, upward
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs, file_module

# Stands for the start of a path that is worked out when the script runs.
ANYWHERE = "*/"


class BashModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        tail, home = module.removeprefix(ANYWHERE), parent(importer)
        # A plain path is from the working folder: commonly the script's own, or the root.
        for folder in upward(home) if tail != module else (home, ""):
            if found := file_module(vfs, folder, tail):
                return found
        if tail != module:
            namesakes = vfs.named(tail.rpartition("/")[2])
            fitting = [path for path in namesakes if path.endswith(f"/{tail}")]
            if len(fitting) == 1:
                return Module(file=fitting[0])
        return OUTSIDE
