"""Rust."""

from typing import TYPE_CHECKING

from theus.languages.spec import Dependency, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules


def _syntax() -> "Syntax":
    from theus.languages.rust.syntax import SYNTAX

    return SYNTAX


def _tests() -> "TestRules":
    from theus.languages.rust.tests import RustTests

    return RustTests()


def _modules() -> "ModuleRules":
    from theus.languages.rust.modules import RustModules

    return RustModules()


def _read_cargo(text: str) -> list[Dependency]:
    from theus.languages.rust.manifests import read_cargo

    return read_cargo(text)


LANGUAGES = (
    Language(
        name="rust",
        suffixes=(".rs",),
        interpreters=("rust-script",),
        test_names=("tests.rs", "*_test.rs", "*_tests.rs"),
        syntax=_syntax,
        modules=_modules,
        tests=_tests,
        manifests={"Cargo.toml": _read_cargo},
    ),
)
