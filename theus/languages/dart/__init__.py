"""Dart."""

from typing import TYPE_CHECKING

from theus.languages.dart.manifests import read_pubspec
from theus.languages.spec import CLASS_NAME, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax


def _syntax() -> "Syntax":
    from theus.languages.dart.syntax import SYNTAX

    return SYNTAX


def _modules() -> "ModuleRules":
    from theus.languages.dart.modules import DartModules

    return DartModules()


LANGUAGES = (
    Language(
        name="dart",
        suffixes=(".dart",),
        interpreters=("dart",),
        test_names=("*_test.dart",),
        constructor=CLASS_NAME,
        syntax=_syntax,
        modules=_modules,
        manifests={"pubspec.yaml": read_pubspec},
    ),
)
