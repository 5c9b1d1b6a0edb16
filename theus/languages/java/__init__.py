"""Java."""

from typing import TYPE_CHECKING

from theus.languages.java.manifests import READERS
from theus.languages.spec import CLASS_NAME, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules


def _syntax() -> "Syntax":
    from theus.languages.java.syntax import SYNTAX

    return SYNTAX


def _tests() -> "TestRules":
    from theus.languages.java.tests import JavaTests

    return JavaTests()


def _modules() -> "ModuleRules":
    from theus.languages.java.modules import JavaModules

    return JavaModules()


LANGUAGES = (
    Language(
        name="java",
        suffixes=(".java",),
        test_names=("*Test.java", "*Tests.java", "*IT.java"),
        constructor=CLASS_NAME,
        syntax=_syntax,
        modules=_modules,
        tests=_tests,
        manifests=READERS,
    ),
)
