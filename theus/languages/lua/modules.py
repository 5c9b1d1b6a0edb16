"""Which file `require` or `dofile` means.

`package.path` is set at run time, so the usual roots are tried, the nearest first.
"""

from theus.languages.folders import child, joined, parent, upward
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs

_ROOTS = ("", "lua", "src", "lib")
_STANDARD = frozenset(
    {"coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8"}
    | {"bit", "bit32", "ffi", "jit"}
)


class LuaModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        """A path starts with `./`."""
        if module in _STANDARD:
            return OUTSIDE
        is_path = module.startswith("./")
        stem = module.removesuffix(".lua") if is_path else module.replace(".", "/")
        for folder in upward(parent(importer)):
            for root in _ROOTS:
                base = joined(child(folder, root), stem)
                for path in (f"{base}.lua", f"{base}/init.lua") if base else ():
                    # A wrapper often bears the name of the outside module that it loads.
                    if path != importer and vfs.is_file(path):
                        return Module(file=path)
        if is_path:
            return None
        if "/" in stem:
            ending = f"/{stem}.lua"
            found = [p for p in vfs.named(ending.rpartition("/")[2]) if p.endswith(ending)]
            if len(found) == 1:
                return Module(file=found[0])
        return OUTSIDE
