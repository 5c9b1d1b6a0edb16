"""Rockspecs, and the files that `require` leads to."""

from tests.languages.vfs import target, vfs_of
from theus.languages.lua.manifests import read_rockspec
from theus.languages.spec import Dependency


def test_a_rockspec_lists_its_rocks_and_not_the_interpreter():
    text = """dependencies = {
      "lua >= 5.1", -- "old"
      'LuaSocket ~> 3',
    }
    external_dependencies = { SSL = { header = "ssl.h" } }
    test_dependencies = { "busted" }"""
    assert read_rockspec(text) == [
        Dependency("luarocks/luasocket", 3),
        Dependency("luarocks/busted", 6),
    ]


def test_a_module_is_found_under_the_usual_roots_and_never_in_the_file_that_asks():
    vfs = vfs_of("src/app/json.lua src/app/db/init.lua spec/a.lua deep/x/y.lua io.lua")
    assert target(vfs, "spec/a.lua", "app.db") == "src/app/db/init.lua"
    assert target(vfs, "spec/a.lua", "x.y") == "deep/x/y.lua"
    assert target(vfs, "spec/a.lua", "io") == "outside"
    assert target(vfs, "src/app/json.lua", "json") == "outside"
