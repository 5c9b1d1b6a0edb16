import pytest

from tests.languages.vfs import target, vfs_of
from theus.languages.rust.manifests import read_cargo
from theus.languages.spec import ManifestError

MANIFEST = """\
[package]
name = "shop"
edition = "2021"
[lib]
name = "store"
path = "code/root.rs"
[dependencies]
serde-json = "1"
old = { package = "rand", version = "0.7" }
tax = { path = "../tax" }
[target.'cfg(unix)'.dependencies]
libc.workspace = true
[dev-dependencies.insta]
version = "1"
[patch.crates-io]
insta = { path = "../insta" }
"""


def test_a_manifest_lists_published_packages_by_their_real_names():
    assert sorted(read_cargo(MANIFEST), key=lambda found: found.line) == [
        ("cargo/serde-json", 8),
        ("cargo/rand", 9),
        ("cargo/libc", 12),
        ("cargo/insta", 13),
    ]


def test_a_broken_manifest_is_refused_and_an_odd_one_is_empty():
    with pytest.raises(ManifestError, match="not valid TOML"):
        read_cargo("[package")
    assert read_cargo("dependencies = 1\ntarget = [2]\nworkspace = 'x'") == []


@pytest.mark.parametrize(
    ("importer", "module", "expected"),
    [
        ("code/root.rs", "mod cart", "shop/code/cart.rs"),
        ("code/cart.rs", "mod line", "shop/code/cart/line/mod.rs"),
        ("code/cart/line/mod.rs", "super 1", "shop/code/cart.rs"),
        ("code/cart/line/mod.rs", "crate", "shop/code/root.rs"),
        ("code/root.rs", "super 1", None),
        ("code/root.rs", "file ../../../outside.rs", None),
        ("src/bin/tool.rs", "crate", "shop/src/bin/tool.rs"),
        ("src/bin/tool.rs", "store", "shop/code/root.rs"),
        ("code/root.rs", "tax", "tax/src/lib.rs"),
        ("code/root.rs", "insta", "insta/src/lib.rs"),
        ("code/root.rs", "serde_json", "cargo/serde-json"),
        ("code/root.rs", "old", "cargo/rand"),
        ("code/root.rs", "std", "outside"),
        ("code/cart.rs", "cart", None),
    ],
)
def test_where_a_module_is(importer, module, expected):
    vfs = vfs_of(
        "shop/code/root.rs shop/code/cart.rs shop/code/cart/line/mod.rs shop/src/bin/tool.rs"
        " tax/src/lib.rs insta/src/lib.rs",
        {
            "shop/Cargo.toml": MANIFEST,
            "tax/Cargo.toml": "[package]\nname = 'tax'",
            "insta/Cargo.toml": "[package]\nname = 'insta'",
        },
    )
    assert target(vfs, f"shop/{importer}", module) == expected


def test_tests_are_selected_by_their_paths_wherever_they_are(repo):
    repo.write(
        {
            "Cargo.toml": "[package]\nname = 'shop'\nedition = '2021'\n",
            "src/lib.rs": "pub mod cart;\n",
            "src/cart.rs": "pub fn total() {}\n#[cfg(test)]\nmod tests {\n  use super::*;\n"
            "  fn helper() { total() }\n  #[test]\n  fn adds() { assert_eq!(helper(), ()) }\n"
            "  #[test]\n  fn passes() {}\n}\n",
            "tests/pay.rs": "#[tokio::test]\nasync fn pays() { shop::cart::total() }\n",
        }
    )
    selected = repo.run("impact", "total", "--tests").stdout.split()
    assert sorted(selected) == ["cart::tests::adds", "pays"]


def test_an_impl_makes_its_type_inherit_the_trait(repo):
    files = {
        "lib.rs": "mod dog;\npub struct Dog;\npub trait Speak {}\n",
        "dog.rs": "impl crate::Speak for crate::Dog {}\nimpl Clone for crate::Dog {}\n",
    }
    edges = repo.write(files).graph()["edges"]
    assert [(e["source"], e["target"]) for e in edges if e.get("kind") == "inherit"] == [
        ("symbol:lib.rs::Dog", "symbol:lib.rs::Speak")
    ]
