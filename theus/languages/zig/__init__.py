"""Zig."""

from typing import TYPE_CHECKING

from theus.languages.spec import Dependency, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax


def _syntax() -> "Syntax":
    from theus.languages.zig.syntax import SYNTAX

    return SYNTAX


def _modules() -> "ModuleRules":
    from theus.languages.zig.modules import ZigModules

    return ZigModules()


def _manifest(text: str) -> list[Dependency]:
    from theus.languages.zig.manifests import read_zon

    return read_zon(text)


LANGUAGES = (
    Language(
        name="zig",
        suffixes=(".zig",),
        test_names=("*_test.zig", "*_tests.zig", "test.zig", "tests.zig"),
        syntax=_syntax,
        modules=_modules,
        manifests={"build.zig.zon": _manifest},
    ),
)
