"""Haskell."""

from typing import TYPE_CHECKING

from theus.languages.spec import Dependency, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax


def _syntax() -> "Syntax":
    from theus.languages.haskell.syntax import SYNTAX

    return SYNTAX


def _modules() -> "ModuleRules":
    from theus.languages.haskell.modules import HaskellModules

    return HaskellModules()


def _cabal(text: str) -> list[Dependency]:
    from theus.languages.haskell.manifests import read_cabal

    return read_cabal(text)


def _package_yaml(text: str) -> list[Dependency]:
    from theus.languages.haskell.manifests import read_package_yaml

    return read_package_yaml(text)


LANGUAGES = (
    Language(
        name="haskell",
        suffixes=(".hs", ".hsc", ".lhs"),
        interpreters=("runghc", "runhaskell", "stack", "cabal"),
        test_names=("*Spec.hs", "*Test.hs", "*Tests.hs"),
        syntax=_syntax,
        modules=_modules,
        manifests={"*.cabal": _cabal, "package.yaml": _package_yaml},
    ),
)
