"""Bash, with the shells that are much like it, and Bats tests."""

from typing import TYPE_CHECKING

from theus.languages.spec import Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules


def _syntax() -> "Syntax":
    from theus.languages.bash.syntax import SYNTAX

    return SYNTAX


def _tests() -> "TestRules":
    from theus.languages.bash.tests import BashTests

    return BashTests()


def _modules() -> "ModuleRules":
    from theus.languages.bash.modules import BashModules

    return BashModules()


LANGUAGES = (
    Language(
        name="bash",
        suffixes=(".sh", ".bash", ".zsh", ".ksh", ".bats"),
        filenames=(".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".zshrc", "PKGBUILD"),
        interpreters=("sh", "bash", "zsh", "dash", "ksh", "ash", "bats"),
        test_names=("*.bats", "*_test.sh"),
        syntax=_syntax,
        modules=_modules,
        tests=_tests,
    ),
)
