"""Lua."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="lua",
        suffixes=(".lua",),
        interpreters=("lua", "luajit"),
        test_names=("*_spec.lua", "*_test.lua", "test_*.lua"),
        syntax=lazy("lua.syntax:SYNTAX"),
        modules=lazy("lua.modules:LuaModules"),
        manifests={"*.rockspec": lazy("lua.manifests:read_rockspec")},
    ),
    Language(name="rockspec", kind="config", suffixes=(".rockspec",)),
)
