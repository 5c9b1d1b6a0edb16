"""Go."""

from typing import TYPE_CHECKING

from theus.languages.go.manifests import read_go_mod
from theus.languages.spec import Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules


def _syntax() -> "Syntax":
    from theus.languages.go.syntax import SYNTAX

    return SYNTAX


def _tests() -> "TestRules":
    from theus.languages.go.tests import GoTests

    return GoTests()


def _modules() -> "ModuleRules":
    from theus.languages.go.modules import GoModules

    return GoModules()


LANGUAGES = (
    Language(
        name="go",
        suffixes=(".go",),
        test_names=("*_test.go",),
        syntax=_syntax,
        modules=_modules,
        tests=_tests,
        manifests={"go.mod": read_go_mod},
    ),
)
