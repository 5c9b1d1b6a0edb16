"""C#."""

from typing import TYPE_CHECKING

from theus.languages.csharp.manifests import READERS
from theus.languages.spec import CLASS_NAME, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules


def _syntax() -> "Syntax":
    from theus.languages.csharp.syntax import SYNTAX

    return SYNTAX


def _tests() -> "TestRules":
    from theus.languages.csharp.tests import CSharpTests

    return CSharpTests()


def _modules() -> "ModuleRules":
    from theus.languages.csharp.modules import CSharpModules

    return CSharpModules()


LANGUAGES = (
    Language(
        name="csharp",
        suffixes=(".cs", ".csx"),
        test_names=("*Test.cs", "*Tests.cs"),
        constructor=CLASS_NAME,
        syntax=_syntax,
        modules=_modules,
        tests=_tests,
        manifests=READERS,
    ),
)
