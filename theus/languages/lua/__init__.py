"""Lua."""

from typing import TYPE_CHECKING

from theus.languages.spec import Dependency, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax


def _syntax() -> "Syntax":
    from theus.languages.lua.syntax import SYNTAX

    return SYNTAX


def _modules() -> "ModuleRules":
    from theus.languages.lua.modules import LuaModules

    return LuaModules()


def _rockspec(text: str) -> list[Dependency]:
    from theus.languages.lua.manifests import read_rockspec

    return read_rockspec(text)


LANGUAGES = (
    Language(
        name="lua",
        suffixes=(".lua",),
        interpreters=("lua", "luajit"),
        test_names=("*_spec.lua", "*_test.lua", "test_*.lua"),
        syntax=_syntax,
        modules=_modules,
        manifests={"*.rockspec": _rockspec},
    ),
    Language(name="rockspec", kind="config", suffixes=(".rockspec",)),
)
