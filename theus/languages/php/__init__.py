"""PHP."""

from typing import TYPE_CHECKING

from theus.languages.spec import Dependency, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax


def _syntax() -> "Syntax":
    from theus.languages.php.syntax import SYNTAX

    return SYNTAX


def _modules() -> "ModuleRules":
    from theus.languages.php.modules import PhpModules

    return PhpModules()


def _composer(text: str) -> list[Dependency]:
    from theus.languages.php.manifests import read_composer

    return read_composer(text)


LANGUAGES = (
    Language(
        name="php",
        suffixes=(".php", ".phtml"),
        interpreters=("php",),
        test_names=("*Test.php", "*Cest.php"),
        constructor="__construct",
        syntax=_syntax,
        modules=_modules,
        manifests={"composer.json": _composer},
    ),
)
