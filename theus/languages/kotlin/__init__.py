"""Kotlin. Its manifests and its module rules are Java's."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="kotlin",
        suffixes=(".kt", ".kts"),
        interpreters=("kotlin", "kscript"),
        test_names=("*Test.kt", "*Tests.kt", "*IT.kt"),
        constructor="constructor",
        syntax=lazy("kotlin.syntax:SYNTAX"),
        modules=lazy("java.modules:JavaModules"),
        tests=lazy("kotlin.tests:KotlinTests"),
    ),
)
