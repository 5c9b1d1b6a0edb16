"""Java."""

from theus.languages.java.manifests import READERS
from theus.languages.spec import CLASS_NAME, Language, lazy

LANGUAGES = (
    Language(
        name="java",
        suffixes=(".java",),
        test_names=("*Test.java", "*Tests.java", "*IT.java"),
        constructor=CLASS_NAME,
        syntax=lazy("java.syntax:SYNTAX"),
        modules=lazy("java.modules:JavaModules"),
        tests=lazy("java.tests:JavaTests"),
        manifests=READERS,
    ),
)
