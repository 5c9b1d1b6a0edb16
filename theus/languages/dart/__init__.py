"""Dart."""

from theus.languages.dart.manifests import read_pubspec
from theus.languages.spec import CLASS_NAME, Language, lazy

LANGUAGES = (
    Language(
        name="dart",
        suffixes=(".dart",),
        interpreters=("dart",),
        test_names=("*_test.dart",),
        constructor=CLASS_NAME,
        syntax=lazy("dart.syntax:SYNTAX"),
        modules=lazy("dart.modules:DartModules"),
        manifests={"pubspec.yaml": read_pubspec},
    ),
)
