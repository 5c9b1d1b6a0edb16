"""Scala."""

from typing import TYPE_CHECKING

from theus.languages.spec import Dependency, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules

BUILD_FILES = ("build.sbt", "build.sc", "build.mill", "Dependencies.scala")


def _syntax() -> "Syntax":
    from theus.languages.scala.syntax import SYNTAX

    return SYNTAX


def _tests() -> "TestRules":
    from theus.languages.scala.tests import ScalaTests

    return ScalaTests()


def _modules() -> "ModuleRules":
    from theus.languages.scala.modules import ScalaModules

    return ScalaModules()


def _read_build(text: str) -> list[Dependency]:
    from theus.languages.scala.manifests import read_build

    return read_build(text)


LANGUAGES = (
    Language(
        name="scala",
        suffixes=(".scala", ".sc", ".sbt", ".mill"),
        interpreters=("scala", "scala-cli", "amm"),
        test_names=("*Test.scala", "*Tests.scala", "*Spec.scala", "*Suite.scala"),
        constructor="this",
        syntax=_syntax,
        modules=_modules,
        tests=_tests,
        manifests=dict.fromkeys(BUILD_FILES, _read_build),
    ),
)
