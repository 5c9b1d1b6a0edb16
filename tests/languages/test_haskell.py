import pytest

from tests.languages.vfs import target, vfs_of
from theus.languages.haskell.manifests import read_cabal, read_package_yaml

CABAL = """\
name: shop
library
  Build-Depends: base >=4 && <5, text
    -- , gone
    , deep:{one, two} ^>=1.0
  if flag(x)
    build-depends:
      unix
        >= 2
  ghc-options: -Wall
test-suite spec
  build-depends: shop, hspec
"""
PACKAGE_YAML = """\
name: shop
dependencies:
- base >= 4  # always
- name: text
  version: 2
library:
  dependencies: [mtl, "stm"]
  source-dirs: src
tests:
  spec:
    dependencies:
      shop: {}
      hspec:
        version: 2
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (read_cabal, CABAL, {"base": 3, "text": 3, "deep": 5, "unix": 8, "hspec": 12}),
        (read_package_yaml, PACKAGE_YAML, {"base": 3, "text": 4, "mtl": 7, "stm": 7, "hspec": 13}),
    ],
)
def test_a_manifest_lists_the_packages_of_others(read, text, expected, ending):
    assert read(text.replace("\n", ending)) == [(f"hackage/{n}", at) for n, at in expected.items()]


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("Shop.Util", "b/src/Shop/Util.hs"),
        ("a:Shop.Util", "a/src/Shop/Util.hs"),
        ("Util", None),
        ("Help", "b/Tests/Help.hs"),
        ("Data.Map.Strict", "hackage/containers"),
    ],
)
def test_a_module_is_the_nearest_file_of_its_whole_name(module, expected):
    files = vfs_of("a/src/Shop/Util.hs b/src/Shop/Util.hs", {"b/Tests/Help.hs": "module Help"})
    assert target(files, "b/app/Main.hs", module) == expected


def test_a_project_yields_its_packages_and_variables(repo):
    code = 'main = lookupEnv "PORT" >> E.getEnv "HOST" >> print "NAME"\n'
    graph = repo.write({"shop.cabal": "library\n  build-depends: base\n", "Main.hs": code}).graph()
    assert {node["id"] for node in graph["nodes"] if node["type"] == "entity"} == {
        "entity:package:hackage/base",
        "entity:env:PORT",
        "entity:env:HOST",
    }
