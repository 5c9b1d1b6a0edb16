"""Which file a Zig `@import` means. `build.zig` is read as text, and is never run."""

import re

from theus.languages.folders import child, parent, upward
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs, file_module

_BUILT_IN = frozenset({"std", "builtin", "root"})
_COMMENT = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_ROOT = re.compile(r'\.root_source_file\s*=[^"\n]*"([^"\n]+)"')
_NAMED = re.compile(r'\.add(?:Module|AnonymousImport)\(\s*"([^"\n]+)"')
_VARIABLE = re.compile(r"\b(?:const|var) (\w+)")
_OFFERED = re.compile(r'(?:\.addImport\(|\.name\s*=)\s*"([^"\n]+)",\s*(?:\.module\s*=\s*)?(\w+)')
_DEPENDENCY = re.compile(r'\.(?:d|lazyD)ependency\(\s*"([^"\n]+)"')


class ZigModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        if module.endswith((".zig", ".zon")):
            return file_module(vfs, parent(importer), module)
        if module in _BUILT_IN:
            return OUTSIDE
        scripts = [child(folder, "build.zig") for folder in upward(parent(importer))]
        for script in filter(vfs.is_file, scripts):
            if found := vfs.cached(_modules, script).get(module):
                return found
        return Module(package=f"zig/{module}")


def _modules(vfs: Vfs, script: str) -> dict[str, Module]:
    """The modules that a build script names, directly or by way of a variable."""
    named: dict[str, Module] = {}
    variables: dict[str, Module] = {}
    for statement in _COMMENT.sub("", vfs.text(script) or "").split(";"):
        module = None
        if root := _ROOT.search(statement):
            module = file_module(vfs, parent(script), root[1])
        elif dependency := _DEPENDENCY.search(statement):
            module = Module(package=f"zig/{dependency[1]}")
        if module and (name := _NAMED.search(statement)):
            named[name[1]] = module
        if module and (variable := _VARIABLE.search(statement)):
            variables[variable[1]] = module
        for offered, holder in _OFFERED.findall(statement):
            if holder in variables:
                named[offered] = variables[holder]
    return named
