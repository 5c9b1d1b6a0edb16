"""Swift."""

from typing import TYPE_CHECKING

from theus.languages.spec import Dependency, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax


def _syntax() -> "Syntax":
    from theus.languages.swift.syntax import SYNTAX

    return SYNTAX


def _modules() -> "ModuleRules":
    from theus.languages.swift.modules import SwiftModules

    return SwiftModules()


def _manifest(text: str) -> list[Dependency]:
    from theus.languages.swift.manifests import read_package

    return read_package(text)


LANGUAGES = (
    Language(
        name="swift",
        suffixes=(".swift",),
        interpreters=("swift",),
        test_names=("*Tests.swift", "*Test.swift"),
        constructor="init",
        syntax=_syntax,
        modules=_modules,
        manifests={"Package.swift": _manifest},
    ),
)
