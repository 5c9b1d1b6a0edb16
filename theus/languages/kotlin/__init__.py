"""Kotlin. Its manifests and its module rules are Java's."""

from typing import TYPE_CHECKING

from theus.languages.spec import Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules


def _syntax() -> "Syntax":
    from theus.languages.kotlin.syntax import SYNTAX

    return SYNTAX


def _tests() -> "TestRules":
    from theus.languages.kotlin.tests import KotlinTests

    return KotlinTests()


def _modules() -> "ModuleRules":
    from theus.languages.java.modules import JavaModules

    return JavaModules()


LANGUAGES = (
    Language(
        name="kotlin",
        suffixes=(".kt", ".kts"),
        interpreters=("kotlin", "kscript"),
        test_names=("*Test.kt", "*Tests.kt", "*IT.kt"),
        constructor="constructor",
        syntax=_syntax,
        modules=_modules,
        tests=_tests,
    ),
)
