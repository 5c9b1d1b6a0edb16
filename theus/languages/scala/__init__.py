"""Scala."""

from theus.languages.spec import Language, lazy

BUILD_FILES = ("build.sbt", "build.sc", "build.mill", "Dependencies.scala")


LANGUAGES = (
    Language(
        name="scala",
        suffixes=(".scala", ".sc", ".sbt", ".mill"),
        interpreters=("scala", "scala-cli", "amm"),
        test_names=("*Test.scala", "*Tests.scala", "*Spec.scala", "*Suite.scala"),
        constructor="this",
        syntax=lazy("scala.syntax:SYNTAX"),
        modules=lazy("scala.modules:ScalaModules"),
        tests=lazy("scala.tests:ScalaTests"),
        manifests=dict.fromkeys(BUILD_FILES, lazy("scala.manifests:read_build")),
    ),
)
