"""Elixir."""

from typing import TYPE_CHECKING

from theus.languages.spec import Dependency, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax


def _syntax() -> "Syntax":
    from theus.languages.elixir.syntax import SYNTAX

    return SYNTAX


def _modules() -> "ModuleRules":
    from theus.languages.elixir.modules import ElixirModules

    return ElixirModules()


def _mix(text: str) -> list[Dependency]:
    from theus.languages.elixir.manifests import read_mix

    return read_mix(text)


LANGUAGES = (
    Language(
        name="elixir",
        suffixes=(".ex", ".exs"),
        interpreters=("elixir",),
        test_names=("*_test.exs",),
        syntax=_syntax,
        modules=_modules,
        manifests={"mix.exs": _mix},
    ),
)
